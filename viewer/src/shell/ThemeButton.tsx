import { useLayoutEffect } from "preact/hooks";

import { adjust, place } from "../place";
import { IconButton } from "../widgets/Icon";
import { useShortcuts } from "./shortcuts";

/** The system's theme holds until the other is chosen. */
export function ThemeButton() {
  const { theme } = place.value;
  useLayoutEffect(() => void (document.documentElement.dataset.theme = theme ?? ""), [theme]);
  const flip = () => {
    const other = matchMedia("(prefers-color-scheme: dark)").matches ? "light" : "dark";
    adjust({ theme: theme === other ? undefined : other });
  };
  useShortcuts({ d: flip });
  return <IconButton icon="theme" label="Light or dark (d)" onClick={flip} />;
}
