import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";

import { count, simpleName } from "../format";
import { go, hrefOf, type Place } from "../place";
import type { Value } from "../server/answers";
import { Code } from "../widgets/Code";
import { Icon, IconButton } from "../widgets/Icon";

/** A longer text opens, to be read whole. */
const ONE_LINE = 60;

interface Props {
  name: ComponentChildren;
  value: Value;
  follow?: (object: string) => void;
  /** Where its trail is open. */
  why?: Place;
  isOpen?: boolean;
}

const plain = (text: string): Value => ({ type: "", text });

function partsOf(value: Value): [string, Value][] {
  const optional = (name: string, part: Value | "" | null | undefined): [string, Value][] =>
    part ? [[name, part]] : [];
  return [
    ...optional("message", value.message && plain(JSON.stringify(value.message))),
    ...optional("thrown at", value.thrown_at && plain(value.thrown_at)),
    ...optional("called from", value.called_from && plain(value.called_from)),
    ...Object.entries(value.fields ?? {}),
    ...(value.items ?? []).map((item, index): [string, Value] => [`[${index}]`, item]),
    ...(value.entries ?? []).map(({ key, value }): [string, Value] => [key.text, value]),
    ...optional("cause", value.cause),
    ...(value.suppressed ?? []).map((other): [string, Value] => ["suppressed", other]),
  ];
}

export function ValueNode({ name, value, follow, why, isOpen: startsOpen = false }: Props) {
  const parts = partsOf(value);
  const [isOpen, setOpen] = useState(startsOpen && parts.length > 0);
  const canOpen = parts.length > 0 || value.text.length > ONE_LINE;
  const kept = value.items?.length ?? value.entries?.length;
  const followed = value.identity && `${simpleName(value.type)}@${value.identity}`;
  // A drag that selects its text ends in a click too.
  const askWhy = why && (() => getSelection()?.isCollapsed !== false && go(why));
  return (
    <li class="value">
      <div class={isOpen && parts.length === 0 ? "line whole" : "line"}>
        {canOpen ? (
          <button class="twisty" aria-expanded={isOpen} aria-label="Contents" onClick={() => setOpen(!isOpen)}>
            <Icon name={isOpen ? "down" : "right"} />
          </button>
        ) : (
          <span class="twisty" />
        )}
        {why ? (
          <a class="name" href={hrefOf(why)} title="Where did it come from?">
            {name}
          </a>
        ) : (
          <span class="name">{name}</span>
        )}
        <span class={why ? "code followable" : "code"} title={value.type} onClick={askWhy}>
          <Code text={isOpen && parts.length > 0 && followed ? followed : value.text} onObject={follow} />
        </span>
        {follow && followed && (
          <IconButton icon="follow" label={`Follow ${followed}`} onClick={() => follow(followed)} />
        )}
      </div>
      {isOpen && parts.length > 0 && (
        <ul>
          {parts.map(([partName, part], index) => (
            <ValueNode key={index} name={partName} value={part} follow={follow} />
          ))}
          {value.truncated && (
            <li class="remark">
              {kept !== undefined && value.size
                ? `… the tape has ${count(kept)} of ${count(value.size)}`
                : "… the tape has no more"}
            </li>
          )}
        </ul>
      )}
    </li>
  );
}
