import { plural, simpleName } from "../format";
import type { CallBrief, Exception, ExceptionRow } from "../server/answers";
import { useAnswer } from "../server/useAnswer";
import { isMine, LensSwitch, scopeOnShow, ScopeSwitch } from "../shell/switches";
import { Code } from "../widgets/Code";
import { CallLink } from "../widgets/controls";
import { Await, Empty } from "../widgets/states";
import { Remainder, Report } from "./Report";

const FATES: Record<ExceptionRow["fate"], { badge: string; tone: string; ending: string }> = {
  escaped: { badge: "escaped", tone: "bad", ending: "Escaped from" },
  caught: { badge: "caught", tone: "", ending: "Caught in" },
  caught_unseen: { badge: "swallowed", tone: "warning", ending: "Never reached" },
  wrapped: { badge: "wrapped", tone: "", ending: "Last seen in" },
  unread: { badge: "never read", tone: "warning", ending: "Ended the task" },
  received: { badge: "received", tone: "", ending: "Received by" },
  unknown: { badge: "unknown", tone: "warning", ending: "The tape lacks part of" },
};

const EXPECTATIONS = {
  assertion: { badge: "expected", tone: "good", ending: "Expected by" },
  test: { badge: "expected", tone: "good", ending: "Expected by" },
  skip: { badge: "skipped", tone: "", ending: "Skipped the test" },
};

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
              {stories.rows.map((story, index) => (
                <ExceptionCard key={index} story={story} />
              ))}
              <Remainder of={stories} />
            </Report>
          )
        }
      </Await>
    </>
  );
}

const Headline = ({ of: { type, message } }: { of: Exception }) => (
  <span class="headline">
    <strong title={type}>{simpleName(type)}</strong> {message}
  </span>
);

export const BriefLink = ({ call }: { call: CallBrief }) => (
  <CallLink id={call.id} class="code clipped">
    <Code text={call.text} />
  </CallLink>
);

export function ExceptionCard({ story }: { story: ExceptionRow }) {
  const { badge, tone, ending } = story.expected ? EXPECTATIONS[story.expected] : FATES[story.fate];
  return (
    <article class="card">
      <header>
        <span class={`badge ${tone}`}>{badge}</span>
        <Headline of={story} />
        <span class="faint push nowrap">
          {story.origin.test ?? story.origin.thread} · left {plural(story.calls_left, "call")}
        </span>
      </header>
      <dl>
        <dt>Began in</dt>
        <dd>
          <BriefLink call={story.origin} />
        </dd>
        {story.thrown_at && (
          <>
            <dt>Thrown at</dt>
            <dd class="code faint clipped">{story.thrown_at}</dd>
          </>
        )}
        <dt>{ending}</dt>
        <dd>
          <BriefLink call={story.ended_in} />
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
