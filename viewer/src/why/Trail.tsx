import { withoutTape } from "../ids";
import { atVisit, hrefOf, type Place, place } from "../place";
import type { Input, Link } from "../server/answers";
import { Code } from "../widgets/Code";
import { askingWhy } from "./questions";

type Step = Link & { visit?: number | null };

/** `asking` is the question that is open once a row has been followed. */
export function Trail({ links, asking }: { links: Step[]; asking?: Place }) {
  const { call, visit } = place.value;
  return (
    <ol class="trail" aria-label="Trail">
      {links.map((link, index) => (
        <li key={index} aria-current={link.id === call && String(link.visit) === visit ? "step" : undefined}>
          <a class="step" href={hrefOf({ ...asking, ...placeOf(link) })} title="Show this line">
            <span class="where">
              <span class="clipped">
                {link.method}
                {link.line !== null && `:${link.line}`}
              </span>
              <span class="id">{withoutTape(link.id)}</span>
            </span>
            <span class="code">
              <Code text={link.text} />
            </span>
          </a>
          {link.test && <p class="remark">in {link.test}</p>}
          {link.thread && <p class="remark">on thread {link.thread}</p>}
          {link.guess && (
            <p class="guess">
              <span class="badge warning">a guess</span> {link.guess}
            </p>
          )}
          {link.inputs.length > 0 && (
            <p class="inputs">
              <span class="faint">from</span>
              {link.inputs.map((input, position) => (
                <InputLink key={position} link={link} input={input} />
              ))}
            </p>
          )}
        </li>
      ))}
    </ol>
  );
}

const placeOf = ({ id, visit, line }: Step): Place => ({
  ...atVisit(id, visit),
  line: typeof visit === "number" ? undefined : line?.toString(),
  panel: undefined,
});

function InputLink({ link, input: { name, value, at } }: { link: Step; input: Input }) {
  return (
    <a class="chip code" href={hrefOf({ ...placeOf(link), ...askingWhy(link.id, { at }) })} title="Follow this value">
      <Code text={value === null ? name : `${name} = ${value}`} />
    </a>
  );
}
