import { simpleName } from "../format";
import type { Difference } from "../server/answers";
import { compare, Differing } from "../widgets/Differing";

function headline({ kind, part }: Difference): string {
  switch (kind) {
    case "value":
      return `${part} differs`;
    case "outcome":
      return "outcome differs";
    case "only_in_a":
    case "only_in_b":
      return `${part} only in ${kind.slice(-1).toUpperCase()}`;
    case "order":
      return ["call", "write", "catch"].includes(part) ? `${part} at another place` : `${part} in another order`;
    case "volatile":
      return `${part} differs only in a UUID or a time`;
  }
}

export function DifferenceRow({ difference }: { difference: Difference }) {
  const { a, b } = difference;
  const call = a ?? b;
  const sides = compare(a?.value ?? a?.text ?? "", b?.value ?? b?.text ?? "");
  return (
    <>
      <span class="heading clipped">
        <strong class={call?.own ? "own" : undefined}>{call && `${simpleName(call.class)}.${call.method}`}</strong>{" "}
        <span class="faint">{headline(difference)}</span>
      </span>
      {sides.map((pieces, side) => (
        <span
          key={side}
          class={`code clipped version ${side === 0 ? "a" : "b"}`}
          title={pieces.map(([text]) => text).join("")}
        >
          <Differing pieces={pieces} />
        </span>
      ))}
    </>
  );
}
