// What happened inside the selected call.

import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { enter, expectAt, LEDGER, LEDGER_WITH_SOURCE, lineOf, notesOf, rowOf, stepTo } from "./ledger";
import { sampleClasses, samples } from "./record";
import { expect, needsChromium, test, type Viewer } from "./viewer";

needsChromium();

const pickerOf = ({ page }: Viewer, loop: string) => page.getByLabel(`Iteration of the loop on line ${lineOf(loop)}`);

test("each line has what happened on it, and one that was not reached is dimmed", async ({ view }) => {
  const viewer = await view(...LEDGER_WITH_SOURCE);
  await enter(viewer, "charge(", "return total");
  await expect(rowOf(viewer, "return total")).toBeInViewport();
  await expect(notesOf(viewer, "return total")).toHaveText(["returned 56"]);
  await expect(notesOf(viewer, "if (isMember)")).toHaveText([`went to line ${lineOf("int total")}`]);
  await expect(notesOf(viewer, "int fee =")).toHaveText([/feeFor\(amount: 21\) → 7/, "fee = 7"]);
  const colourOf = (code: string) =>
    rowOf(viewer, code)
      .locator(".text")
      .evaluate((text) => getComputedStyle(text).color);
  expect(await colourOf("fee = 0")).not.toBe(await colourOf("int fee ="));
  await notesOf(viewer, "int fee =").first().click();
  await expect(viewer.selected).toContainText("feeFor(");
  await expectAt(viewer, "return third");
});

test("the line that threw is marked", async ({ view }) => {
  const viewer = await view(...LEDGER_WITH_SOURCE);
  await enter(viewer, "greet(", "name.length()");
  await expect(rowOf(viewer, "name.length()")).toHaveClass(/threw/);
  await expect(notesOf(viewer, "name.length()")).toHaveText([/^threw NullPointerException/]);
  await expect(rowOf(viewer, "return length")).not.toHaveClass(/reached/);
});

test("a catch and a write to a field stand beside their lines", async ({ view, page }) => {
  const viewer = await view(...LEDGER_WITH_SOURCE);
  await expect(notesOf(viewer, "catch (").first()).toHaveText(/^caught NullPointerException/);
  await notesOf(viewer, 'owner = "nobody"').click();
  await expect(page.getByLabel("Trail", { exact: true })).toContainText('written "nobody" to owner');
});

test("a stored text stays text", async ({ view, page }) => {
  const viewer = await view(...LEDGER_WITH_SOURCE);
  await viewer.select("label(");
  await notesOf(viewer, "String copy").last().click();
  await expect(notesOf(viewer, "String copy").last()).toContainText("<img src=x>");
  await expect(page.getByLabel("Trail", { exact: true })).toContainText("<img src=x>");
  await expect(page.locator("img, #app script")).toHaveCount(0);
});

test("without a source there are line numbers and values", async ({ view, page }) => {
  const viewer = await view("ledger.tape");
  await enter(viewer, "charge(", "return total");
  await expect(page.locator(".source .numeral")).toHaveText(
    ["int fee =", "if (isMember)", "int total", "return total"].map((code) => String(lineOf(code))),
  );
  await expect(notesOf(viewer, "int total").last()).toHaveText("total = 56");
  await expect(page.getByText("No source for sample.Ledger")).toBeVisible();
});

test("values are not put beside decompiled code", async ({ view, page }) => {
  const viewer = await view("ledger.tape", "--classpath", sampleClasses);
  await enter(viewer, "charge(", "return total");
  await expect(page.locator(".source .text")).toHaveCount(0);
  await viewer.button("Show decompiled").click();
  await expect(page.locator(".source [aria-current]")).toContainText("feeFor(amount)");
  await expect(page.locator(".source .chip")).toHaveCount(0);
});

test("a source that no longer matches is flagged", async ({ view, page }, { outputDir }) => {
  mkdirSync(join(outputDir, "sample"), { recursive: true });
  writeFileSync(join(outputDir, "sample/Ledger.java"), LEDGER.replace("int fee = feeFor(amount);", ""));
  const viewer = await view("ledger.tape", "--source", outputDir);
  await viewer.select("charge(");
  await expect(page.getByLabel("What this answer could not see")).toContainText(
    `no longer matches the class that ran: line ${lineOf("int fee =")} has no code`,
  );
  await expect(page.getByText("changed", { exact: true })).toBeVisible();
});

test("a call without lines says why", async ({ view, page }) => {
  await view("lineless.tape", "--source", samples);
  await expect(page.getByText("1.1 has no lines: it was recorded with record-lines=none")).toBeVisible();
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("nested loops have a picker each, which a reload keeps and Back undoes", async ({ view, page }) => {
  const viewer = await view(...LEDGER_WITH_SOURCE);
  const cell = notesOf(viewer, "int cell =").last();
  await enter(viewer, "grid(", "return cells");
  await expect(cell).toHaveText("cell = 64");
  await pickerOf(viewer, "int row = 1").selectOption({ label: "#2" });
  await expect(cell).toHaveText("cell = 42");
  await pickerOf(viewer, "int column = 1").selectOption({ label: "#2" });
  await expect(cell).toHaveText("cell = 44");
  await page.reload();
  await expect(cell).toHaveText("cell = 44");
  await pickerOf(viewer, "int row = 1").selectOption({ label: "#1" });
  await expect(cell).toHaveText("cell = 24");
  await pickerOf(viewer, "int row = 1").press("<");
  await expect(cell).toHaveText("cell = 22");
  await page.goBack();
  await expect(cell).toHaveText("cell = 24");
});

test("a loop that was cut shows what it was left with", async ({ view, page }) => {
  const viewer = await view(...LEDGER_WITH_SOURCE);
  await enter(viewer, "sumBelow(", "return sum");
  await expect(pickerOf(viewer, "int next = 0").locator(":checked")).toHaveText("#12–101");
  await expect(page.locator(".source")).toContainText(/not kept.*sum = 4950/);
  await pickerOf(viewer, "int next = 0").selectOption({ label: "#5" });
  await expect(notesOf(viewer, "sum += next")).toHaveText(["sum = 10"]);
});

test("keys step by line, into each callee and out to the line that called", async ({ view, page }) => {
  const viewer = await view(...LEDGER_WITH_SOURCE);
  await enter(viewer, "charge(", "return total");
  await stepTo(viewer, ".", "int fee =");
  await stepTo(viewer, ".", "if (isMember)");
  await stepTo(viewer, ".", "int total");
  await stepTo(viewer, ",", "if (isMember)");
  await stepTo(viewer, ".", "int total");
  for (const callee of ["twice(number: 21)", "twice(number: 7)"]) {
    await stepTo(viewer, "i", "return number * 2");
    await expect(viewer.selected).toContainText(callee);
    await stepTo(viewer, "u", "int total");
    await expect(viewer.selected).toContainText("charge(");
  }
  await page.reload();
  await expectAt(viewer, "int total");
  await stepTo(viewer, ".", "return total");
  await stepTo(viewer, ".", "charge(base + 1");
  await page.goBack();
  await expectAt(viewer, "return total");
  await page.keyboard.press("?");
  await expect(page.getByRole("dialog")).toContainText("Step forward and back");
});

test("stepping out lands in the iteration that made the call", async ({ view }) => {
  const viewer = await view(...LEDGER_WITH_SOURCE);
  await viewer.select("grid(");
  await viewer.page.keyboard.press("ArrowRight");
  await enter(viewer, "twice(number: 21)", "return number * 2");
  await stepTo(viewer, "u", "int cell =");
  await expect(notesOf(viewer, "int cell =").last()).toHaveText("cell = 42");
});
