// The choices that several views share.

import { signal } from "@preact/signals";

import { go, place } from "../place";
import { Segments } from "../widgets/controls";

/** The first call of the tree that the selected call lies in. */
export const topOnShow = signal<string>();

export const rootOnShow = () => place.value.root ?? topOnShow.value;

/** The call that reports are narrowed to, if any. */
export const scopeOnShow = () => (place.value.scope ? rootOnShow() : undefined);

export const isMine = () => place.value.lens === "mine";

export function setWeight(weight: string) {
  go({ weight, zoom: undefined });
}

export const WeightSwitch = () => (
  <Segments
    label="Weigh by (w)"
    options={[
      ["", "Calls"],
      ["time", "Time"],
    ]}
    value={place.value.weight}
    onChange={setWeight}
  />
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
