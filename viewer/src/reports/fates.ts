// How an exception ends in words, and the places at which it begins and ends.

import { lineOf } from "../format";
import { atLine } from "../place";
import type { ExceptionRow } from "../server/answers";

const FATES: Record<ExceptionRow["fate"], { badge: string; tone: string; ending: string }> = {
  escaped: { badge: "escaped", tone: "bad", ending: "Escaped from" },
  caught: { badge: "caught", tone: "", ending: "Caught in" },
  caught_unseen: { badge: "swallowed", tone: "warning", ending: "Swallowed under" },
  dropped: { badge: "dropped", tone: "warning", ending: "Dropped by a finally of" },
  wrapped: { badge: "wrapped", tone: "", ending: "Last seen in" },
  unread: { badge: "never read", tone: "warning", ending: "Ended the task" },
  received: { badge: "received", tone: "", ending: "Received by" },
  unknown: { badge: "unknown", tone: "warning", ending: "The tape lacks part of" },
};

const EXPECTATIONS = {
  assertion: { badge: "expected", tone: "good", ending: "Expected by" },
  test: { badge: "expected", tone: "good", ending: "Expected by" },
  skip: { badge: "skipped", tone: "", ending: "Skipped the test" },
};

export const fateOf = ({ expected, fate }: ExceptionRow) => (expected ? EXPECTATIONS[expected] : FATES[fate]);

/** Without lines, the stack trace may have that of its origin. */
export function atOrigin({ origin, arose_at, thrown_at, called_from, name }: ExceptionRow) {
  const traced = [thrown_at, called_from].find((frame) => frame?.startsWith(`${origin.class}.${origin.method}(`));
  return atLine(origin.id, lineOf(arose_at ?? traced), name);
}

export const atEnd = ({ origin, ended_in, caught_at, name }: ExceptionRow) =>
  atLine(ended_in.id, lineOf(caught_at), name, origin.id);
