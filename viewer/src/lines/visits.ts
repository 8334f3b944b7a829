// Which of a call's visits are on show. The current one decides that, so it is all that the URL needs.

import { isNotAfter } from "../ids";
import type { Place } from "../place";
import type { CallLines, Iteration, LoopRun, Visit } from "../server/answers";

export interface LoopOnShow {
  run: LoopRun;
  iteration: Iteration;
}

/** The one that the URL names, or else the one that returned or threw. It is -1 if there is none. */
export function currentVisit({ visits, arose_in }: CallLines, place: Place): number {
  const { visit, line } = place;
  if (visits[Number(visit)]) return Number(visit);
  if (line === undefined) return arose_in ?? visits.length - 1;
  const lastUpTo = (end: number) => visits.findLastIndex((it, index) => index <= end && it.line === Number(line));
  const inPass = lastUpTo(catchingVisit(visits, place));
  return inPass >= 0 ? inPass : lastUpTo(Infinity);
}

/** In a loop it tells the pass, also if each one catches the same object. */
function catchingVisit(visits: Visit[], { line, exception, after }: Place): number {
  if (exception === undefined) return -1;
  const from = visits.findLastIndex(({ calls }) => calls.some(({ id }) => id && after && isNotAfter(id, after)));
  const catches = (visit: Visit, index: number) => index >= from && visit.caught?.startsWith(exception);
  const onLine = visits.findIndex((visit, index) => catches(visit, index) && visit.line === Number(line));
  return onLine >= 0 ? onLine : visits.findIndex(catches);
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
