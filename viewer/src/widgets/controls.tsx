import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";

import { withoutTape } from "../ids";
import { hrefOf, inTree, type Place } from "../place";

interface ChoiceProps {
  label: string;
  /** Values with their captions. The first is the default, and its value is empty. */
  options: [string, string][];
  value: string | undefined;
  onChange: (value: string) => void;
}

export function Segments({ label, options, value, onChange }: ChoiceProps) {
  return (
    <div class="segments" role="group" aria-label={label} title={label}>
      {options.map(([option, caption]) => (
        <button key={option} aria-pressed={option === (value ?? "")} onClick={() => onChange(option)}>
          {caption}
        </button>
      ))}
    </div>
  );
}

export function Select({ label, options, value, onChange }: ChoiceProps) {
  return (
    <select
      aria-label={label}
      title={label}
      value={value ?? ""}
      onChange={(event) => onChange(event.currentTarget.value)}
    >
      {options.map(([option, caption]) => (
        <option key={option} value={option}>
          {caption}
        </option>
      ))}
    </select>
  );
}

const TYPING_PAUSE_MS = 200;

/** Reports its text once typing pauses. */
export function FilterField(props: { label: string; value: string | undefined; onChange: (value: string) => void }) {
  const [text, setText] = useState(props.value ?? "");
  const pause = useRef<number>(undefined);
  useEffect(() => setText((typed) => (typed.trim() === props.value ? typed : (props.value ?? ""))), [props.value]);
  const onInput = (typed: string) => {
    setText(typed);
    clearTimeout(pause.current);
    pause.current = window.setTimeout(() => props.onChange(typed.trim()), TYPING_PAUSE_MS);
  };
  return (
    <input
      type="search"
      aria-label={props.label}
      placeholder={props.label}
      value={text}
      onInput={(event) => onInput(event.currentTarget.value)}
    />
  );
}

/** Leads into the tree, or `at` a place within the call. Without children it shows the id. */
export function CallLink(props: { id: string; at?: Place; class?: string; children?: ComponentChildren }) {
  return (
    <a class={props.class ?? "id"} href={hrefOf(props.at ?? inTree(props.id))} title={`Show ${props.id} in the tree`}>
      {props.children ?? withoutTape(props.id)}
    </a>
  );
}

export function Share({ of }: { of: number }) {
  return (
    <span class="share">
      <span style={{ width: `${Math.min(1, of || 0) * 100}%` }} />
    </span>
  );
}
