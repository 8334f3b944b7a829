// Two texts, with what differs marked.

import { diffArrays } from "diff";

/** A text is quoted from this many characters before the place where the two part. */
const CONTEXT = 28;
const MAX_COMPARED = 2000;

/** One between two words needs no sign. */
const OVERLOOKED_SPACES = /(^\s+|\s+$|\s{2,})/;

type Piece = [text: string, differs: boolean];

/** Both texts in pieces, each with whether the other lacks it. Identities differ between any two runs, and do not count. */
export function compare(a: string, b: string): Piece[][] {
  const wordsOf = (text: string) => text.slice(0, MAX_COMPARED).match(/@[0-9a-f]+|[\p{L}\d_$]+|./gsu) ?? [];
  const sides = [wordsOf(a), wordsOf(b)] as const;
  const comparator = (left: string, right: string) => left === right || (left.startsWith("@") && right.startsWith("@"));
  const changes = diffArrays(sides[0].slice(), sides[1].slice(), { comparator });
  return sides.map((words, side) =>
    changes
      .filter(({ added, removed }) => !(side === 0 ? added : removed))
      .map(({ count, added, removed }) => [words.splice(0, count).join(""), added || removed]),
  );
}

export function Differing({ pieces }: { pieces: Piece[] }) {
  return pieces.map(([text, differs], index) => {
    if (!differs) return index === 0 && pieces.length > 1 && text.length > CONTEXT ? `…${text.slice(-CONTEXT)}` : text;
    const parts = text
      .split(OVERLOOKED_SPACES)
      .map((part, nth) => (nth % 2 ? <span class="blank">{part}</span> : part));
    return <mark key={index}>{parts}</mark>;
  });
}
