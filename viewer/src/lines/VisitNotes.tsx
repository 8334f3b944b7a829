import { hrefOf, inTree } from "../place";
import type { Note, Visit } from "../server/answers";
import { questionOf } from "../why/questions";
import { Code } from "../widgets/Code";

export function VisitNotes({ call, visit, isCurrent }: { call: string; visit: Visit; isCurrent: boolean }) {
  return (
    <span class={isCurrent ? "visit current" : "visit"}>
      {visit.notes.map((note, index) => (
        <NoteChip key={index} call={call} note={note} />
      ))}
      {visit.inlined_from && visit.notes.length > 0 && <span class="remark">in {visit.inlined_from}</span>}
    </span>
  );
}

function NoteChip({ call, note }: { call: string; note: Note }) {
  const { kind, text, id } = note;
  const [target, effect] = id
    ? [inTree(id), "Show it in the tree"]
    : [questionOf(call, note), "Where did it come from?"];
  const content = kind === "stored" || kind === "called" ? <Code text={text} /> : text;
  return target ? (
    <a class={`chip code ${id ? "callee" : kind}`} href={hrefOf(target)} title={effect}>
      {content}
    </a>
  ) : (
    <span class={`chip code ${kind}`}>{content}</span>
  );
}
