import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";

import { focusViewIfLost } from "../shell/shortcuts";

const LEAST_PX = 120;
const KEY_STEP_PX = 32;

interface Props {
  label: string;
  /** The side of its container that it lies on. */
  side: "left" | "right" | "bottom";
  size: number;
  /** It keeps its state meanwhile. */
  isHidden?: boolean;
  children: ComponentChildren;
}

/** Sizes outlast a change of view. */
const sizes = new Map<string, number>();

/** A side panel whose inner edge can be dragged, or moved with the arrow keys. */
export function Pane({ label, side, size: initial, isHidden, children }: Props) {
  const [chosen, setSize] = useState(sizes.get(label));
  const size = chosen ?? initial;
  useEffect(() => focusViewIfLost, []);
  const [isFlat, sign] = [side === "bottom", side === "left" ? 1 : -1];
  const resize = (wanted: number) => {
    const fitting = Math.max(LEAST_PX, Math.min(wanted, 0.75 * (isFlat ? innerHeight : innerWidth)));
    sizes.set(label, fitting);
    setSize(fitting);
  };
  const drag = (down: PointerEvent) => {
    const edge = down.currentTarget as HTMLElement;
    down.preventDefault();
    edge.setPointerCapture(down.pointerId);
    edge.onpointermove = (move) => resize(size + sign * (isFlat ? move.y - down.y : move.x - down.x));
    edge.onpointerup = () => (edge.onpointermove = null);
  };
  const onKeyDown = ({ key }: KeyboardEvent) => {
    if (key.startsWith("Arrow")) resize(size + sign * (/Right|Down/.test(key) ? KEY_STEP_PX : -KEY_STEP_PX));
  };
  return (
    <section class={`pane ${side}`} aria-label={label} hidden={isHidden} style={{ flexBasis: `${size}px` }}>
      {children}
      <div
        class="edge"
        role="separator"
        aria-label={`Resize ${label}`}
        aria-orientation={isFlat ? "horizontal" : "vertical"}
        aria-valuenow={size}
        tabIndex={0}
        onPointerDown={drag}
        onKeyDown={onKeyDown}
      />
    </section>
  );
}
