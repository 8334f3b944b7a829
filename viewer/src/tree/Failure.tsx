// What stands around the tree of a failure.

import { count } from "../format";
import { hrefOf } from "../place";
import type { Explanation } from "../server/answers";
import { askingWhy } from "../why/questions";
import { Trail } from "../why/Trail";
import { Code } from "../widgets/Code";

export function FailureHeading({ failure: { text, comparison } }: { failure: Explanation }) {
  return (
    <section class="failure-heading" aria-label="Failure">
      <p class="bad clipped" title={text}>
        {text}
      </p>
      {comparison && (
        <dl>
          {(["expected", "actual"] as const).map((side) => (
            <div key={side}>
              <dt class="faint">{side}</dt>
              <dd class="code clipped">
                <Code text={comparison[side]} />
              </dd>
              {side === "actual" && comparison.note && <dd class="faint">{comparison.note}</dd>}
            </div>
          ))}
        </dl>
      )}
    </section>
  );
}

export function FailureTrail({ failure: { id, trail } }: { failure: Explanation }) {
  return (
    <>
      <header class="toolbar">
        <h2>Behind it</h2>
        <a class="link push" href={hrefOf(askingWhy(id))}>
          All {count(trail.total)} steps
        </a>
      </header>
      <div class="scroll grow">
        <Trail links={trail.rows} asking={askingWhy(id)} />
      </div>
    </>
  );
}
