import type { Answers } from "./answers";

const RETRY_MS = 700;

export type Route = keyof Answers;

/** A parameter that is absent, empty or false is not sent. */
export type Parameters = Record<string, string | number | boolean | null | undefined>;

export function requestOf(route: Route, parameters: Parameters): string {
  const given = Object.entries(parameters).filter(([, value]) => value === 0 || value);
  return `${route}?${new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString()}`;
}

class NoContact extends Error {
  override message = "calltape view does not answer. Is it still running?";
}

/** Aborting stops the server's work too. */
export async function askOnce<R extends Route>(route: R, parameters: Parameters = {}, signal?: AbortSignal) {
  const loseContact = () => {
    signal?.throwIfAborted();
    throw new NoContact();
  };
  const response = await fetch(`api/${requestOf(route, parameters)}`, { signal }).catch(loseContact);
  const text = await response.text().catch(loseContact);
  if (!response.ok) throw new Error(text);
  return JSON.parse(text) as Answers[R];
}

/** It outlasts a break in the connection, of which a banner tells meanwhile. */
export async function ask<R extends Route>(route: R, parameters: Parameters = {}, signal?: AbortSignal) {
  for (; ; await sleep(RETRY_MS)) {
    try {
      return await askOnce(route, parameters, signal);
    } catch (error) {
      if (!(error instanceof NoContact)) throw error;
    }
  }
}

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));

export const isAbort = (error: unknown) => error instanceof DOMException && error.name === "AbortError";

export const sleep = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));
