import type { RootContent } from "hast";
import groovy from "highlight.js/lib/languages/groovy";
import java from "highlight.js/lib/languages/java";
import kotlin from "highlight.js/lib/languages/kotlin";
import scala from "highlight.js/lib/languages/scala";
import sql from "highlight.js/lib/languages/sql";
import { createLowlight } from "lowlight";
import type { ComponentChildren } from "preact";

const lowlight = createLowlight({ groovy, java, kotlin, scala, sql });

/** Each line as elements. `language` may be a file's extension. */
export function highlightedLines(language: string, text: string): ComponentChildren[][] {
  const lines: ComponentChildren[][] = [[]];
  const add = (node: RootContent, style?: string) => {
    if (node.type === "element") {
      const [name] = node.properties.className as string[];
      for (const child of node.children) add(child, name);
    } else if (node.type === "text") {
      node.value.split(/\r?\n/).forEach((part, index) => {
        if (index > 0) lines.push([]);
        lines.at(-1)?.push(style ? <span class={style}>{part}</span> : part);
      });
    }
  };
  for (const node of lowlight.highlight(lowlight.registered(language) ? language : "java", text).children) add(node);
  return lines;
}
