// Numbers and names, as the commands print them.

import type { CallRow, Row } from "./server/answers";

export const count = (number: number) => number.toLocaleString("en-US");

export const plural = (number: number, noun: string) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;

export const sum = (numbers: number[]) => numbers.reduce((all, number) => all + number, 0);

const compact = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 3 });

/** At most seven characters. */
export const shortCount = (number: number) => (number < 1e6 ? count(number) : compact.format(number));

export function duration(ns: number): string {
  if (ns < 1000) return `${Math.round(ns)} ns`;
  const [amount, unit] = ns < 999_500 ? [ns / 1e3, "µs"] : ns < 999_500_000 ? [ns / 1e6, "ms"] : [ns / 1e9, "s"];
  return `${amount.toFixed(amount < 9.95 ? 1 : 0)} ${unit}`;
}

/** That of a call past the budget is only a lower bound. */
export const callDuration = ({ duration_ns, late }: { duration_ns: number; late?: boolean }) =>
  (late ? "≥" : "") + duration(duration_ns);

export const percent = (share: number) => `${(share * 100).toFixed(share < 0.0995 ? 1 : 0)}%`;

export const bytes = (size: number) =>
  size < 1e6 ? `${Math.ceil(size / 1e3)} kB` : `${count(Math.round(size / 1e6))} MB`;

export const clock = (instant: string) =>
  new Date(instant).toLocaleTimeString("en-GB", {
    hour: "2-digit",
    minute: "2-digit",
    second: "2-digit",
    fractionalSecondDigits: 3,
  });

/** `java.util.Map$Entry` is `Map.Entry`. Anonymous and generated classes keep their `$`. */
export function simpleName(type: string): string {
  const name = type.slice(type.lastIndexOf(".") + 1);
  return /^\$|\$(?!\p{L})/u.test(name) ? name : name.replaceAll("$", ".");
}

export const fileName = (path: string) => path.split(/[/\\]/).at(-1);

/** Of a frame such as `a.B.c(B.java:7)`. */
export const lineOf = (frame: string | null | undefined) => Number(/:(\d+)\)$/.exec(frame ?? "")?.[1]) || undefined;

/** Only a batch of one statement has values, and those are its last entry's. */
export const batchText = (size: number, values: string[]) =>
  `${values.length > 0 ? "the last of " : ""}a batch of ${count(size)}`;

export const packageOf = (type: string) => type.slice(0, Math.max(0, type.lastIndexOf(".")));

/** Such as `Cart.add`; for a test or block, its label. */
export function nameOf(call: CallRow): string {
  if (call.span) return call.method;
  if (call.is_work) return call.request ?? call.target + call.method;
  const name = call.target === "new " ? `new ${call.method}` : `${simpleName(call.class)}.${call.method}`;
  return call.request === null ? name : `[${call.request}] ${name}`;
}

export function textOf(row: Row): string {
  if (row.kind === "unread") return "…";
  if (row.kind !== "call") return row.text;
  return row.target + row.method + (row.sql === null ? row.arguments : ` ${row.sql}`) + row.outcome;
}
