// The places at which a trail is open.

import type { Place } from "../place";
import type { Note } from "../server/answers";

/** With neither a name nor `at`, it asks about the call's result or exception. */
export function askingWhy(call: string, { name, at }: { name?: string; at?: number } = {}): Place {
  return { why: call, about: name, at: at?.toString() };
}

export const NOT_ASKING: Place = { why: undefined, about: undefined, at: undefined };

export const questionOf = (call: string, { at, ends_call }: Note) =>
  at !== undefined || ends_call ? askingWhy(call, { at }) : undefined;
