/** A warm hue that is the same for all methods of a class. Own code has the cool colour to itself. */
export function hueOf(name: string): number {
  let hash = 0;
  for (const character of name.slice(0, name.lastIndexOf("."))) hash = (hash * 31 + character.charCodeAt(0)) % 9973;
  return 45 + (hash % 60);
}
