import { useState } from "preact/hooks";

import type { ListRow } from "../server/answers";
import type { Parameters } from "../server/ask";
import { useAnswer } from "../server/useAnswer";

/** As the server sends them. */
export const PAGE_ROWS = 40;
const KEPT_NEIGHBOURS = 5;

/** Asks for a page of the list and the next, which together fill any window. Returns the first's answer, and the rows. */
export function usePages(listing: Parameters, page: number) {
  const [pages] = useState(() => new Map<number, ListRow[]>());
  const first = useAnswer("recordings", { ...listing, offset: page * PAGE_ROWS });
  const hasMore = (first.data?.listed ?? 0) > (page + 1) * PAGE_ROWS;
  const second = useAnswer("recordings", hasMore ? { ...listing, offset: (page + 1) * PAGE_ROWS } : undefined);
  [first, second].forEach(({ data }, nth) => data && pages.set(page + nth, data.rows));
  for (const kept of pages.keys()) if (Math.abs(kept - page) > KEPT_NEIGHBOURS) pages.delete(kept);
  const rowAt = (index: number) => pages.get(Math.floor(index / PAGE_ROWS))?.[index % PAGE_ROWS];
  return [first, rowAt] as const;
}
