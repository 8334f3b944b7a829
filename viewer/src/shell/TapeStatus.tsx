import { plural } from "../format";
import { hrefOf, place } from "../place";
import { isGrowing, tapes } from "../server/tapes";
import { useAnswer } from "../server/useAnswer";
import { Empty } from "../widgets/states";

export function TapeStatus() {
  const problems = tapes.value.flatMap((tape) => (tape.error ? [tape.error] : tape.problems));
  const isOpen = tapes.value.some((tape) => !tape.complete && !tape.error);
  return (
    <span class="group push status">
      {isGrowing.value && <span class="badge live">Live</span>}
      {isOpen && !isGrowing.value && (
        <span class="badge" title="Its JVM is still running, or was killed">
          Not closed
        </span>
      )}
      {problems.length > 0 && (
        <a class="badge warning" href={hrefOf({ view: "summary" })} title={problems.slice(0, 10).join("\n")}>
          {plural(problems.length, "problem")}
        </a>
      )}
    </span>
  );
}

/** Says why, once it is known that the list will select nothing. */
export function NothingSelected() {
  const { order, only, name } = place.value;
  if (useAnswer("recordings", { order, only, name, offset: 0 }).data?.total !== 0) return null;
  if (only ?? name) return <Empty title="No recording is selected">Change the filter on the left.</Empty>;
  const notes = tapes.value.flatMap((tape) => [tape.error ?? [], tape.notes, tape.problems].flat());
  const isOpen = tapes.value.some((tape) => !tape.complete);
  return (
    <Empty title={isOpen ? "Nothing has been recorded yet" : "Nothing was recorded"}>
      {notes.length > 0 ? notes.join("\n") : "A recording begins when a start method runs: see the option “methods”."}
    </Empty>
  );
}
