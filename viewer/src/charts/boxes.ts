/** A hue that is the same for all methods of a class. Own code has blue to itself. */
export function hueOf(name: string): number {
  let hash = 0;
  for (const character of name.slice(0, name.lastIndexOf("."))) hash = (hash * 31 + character.charCodeAt(0)) % 9973;
  return 150 + (hash % 65);
}

/** About how many characters fit across a picture. */
const CHARACTERS = 180;

/** A box that is too narrow for `Class.method` has the method. `width` is a share of the picture's. */
export function captionOf(name: string, width: number): string {
  const room = width * CHARACTERS;
  return room < 4 ? "" : room < name.length ? name.slice(name.lastIndexOf(".") + 1) : name;
}
