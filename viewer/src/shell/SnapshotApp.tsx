// What `calltape export --format html` writes: one tree, and no server.

import { useEffect, useState } from "preact/hooks";

import { Values } from "../call/Values";
import { count, nameOf, plural } from "../format";
import { adjust, place } from "../place";
import { SearchField } from "../search/SearchField";
import type { Call, Row, Snapshot } from "../server/answers";
import { copyRow, copySubtree } from "../tree/copy";
import { callOf, nearestCall } from "../tree/nodes";
import { fixed } from "../tree/sources";
import { Tree } from "../tree/Tree";
import { TreeModel } from "../tree/TreeModel";
import { Icon } from "../widgets/Icon";
import { Pane } from "../widgets/Pane";
import { attempt, tell, Toast } from "../widgets/toast";
import { Help, TREE_KEYS } from "./Help";
import { focusView, useShortcuts } from "./shortcuts";
import { WeightSwitch } from "./switches";
import { ThemeButton } from "./ThemeButton";

export function SnapshotApp({ snapshot: { tree, details, untimed, main_class } }: { snapshot: Snapshot }) {
  const [model] = useState(() => new TreeModel(fixed(tree)));
  const { call = tree.id, weight } = place.value;
  const [detail, node] = [details[call], model.cursor.value];
  useEffect(() => void (document.title = `${nameOf(tree)} · Calltape`), []);
  useEffect(focusView, [node === undefined]);
  useEffect(() => {
    if (nearestCall(node)?.id !== call)
      void model.reveal({ top: tree.id, ids: pathTo(call, tree) ?? [tree.id], sent_by: null });
  }, [call]);
  useShortcuts(node ? { c: () => attempt(copyRow(node)), C: () => attempt(copySubtree(model, node)) } : {});

  function search(text: string, step: 1 | -1) {
    const ids = model.loadedNodes().flatMap((loaded) => callOf(loaded)?.id ?? []);
    const has = (id: string) => textsOf(details[id]?.call).some((it) => it.toLowerCase().includes(text.toLowerCase()));
    const [hits, at] = [ids.filter(has), ids.indexOf(call)];
    const next = step > 0 ? hits.find((id) => ids.indexOf(id) > at) : hits.findLast((id) => ids.indexOf(id) < at);
    const hit = next ?? hits.at(step > 0 ? 0 : -1);
    tell(hit ? `${count(hits.indexOf(hit) + 1)} of ${plural(hits.length, "hit")}` : `“${text}” was not found`);
    if (hit) adjust({ call: hit });
  }

  return (
    <>
      <header class="top">
        <h1>
          <Icon name="tape" /> Calltape <span class="faint clipped">{main_class}</span>
        </h1>
        <span class="faint">
          An excerpt with {plural(Object.keys(details).length, "call")}, without source or lines
        </span>
        <span class="push" />
        {!untimed && <WeightSwitch />}
        <SearchField placeholder="Search this excerpt" onSearch={search} />
        <ThemeButton />
        <Help keys={{ Tree: [...TREE_KEYS, ["/", "Search; Enter steps on"], ["d", "Light or dark"]] }} />
      </header>
      <main class="column grow">
        <Tree
          model={model}
          label="Calls"
          byTime={weight === "time"}
          isTimed={!untimed}
          actions={{}}
          onSelect={({ id }) => adjust({ call: id })}
        />
        <Pane label="Selected call" side="bottom" size={Math.round(innerHeight * 0.32)}>
          {detail && <Values detail={detail} isTimed={!untimed} />}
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

function textsOf(call: Call | undefined): string[] {
  if (!call) return [];
  return [
    `${call.class}.${call.method}`,
    ...[call.this, ...call.args, call.result, call.thrown].map((it) => it?.text ?? ""),
  ];
}
