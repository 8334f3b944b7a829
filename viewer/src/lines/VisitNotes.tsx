import { withoutTape } from "../ids";
import { atVisit, hrefOf, inTree } from "../place";
import type { Note, Visit } from "../server/answers";
import { questionOf } from "../why/questions";
import { Code } from "../widgets/Code";

interface Props {
  call: string;
  visit: Visit;
  index: number;
  isCurrent: boolean;
}

export function VisitNotes({ call, visit, index, isCurrent }: Props) {
  const hrefFor = (note: Note) => {
    const question = questionOf(call, note);
    return note.id ? hrefOf(inTree(note.id)) : question && hrefOf({ ...atVisit(call, index), ...question });
  };
  return (
    <span class={isCurrent ? "visit current" : "visit"}>
      {visit.notes.map((note, position) => (
        <NoteChip key={position} note={note} href={hrefFor(note)} />
      ))}
      {visit.inlined_from && <span class="remark">in {visit.inlined_from}</span>}
    </span>
  );
}

function NoteChip({ note: { kind, text, id }, href }: { note: Note; href?: string }) {
  const shown = id ? text.replace(id, withoutTape(id)) : text;
  const content = kind === "stored" || kind === "called" ? <Code text={shown} /> : shown;
  if (!href) return <span class={`chip code ${kind}`}>{content}</span>;
  return (
    <a
      class={`chip code ${id ? "callee" : kind}`}
      href={href}
      title={id ? `Show ${id} in the tree` : "Where did it come from?"}
    >
      {content}
    </a>
  );
}
