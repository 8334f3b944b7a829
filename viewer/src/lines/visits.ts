// Which of a call's visits are on show. The current one decides that, so it is all that the URL needs.

import type { Place } from "../place";
import type { CallLines, Iteration, LoopRun, Visit } from "../server/answers";

export interface LoopOnShow {
  run: LoopRun;
  iteration: Iteration;
}

/** The one that the URL names, or else the last. It is -1 if there are none. */
export function currentVisit(visits: Visit[], { visit, line }: Place): number {
  if (visits[Number(visit)]) return Number(visit);
  const onLine = visits.findLastIndex((it) => it.line === Number(line));
  return onLine >= 0 ? onLine : visits.length - 1;
}

export const isWithin = (visit: number, { from, until }: Iteration) => from <= visit && visit < until;

/** Each loop shows one iteration, the outer loops first. */
export function onShow({ visits, loops: runs }: CallLines, current: number) {
  const isShown = visits.map(() => true);
  const loops: LoopOnShow[] = [];
  for (const run of runs) {
    const iteration = nearestIteration(run, visits, current);
    if (!iteration || !isShown[iteration.from]) continue;
    for (const other of run.iterations) if (other !== iteration) isShown.fill(false, other.from, other.until);
    loops.push({ run, iteration });
  }
  return { isShown, loops };
}

/** The last one is often just the test that ends the loop, which says less than the one before. */
function nearestIteration({ iterations }: LoopRun, visits: Visit[], current: number) {
  const doesWork = ({ from, until }: Iteration) =>
    until - from > 1 || visits[from]?.notes.some(({ kind }) => kind === "stored" || kind === "left_out");
  return iterations.find(({ until }) => current < until) ?? iterations.findLast(doesWork) ?? iterations.at(-1);
}

/** Where another iteration takes the current visit: to its line, and to its iteration of inner loops, if they ran. */
export function counterpart(visits: Visit[], current: number, { from, until }: Iteration): number {
  const [own, others] = [visits[current], visits.slice(from, until)];
  const isOnLine = (visit: Visit) => visit.line === own?.line;
  const differsOnce = ({ iterations }: Visit) =>
    iterations.length === own?.iterations.length &&
    iterations.filter((number, depth) => number !== own.iterations[depth]).length <= 1;
  const best = others.find((visit) => isOnLine(visit) && differsOnce(visit)) ?? others.find(isOnLine);
  return from + (best ? others.indexOf(best) : 0);
}
