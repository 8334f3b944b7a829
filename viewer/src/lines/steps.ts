// Moves from line to line and from call to call, by button or by key.

import { adjust, atVisit, go, place } from "../place";
import type { CallLines, Visit } from "../server/answers";
import { ask } from "../server/ask";
import { questionOf } from "../why/questions";
import { attempt, tell } from "../widgets/toast";
import { counterpart, currentVisit, isWithin, type LoopOnShow, onShow } from "./visits";

/** The call that was last stepped out of, so that stepping in again takes the line's next one. */
let left: string | undefined;

async function stepOut(call: string, otherwise: string) {
  const selected = place.peek().call;
  const caller = await ask("caller", { call });
  if (place.peek().call !== selected) return;
  left = call;
  if (caller) go(atVisit(caller.id, caller.visit));
  else tell(otherwise);
}

function stepInto(visit: Visit | undefined) {
  const callees = visit?.calls.flatMap(({ id }) => id ?? []) ?? [];
  const callee = callees[(callees.findIndex((id) => id === left) + 1) % callees.length];
  if (callee) go(atVisit(callee, 0));
  else tell("This line made no recorded call");
}

/** By its index among the loop's. */
export function goToIteration(lines: CallLines, { run }: LoopOnShow, index: number) {
  const iteration = run.iterations[index];
  if (iteration) go({ visit: String(counterpart(lines.visits, currentVisit(lines, place.peek()), iteration)) });
  else tell(index < 0 ? "This is the first iteration" : "This is the last iteration");
}

/** By their keys. They read the place when they run, since a key may repeat before the page is drawn. */
export function stepsOf(call: string, lines: CallLines) {
  const { visits } = lines;
  const current = () => currentVisit(lines, place.peek());
  const stepTo = (visit: number) => {
    left = undefined;
    if (visits[visit]) adjust({ visit: String(visit) });
    else attempt(stepOut(call, visit < 0 ? "The recording begins here" : "The recording ends here"));
  };
  const stepByIteration = (by: number) => {
    const loop = onShow(lines, current()).loops.findLast(({ iteration }) => isWithin(current(), iteration));
    if (loop) goToIteration(lines, loop, loop.run.iterations.indexOf(loop.iteration) + by);
    else tell("This line is in no loop");
  };
  return {
    // A call that was just selected shows its end, but is stepped through from its start.
    ".": () => stepTo((place.peek().visit ?? place.peek().line) ? current() + 1 : 0),
    ",": () => stepTo(current() - 1),
    i: () => stepInto(visits[current()]),
    u: () => attempt(stepOut(call, "This call has no recorded caller")),
    ">": () => stepByIteration(1),
    "<": () => stepByIteration(-1),
    y: () => {
      const questions = visits[current()]?.notes.flatMap((note) => questionOf(call, note) ?? []) ?? [];
      const question = questions.at(-1);
      if (question) go(question);
      else tell("This line has no value to follow");
    },
  };
}

export type Steps = ReturnType<typeof stepsOf>;
