// What `calltape export --format html` writes: one tree, and no server.

import { useEffect, useState } from "preact/hooks";

import { Values } from "../call/Values";
import { count, nameOf, plural, textOf } from "../format";
import { adjust, place } from "../place";
import { SearchField } from "../search/SearchField";
import type { Row, Snapshot } from "../server/answers";
import { copyRow, copySubtree } from "../tree/copy";
import { nearestCall, type TreeNode } from "../tree/nodes";
import { fixed } from "../tree/sources";
import { Tree } from "../tree/Tree";
import { TreeModel } from "../tree/TreeModel";
import { useOpenRows } from "../tree/useOpenRows";
import { Icon } from "../widgets/Icon";
import { Pane } from "../widgets/Pane";
import { GapList } from "../widgets/states";
import { attempt, tell, Toast } from "../widgets/toast";
import { Help, TREE_KEYS } from "./Help";
import { focusView, useShortcuts } from "./shortcuts";
import { WeightSwitch } from "./switches";
import { ThemeButton } from "./ThemeButton";

export function SnapshotApp({ snapshot }: { snapshot: Snapshot }) {
  const { tree, details, executions, calls, gaps, untimed, main_class } = snapshot;
  const missing = calls - Object.keys(details).length;
  const [model] = useState(() => new TreeModel(fixed(tree)));
  const { call = tree.id, weight } = place.value;
  const [detail, node] = [details[call], model.cursor.value];
  useEffect(() => void (document.title = `${nameOf(tree)} · Calltape`), []);
  useEffect(focusView, [node === undefined]);
  useEffect(() => {
    if (nearestCall(node)?.id !== call)
      void model.reveal({ top: tree.id, ids: pathTo(call, tree) ?? [tree.id], sent_by: null });
  }, [call]);
  useOpenRows(model);
  useShortcuts(node ? { c: () => attempt(copyRow(node)), C: () => attempt(copySubtree(model, node)) } : {});

  function search(text: string, step: 1 | -1) {
    const nodes = model.loadedNodes();
    const has = ({ row }: TreeNode) =>
      textsOf(row, snapshot).some((it) => it.toLowerCase().includes(text.toLowerCase()));
    const [hits, at] = [nodes.filter(has), node ? nodes.indexOf(node) : -1];
    const next = step > 0 ? hits.find((it) => nodes.indexOf(it) > at) : hits.findLast((it) => nodes.indexOf(it) < at);
    const hit = next ?? hits.at(step > 0 ? 0 : -1);
    const among = missing > 0 ? " in the calls that this page has" : "";
    tell(
      (hit ? `${count(hits.indexOf(hit) + 1)} of ${plural(hits.length, "hit")}` : `“${text}” was not found`) + among,
    );
    if (!hit) return;
    model.select(hit);
    adjust({ call: nearestCall(hit)?.id });
  }

  return (
    <>
      <header class="top">
        <h1>
          <Icon name="tape" /> <span>Calltape</span> <span class="faint clipped">{main_class}</span>
        </h1>
        <span class="faint">An excerpt, without source or lines</span>
        <span class="push" />
        {!untimed && <WeightSwitch />}
        <SearchField placeholder="Search this excerpt" onSearch={search} />
        <ThemeButton />
        <Help keys={{ Tree: [...TREE_KEYS, ["/", "Search; Enter steps on"], ["d", "Light or dark"]] }} />
      </header>
      {missing > 0 && (
        <p class="news">
          This page has {count(calls - missing)} of the tree’s {plural(calls, "call")}. The others were cut or folded,
          and search does not see them.
        </p>
      )}
      <main class="column grow">
        <Tree
          model={model}
          label="Calls"
          byTime={weight === "time"}
          isTimed={!untimed}
          actions={{}}
          onSelect={adjust}
        />
        <GapList of={gaps} />
        <Pane label="Selected call" side="bottom" size={Math.round(innerHeight * 0.32)}>
          {detail && <Values detail={detail} execution={executions[call]} isTimed={!untimed} />}
        </Pane>
      </main>
      <Toast />
    </>
  );
}

function pathTo(id: string, row: Row): string[] | undefined {
  if (row.kind !== "call") return undefined;
  const below = row.id === id ? [] : row.children?.map((child) => pathTo(id, child)).find(Boolean);
  return below && [row.id, ...below];
}

/** The row as it reads, and all that the page has of its call. */
function textsOf(row: Row, { details, executions }: Snapshot): string[] {
  if (row.kind !== "call") return row.kind === "folded" ? [] : [textOf(row)];
  const [call, execution] = [details[row.id]?.call, executions[row.id]];
  const values = call ? [call.this, ...call.args, call.result, call.thrown] : [];
  return [
    textOf(row),
    `${row.class}.${call?.method ?? row.method}`,
    ...values.map((value) => value?.text ?? ""),
    ...(execution ? [execution.sql ?? "", ...execution.values] : []),
  ];
}
