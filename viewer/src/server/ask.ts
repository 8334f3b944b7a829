import type { Answers } from "./answers";

export type Route = keyof Answers;

/** A parameter that is absent, empty or false is not sent. */
export type Parameters = Record<string, string | number | boolean | null | undefined>;

export function requestOf(route: Route, parameters: Parameters): string {
  const given = Object.entries(parameters).filter(([, value]) => value === 0 || value);
  return `${route}?${new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString()}`;
}

/** Aborting stops the server's work too. */
export async function ask<R extends Route>(route: R, parameters: Parameters = {}, signal?: AbortSignal) {
  const response = await fetch(`api/${requestOf(route, parameters)}`, { signal }).catch(() => {
    signal?.throwIfAborted();
    throw new Error("calltape view does not answer. Is it still running?");
  });
  if (!response.ok) throw new Error(await response.text());
  return (await response.json()) as Answers[R];
}

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));

export const isAbort = (error: unknown) => error instanceof DOMException && error.name === "AbortError";

export const sleep = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));
