import { useEffect, useRef, useState } from "preact/hooks";

import { useShortcuts } from "../shell/shortcuts";
import { Icon } from "../widgets/Icon";

interface Props {
  placeholder: string;
  value?: string;
  /** Enter steps forward, and Shift with it back. */
  onSearch: (text: string, step: 1 | -1) => void;
}

export function SearchField({ placeholder, value = "", onSearch }: Props) {
  const [text, setText] = useState(value);
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => setText(value), [value]);
  useShortcuts({ "/": () => input.current?.select() });
  return (
    <label class="search">
      <Icon name="search" />
      <input
        ref={input}
        type="text"
        role="searchbox"
        aria-label="Search"
        placeholder={placeholder}
        spellcheck={false}
        value={text}
        onInput={(event) => setText(event.currentTarget.value)}
        onKeyDown={(event) => event.key === "Enter" && onSearch(event.currentTarget.value, event.shiftKey ? -1 : 1)}
      />
      <kbd>/</kbd>
    </label>
  );
}
