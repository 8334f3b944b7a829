// The lines of sample.Ledger, as its source and the page have them.

import { readFileSync } from "node:fs";
import { join } from "node:path";

import { samples } from "./record";
import { expect, type Viewer } from "./viewer";

export const LEDGER = readFileSync(join(samples, "sample/Ledger.java"), "utf8");
export const LEDGER_WITH_SOURCE = ["ledger.tape", "--source", samples];

export function lineOf(code: string): number {
  const index = LEDGER.split("\n").findIndex((line) => line.includes(code));
  if (index < 0) throw new Error(`Ledger.java has no ${code}`);
  return index + 1;
}

export const rowOf = ({ page }: Viewer, code: string) => page.locator(`.source [data-line="${lineOf(code)}"]`);

export const notesOf = (viewer: Viewer, code: string) => rowOf(viewer, code).locator(".chip");

export const expectAt = (viewer: Viewer, code: string) =>
  expect(rowOf(viewer, code)).toHaveAttribute("aria-current", "location");

export async function stepTo(viewer: Viewer, key: string, code: string) {
  await viewer.page.keyboard.press(key);
  await expectAt(viewer, code);
}

/** Selects a call, and waits for its lines, which end with this code. */
export async function enter(viewer: Viewer, call: string, code: string) {
  await viewer.select(call);
  await expectAt(viewer, code);
}
