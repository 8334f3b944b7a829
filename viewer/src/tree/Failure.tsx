// What stands around the tree of a failure.

import { count } from "../format";
import { hrefOf } from "../place";
import type { Explanation } from "../server/answers";
import { askingWhy } from "../why/questions";
import { Trail } from "../why/Trail";
import { compare, Differing } from "../widgets/Differing";

const SIDES = ["expected", "actual"] as const;

export function FailureHeading({ failure, linksToTrail }: { failure: Explanation; linksToTrail: boolean }) {
  const { id, text, comparison, trail } = failure;
  const sides = comparison && compare(comparison.expected, comparison.actual);
  return (
    <section class="failure-heading" aria-label="Failure">
      <div>
        <p title={text}>{text}</p>
        {linksToTrail && trail.total > 0 && (
          <a class="link push" href={hrefOf(askingWhy(id))}>
            Behind it
          </a>
        )}
      </div>
      <dl>
        {sides?.map((pieces, side) => (
          <div key={side}>
            <dt class="faint">{SIDES[side]}</dt>
            <dd class="code clipped">
              <Differing pieces={pieces} />
            </dd>
            {side === 1 && comparison?.note && <dd class="faint">{comparison.note}</dd>}
          </div>
        ))}
      </dl>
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
