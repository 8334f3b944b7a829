import { signal } from "@preact/signals";

function windowIs(query: string) {
  const media = matchMedia(query);
  const is = signal(media.matches);
  media.addEventListener("change", () => (is.value = media.matches));
  return is;
}

/** The side panel then takes the room of the list. */
export const hasRoomForOneSide = windowIs("(width < 1400px)");

/** The selected call then spans the window, and an open trail takes the room of either side. */
export const isNarrow = windowIs("(width < 1100px)");
