import { useLayoutEffect, useState } from "preact/hooks";

import type { Answers } from "./answers";
import { ask, messageOf, type Parameters, requestOf, type Route, sleep } from "./ask";
import { generation, version } from "./tapes";

export interface Answer<T> {
  request: string;
  data?: T;
  /** The last data of any request, for what should not flicker. */
  latest?: T;
  error?: string;
}

const SLOW_MS = 150;
const REMEMBERED_ANSWERS = 12;
const CHECK_MS = 200;

/** Answers that took a while, so that going back to a view does not read the tape again. */
const remembered = new Map<string, { data: unknown; version: number }>();

function remember(key: string, data: unknown, at: number) {
  remembered.delete(key);
  remembered.set(key, { data, version: at });
  for (const oldest of [...remembered.keys()].slice(0, -REMEMBERED_ANSWERS)) remembered.delete(oldest);
}

/** Asks, and asks again as the tapes change. No parameters means not to ask. */
export function useAnswer<R extends Route>(route: R, parameters: Parameters | undefined): Answer<Answers[R]> {
  const request = parameters ? requestOf(route, parameters) : "";
  const [answer, setAnswer] = useState<Answer<Answers[R]>>({ request });
  useLayoutEffect(() => {
    const abort = new AbortController();
    const isWanted = () => parameters && !abort.signal.aborted;
    const show = (data: Answers[R]) => isWanted() && setAnswer({ request, data, latest: data });
    const follow = async () => {
      const key = `${generation.peek()} ${request}`;
      const known = remembered.get(key);
      if (known) show(known.data as Answers[R]);
      for (let seen = known?.version; isWanted(); await sleep(CHECK_MS)) {
        if (seen === version.peek()) continue;
        seen = version.peek();
        const start = performance.now();
        try {
          const data = await ask(route, parameters, abort.signal);
          if (performance.now() - start > SLOW_MS) remember(key, data, seen);
          show(data);
        } catch (error) {
          if (isWanted()) setAnswer({ request, error: messageOf(error) });
        }
        // A growing tape is not read over and over without a rest.
        await sleep(2 * (performance.now() - start));
      }
    };
    void follow();
    return () => abort.abort();
  }, [request]);
  return answer.request === request ? answer : { request, latest: answer.latest };
}
