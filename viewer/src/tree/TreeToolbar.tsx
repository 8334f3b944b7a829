import { numberOf, withNumber, withoutTape } from "../ids";
import { adjust, go, place } from "../place";
import { useShortcuts } from "../shell/shortcuts";
import { LensSwitch, WeightSwitch } from "../shell/switches";
import { CallLink } from "../widgets/controls";
import { Icon, IconButton } from "../widgets/Icon";
import { attempt, tell } from "../widgets/toast";
import { hiddenPackages, hidePackage, openHeaviest } from "./commands";
import { copyRow, copySubtree } from "./copy";
import { callOf, nearestCall, type TreeNode } from "./nodes";
import { goToCatcher, goToOriginOfRow } from "./throws";
import type { TreeModel } from "./TreeModel";

const OUTLINE: [string, string] = ["outline", "Outline"];
const FAILURE: [string, string] = ["failure", "Failure"];

export function TreeToolbar({
  model,
  isTimed,
  sentBy,
}: {
  model: TreeModel;
  isTimed: boolean;
  sentBy?: string | null;
}) {
  const node = model.cursor.value;
  const call = nearestCall(node);
  const root = place.value.root;
  const hasFailed = callOf(model.lines.value[0])?.ending === "threw";
  const mark = (side: "a" | "b") => {
    adjust({ [side]: call?.id, difference: undefined });
    tell(`${call?.id ?? ""} is side ${side.toUpperCase()} of the diff`);
  };
  const commands = node &&
    call && {
      p: () => attempt(openHeaviest(model, call)),
      e: () => goToOriginOfRow(node),
      E: () => goToCatcher(call),
      f: () => go({ root: call.id }),
      F: () => go({ root: undefined }),
      x: () => hidePackage(node, call),
      X: () => go({ hide: undefined }),
      c: () => attempt(copyRow(node)),
      C: () => attempt(copySubtree(model, node)),
      a: () => mark("a"),
      b: () => mark("b"),
    };
  useShortcuts(commands ?? {});
  const button = (key: keyof NonNullable<typeof commands>) => ({
    disabled: !commands,
    onClick: () => commands?.[key](),
  });
  return (
    <div class="toolbar">
      <LensSwitch further={hasFailed || place.value.lens === "failure" ? [OUTLINE, FAILURE] : [OUTLINE]} />
      {isTimed && <WeightSwitch />}
      <button class="quiet" title="Open the heaviest path under the selected call (p)" {...button("p")}>
        <Icon name="heaviest" /> <span class="caption">Heaviest path</span>
      </button>
      <button
        class="quiet"
        title="Go to where the selected call's exception began, or to the first under it (e)"
        {...button("e")}
      >
        <Icon name="threw" /> <span class="caption">To exception</span>
      </button>
      <span class="group">
        <IconButton icon="focus" label="Show only this call and what is under it (f)" {...button("f")} />
        <IconButton icon="hide" label="Hide this call's package (x)" {...button("x")} />
        <IconButton icon="copy" label="Copy this subtree (C), or this row (c)" {...button("C")} />
      </span>
      {sentBy && (
        <CallLink id={sentBy} class="link">
          Requested by {sentBy}
        </CallLink>
      )}
      {root && <Chip text={`under ${withoutTape(root)}`} remove={() => go({ root: undefined })} />}
      {hiddenPackages().map((name, _, all) => (
        <Chip
          key={name}
          text={`without ${name}`}
          remove={() => go({ hide: all.filter((it) => it !== name).join(",") })}
        />
      ))}
      {node && <SiblingSlider model={model} node={node} />}
    </div>
  );
}

function Chip({ text, remove }: { text: string; remove: () => void }) {
  return (
    <button class="chip" title="Undo this" onClick={remove}>
      {text} <Icon name="close" />
    </button>
  );
}

/** The scroll bar spans only the rows that are loaded. This spans all of a call's children. */
function SiblingSlider({ model, node }: { model: TreeModel; node: TreeNode }) {
  const [parent, call] = [callOf(node.parent), callOf(node)];
  if (!parent || !call || call.crossing || model.lines.value.length === 0) return null;
  if (!node.parent.children?.some(({ row }) => row.kind === "unread")) return null;
  const jump = async (number: number) => {
    await model.load(node.parent, { around: withNumber(parent.id, number) });
    const sibling = node.parent.children?.map(callOf).find((it) => it && !it.crossing && it.last_number >= number);
    if (sibling) go({ call: sibling.id });
  };
  return (
    <label class="slider">
      Among siblings
      <input
        type="range"
        min={numberOf(parent.id) + 1}
        max={parent.last_number}
        value={numberOf(call.id)}
        onChange={(event) => attempt(jump(event.currentTarget.valueAsNumber))}
      />
    </label>
  );
}
