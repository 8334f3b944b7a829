import { count } from "../format";
import type { CallLines, Iteration, Visit } from "../server/answers";
import { Select } from "../widgets/controls";
import { IconButton } from "../widgets/Icon";
import { goToIteration } from "./steps";
import type { LoopOnShow } from "./visits";

export function IterationPicker({ loop, lines }: { loop: LoopOnShow; lines: CallLines }) {
  const { line, iterations } = loop.run;
  const index = iterations.indexOf(loop.iteration);
  const choose = (chosen: number) => goToIteration(lines, loop, chosen);
  return (
    <span class="iterations">
      <IconButton icon="left" label="Earlier iteration (<)" onClick={() => choose(index - 1)} />
      <Select
        label={`Iteration of the loop on line ${line}`}
        options={iterations.map((iteration, at) => [String(at), captionOf(iteration, lines.visits)])}
        value={String(index)}
        onChange={(chosen) => choose(Number(chosen))}
      />
      <IconButton icon="right" label="Later iteration (>)" onClick={() => choose(index + 1)} />
    </span>
  );
}

function captionOf({ number, from }: Iteration, visits: Visit[]): string {
  const leftOut = visits[from]?.passes_left_out;
  if (leftOut === undefined || leftOut === 1) return `#${count(number)}`;
  return leftOut === 0 ? `#${count(number)} on` : `#${count(number - leftOut + 1)}–${count(number)}`;
}
