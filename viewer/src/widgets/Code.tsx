import { duration } from "../format";
import type { CallRow } from "../server/answers";
import { highlightedLines } from "./highlight";
import { Icon } from "./Icon";

/** Strings come first, so nothing within one is taken for code. */
const TOKENS =
  /(?<string>"(?:\\.|[^"\\])*"?|'(?:\\.|[^'\\]){1,6}')|(?<object>[\p{L}\d_$.[\]]+@[0-9a-f]{1,8}\b)|(?<label>[\p{L}_$][\p{L}\d_$]*(?:: |=(?!=)))|(?<keyword>\b(?:null|true|false|void)\b|<redacted>)|(?<word>[\p{L}_$][\p{L}\d_$]*)|(?<number>-?\d[\d.,E]*(?<![.,]))/gu;

interface Props {
  text: string;
  /** Makes objects clickable. It gets such as `Cart@4b1c`. */
  onObject?: (name: string) => void;
}

/** Colours a rendered value or call. */
export function Code({ text, onObject }: Props) {
  const parts = [];
  let done = 0;
  for (const { 0: token, index, groups = {} } of text.matchAll(TOKENS)) {
    const kind = Object.keys(groups).find((name) => groups[name] === token);
    if (kind === "word") continue;
    parts.push(text.slice(done, index));
    parts.push(kind === "object" ? <ObjectName name={token} onObject={onObject} /> : <span class={kind}>{token}</span>);
    done = index + token.length;
  }
  return <>{[...parts, text.slice(done)]}</>;
}

function ObjectName({ name, onObject }: { name: string; onObject: Props["onObject"] }) {
  const at = name.lastIndexOf("@");
  const follow = (event: MouseEvent) => {
    // The second click of a double one lands on a row that the first has just selected.
    if (event.detail > 1) return;
    event.preventDefault();
    event.stopPropagation();
    onObject?.(name);
  };
  return (
    <span class={onObject ? "object followable" : "object"} onClick={onObject && follow}>
      {name.slice(0, at)}
      <span class="identity">{name.slice(at)}</span>
    </span>
  );
}

/** Marks work that was handed to another thread. */
export function Crossing({ call: { crossing } }: { call: CallRow }) {
  if (!crossing || crossing.hand_off === "inline") return null;
  return (
    <span class="badge crossing" title={`Handed off as a ${crossing.hand_off}`}>
      <Icon name="link" /> {crossing.thread}
      {crossing.waited_ns > 0 && ` after ${duration(crossing.waited_ns)}`}
    </span>
  );
}

interface CallProps {
  call: CallRow;
  onObject?: Props["onObject"];
  onException?: () => void;
}

export function CallCode({ call, onObject, onException }: CallProps) {
  return (
    <span class={call.own || call.span ? "code own" : "code"}>
      <Code text={call.target} onObject={onObject} />
      <span class="method">{call.method}</span>
      {call.sql === null ? <Code text={call.arguments} onObject={onObject} /> : <span class="sql"> {call.sql}</span>}
      <span class={`outcome ${call.ending}`}>
        <Code text={call.outcome} onObject={call.ending === "threw" ? onException : onObject} />
      </span>
    </span>
  );
}

export const SqlText = ({ sql }: { sql: string }) => (
  <code class="statement-text">{highlightedLines("sql", sql).map((line) => [line, "\n"])}</code>
);
