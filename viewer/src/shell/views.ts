import type { JSX } from "preact";

import { FlameView } from "../charts/FlameView";
import { TimelineView } from "../charts/TimelineView";
import { DiffView } from "../diff/DiffView";
import { place } from "../place";
import { ExceptionsView } from "../reports/ExceptionsView";
import { SqlView } from "../reports/SqlView";
import { StatsView } from "../reports/StatsView";
import { SummaryView } from "../reports/SummaryView";
import type { Path } from "../server/answers";
import { TreeView } from "../tree/TreeView";

/** Each with its name in a place, and its caption. */
export const VIEWS: [string, string, (props: { call: string; path: Path }) => JSX.Element][] = [
  ["", "Tree", TreeView],
  ["summary", "Summary", SummaryView],
  ["exceptions", "Exceptions", ExceptionsView],
  ["sql", "SQL", SqlView],
  ["methods", "Methods", StatsView],
  ["flames", "Flame graph", FlameView],
  ["timeline", "Timeline", TimelineView],
  ["diff", "Diff", DiffView],
];

export const viewOnShow = () => VIEWS.find(([name]) => name === place.value.view)?.[2] ?? TreeView;
