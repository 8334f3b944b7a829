import { useLayoutEffect } from "preact/hooks";

/** The picker of iterations is none, since stepping goes on from there. */
const FIELDS = "input:not([type=range]), select:not(.iterations *), dialog, dialog *";

/** Single keys that work anywhere but in a field. Help.tsx lists them. */
export function useShortcuts(commands: Record<string, (() => void) | undefined>) {
  useLayoutEffect(() => {
    const onKeyDown = (event: KeyboardEvent) => {
      const isTyping = event.target instanceof Element && event.target.matches(FIELDS);
      const command = commands[event.key];
      if (!command || isTyping || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      command();
    };
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  });
}

/** Hands the keyboard to the view. */
export const focusView = () => document.querySelector<HTMLElement>("main [tabindex='0']:not(.pane *, .gaps)")?.focus();

/** For what may have had the keyboard when it goes away. */
export function focusViewIfLost() {
  setTimeout(() => document.activeElement === document.body && focusView());
}

addEventListener("keydown", (event) => {
  if (event.key === "Escape" && event.target instanceof HTMLInputElement) {
    event.preventDefault();
    event.target.blur();
    focusView();
  }
});
