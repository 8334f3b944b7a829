import { withoutTape } from "../ids";
import { go, place } from "../place";
import type { Episode } from "../server/answers";
import { useAnswer } from "../server/useAnswer";
import { isMine } from "../shell/switches";
import { Code } from "../widgets/Code";
import { IconButton } from "../widgets/Icon";
import { Await, Empty } from "../widgets/states";
import { CallList } from "./CallList";

export function ObjectLife({ object }: { object: string }) {
  const answer = useAnswer("object", { identity: object, in: place.value.in ?? place.value.call, own: isMine() });
  return (
    <>
      <header class="toolbar">
        <span class="faint">Following</span>
        <h2 class="code clipped">
          <Code text={object} />
        </h2>
        <span class="push" />
        <IconButton
          icon="close"
          label="Stop following (Esc)"
          onClick={() => go({ object: undefined, in: undefined })}
        />
      </header>
      <Await answer={answer}>
        {({ rows, total }) =>
          total === 0 ? (
            <Empty title="No call had it as a value of its own">
              It appears only inside other values{isMine() && ", or within libraries"}.
            </Empty>
          ) : (
            <CallList key={answer.request} label="Uses" noun="use" rows={rows} total={total} row={episodeRow} />
          )
        }
      </Await>
    </>
  );
}

const episodeRow = ({ id, role, write, local, text, test, thread }: Episode) => (
  <>
    <span class="clipped">
      <span class={`badge ${role}`}>{role}</span> <span class="faint">{test ?? thread}</span>
    </span>
    <span class="id">{withoutTape(id)}</span>
    <span class="detail code clipped" title={(write ?? local)?.text ?? text}>
      <Code text={(write ?? local)?.text ?? text} />
    </span>
  </>
);
