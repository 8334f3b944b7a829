import { useEffect, useState } from "preact/hooks";

import type { Answers } from "./answers";
import { askOnce } from "./ask";

const POLL_MS = 400;

/** The latest that the server has told of a request that it is still working on. */
export function useInterim<R extends "progress" | "draft">(route: R, request: string | undefined) {
  const [told, setTold] = useState<{ request: string; data: Answers[R] }>();
  useEffect(() => {
    if (!request) return;
    const take = (data: Answers[R]) => data !== null && setTold({ request, data });
    // Nothing is lost with an answer that fails: the request's own tells why.
    const timer = setInterval(() => void askOnce(route, { of: request }).then(take, () => undefined), POLL_MS);
    return () => clearInterval(timer);
  }, [request]);
  return told?.request === request ? (told?.data ?? undefined) : undefined;
}
