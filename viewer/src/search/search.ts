import { tapeNameOf } from "../ids";
import { go, inTree, place } from "../place";
import { ask } from "../server/ask";
import { wantedStep } from "./CallList";

/** The call that a text would be the id of. Without a tape's name it lies on that of the selected call. */
export function idIn(text: string): string | undefined {
  const [typed, tape] = [text.trim(), tapeNameOf(place.value.call ?? "")];
  if (!/^(.+:)?\d+\.\d+$/.test(typed)) return undefined;
  return tape === null || typed.includes(":") ? typed : `${tape}:${typed}`;
}

/** A text such as 1.5 may be an id or a number. It goes to that call, and lists the number's hits beside it. */
export async function search(text: string, step: 1 | -1) {
  const isNew = text !== place.peek().find;
  const id = isNew && idIn(text);
  const exists = id && (await ask("row", { call: id }).then(Boolean, () => false));
  const hits = { find: text || undefined, object: undefined, in: undefined };
  if (exists) go({ ...inTree(id), ...(!text.includes(":") && hits) });
  else if (isNew) go(hits);
  wantedStep.value = text && !exists ? step : 0;
}
