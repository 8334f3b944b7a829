// The choices that several views share.

import { signal } from "@preact/signals";

import { go, place } from "../place";
import type { Path } from "../server/answers";
import { Segments } from "../widgets/controls";

/** From the top of its tree to the selected call. */
export const pathOnShow = signal<Path>();

export function rootOnShow() {
  const [{ root }, path] = [place.value, pathOnShow.value];
  return root !== undefined && path?.ids.includes(root) !== false ? root : path?.top;
}

/** The call that reports are narrowed to, if any. */
export const scopeOnShow = () => (place.value.scope ? rootOnShow() : undefined);

export const isMine = () => place.value.lens === "mine";

const WEIGHTS: [string, string][] = [
  ["", "Calls"],
  ["time", "Time"],
];

/** A flame has the calls of all threads. */
const FLAME_WEIGHTS: [string, string][] = [
  ["", "Calls"],
  ["time", "Time on all threads"],
  ["wall", "Wall time"],
];

function weightsOnShow() {
  const { view, weight = "" } = place.value;
  const options = view === "flames" ? FLAME_WEIGHTS : WEIGHTS;
  return { options, value: options.some(([name]) => name === weight) ? weight : "time" };
}

export function nextWeight() {
  const { options, value } = weightsOnShow();
  go({ weight: options[options.findIndex(([name]) => name === value) + 1]?.[0] });
}

export const WeightSwitch = () => (
  <Segments label="Weigh by (w)" {...weightsOnShow()} onChange={(weight) => go({ weight })} />
);

export function setLens(lens: string) {
  go({ lens, zoom: undefined, difference: undefined });
}

/** A view without the lens that is set shows everything. */
export function LensSwitch({ further = [] }: { further?: [string, string][] }) {
  const options: [string, string][] = [["", "Everything"], ["mine", "My code"], ...further];
  const chosen = options.find(([lens]) => lens === place.value.lens);
  return <Segments label="Show (m)" options={options} value={chosen?.[0]} onChange={setLens} />;
}

export const ScopeSwitch = () => (
  <Segments
    label="Scope (t)"
    options={[
      ["", "All recordings"],
      ["tree", "Selected tree"],
    ]}
    value={place.value.scope}
    onChange={(scope) => go({ scope, zoom: undefined })}
  />
);
