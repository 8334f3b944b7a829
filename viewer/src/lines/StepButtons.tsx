import { useShortcuts } from "../shell/shortcuts";
import { IconButton, type IconName } from "../widgets/Icon";
import type { Steps } from "./steps";

const BUTTONS: [keyof Steps, IconName, string][] = [
  [",", "up", "Step back"],
  [".", "down", "Step forward"],
  ["i", "link", "Step into the call"],
  ["u", "out", "Step out to the caller"],
];

/** There are no steps while the lines are on their way. The buttons stay enabled, or they would lose the focus. */
export function StepButtons({ steps }: { steps: Steps | undefined }) {
  useShortcuts(steps ?? {});
  return (
    <span class="group">
      {BUTTONS.map(([key, icon, label]) => (
        <IconButton key={key} icon={icon} label={`${label} (${key})`} onClick={() => steps?.[key]()} />
      ))}
    </span>
  );
}
