import { plural, simpleName } from "../format";
import type { Place } from "../place";
import type { CallBrief, Exception, ExceptionRow } from "../server/answers";
import { useAnswer } from "../server/useAnswer";
import { isMine, LensSwitch, scopeOnShow, ScopeSwitch } from "../shell/switches";
import { Code } from "../widgets/Code";
import { CallLink } from "../widgets/controls";
import { Await, Empty } from "../widgets/states";
import { atEnd, atOrigin, fateOf } from "./fates";
import { Cards, Report } from "./Report";

function describeNone(hasGaps: boolean) {
  if (isMine()) return hasGaps ? "No recorded exception touched your code" : "No exception touched your code";
  return hasGaps ? "No exception was recorded" : "Nothing was thrown";
}

export function ExceptionsView() {
  const answer = useAnswer("exceptions", { under: scopeOnShow(), own: isMine() });
  return (
    <>
      <div class="toolbar">
        <LensSwitch />
        <ScopeSwitch />
        <span class="faint push">{answer.data && plural(answer.data.total, "exception")}</span>
      </div>
      <Await answer={answer}>
        {(stories) =>
          stories.total === 0 ? (
            <Empty title={describeNone(stories.gaps.length > 0)} />
          ) : (
            <Report label="Exceptions">
              <Cards of={stories} card={(story) => <ExceptionCard story={story} />} />
            </Report>
          )
        }
      </Await>
    </>
  );
}

const Headline = ({ of: { type, message, fields } }: { of: Exception }) => (
  <span class="headline">
    <strong title={type}>{simpleName(type)}</strong> {message ?? fields}
  </span>
);

const BriefLink = ({ call, at }: { call: CallBrief; at: Place }) => (
  <CallLink id={call.id} at={at} class="code clipped">
    <Code text={call.text} />
  </CallLink>
);

export function ExceptionCard({ story }: { story: ExceptionRow }) {
  const { badge, tone, ending } = fateOf(story);
  return (
    <article class="card">
      <header>
        <span class={`badge ${tone}`}>{badge}</span>
        <Headline of={story} />
        <span class="faint push clipped">
          {story.origin.test ?? story.origin.thread} · left {plural(story.calls_left, "call")}
        </span>
      </header>
      <dl>
        <dt>Began in</dt>
        <dd>
          <BriefLink call={story.origin} at={atOrigin(story)} />
        </dd>
        {story.thrown_at && (
          <>
            <dt>Thrown at</dt>
            <dd class="code faint clipped">{story.thrown_at}</dd>
          </>
        )}
        <dt>{ending}</dt>
        <dd>
          <BriefLink call={story.ended_in} at={atEnd(story)} />
        </dd>
        {story.causes.map((cause) => (
          <>
            <dt>Caused by</dt>
            <dd>
              <Headline of={cause} />
            </dd>
          </>
        ))}
      </dl>
    </article>
  );
}
