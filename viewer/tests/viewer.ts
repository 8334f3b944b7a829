// Starts `calltape view` for a test. Every test also fails on a script error, a breach of the content security policy,
// or a request to anywhere else.

import { type ChildProcess, spawn } from "node:child_process";
import { createInterface } from "node:readline";

import { test as base, expect, type Page } from "@playwright/test";

import { calltape, tapes } from "./record";

export { expect };

export async function firstLine(child: ChildProcess): Promise<string> {
  if (child.stdout) for await (const line of createInterface(child.stdout)) return line;
  throw new Error(`${child.spawnargs.join(" ")} ended without a word`);
}

interface Fixtures {
  /** Starts a process that ends with the test, in the folder of the tapes. */
  start: (words: string[], env?: Record<string, string>) => ChildProcess;
  /** Takes the arguments of `calltape view`, and returns its URL. */
  serve: (...words: string[]) => Promise<string>;
  view: (...words: string[]) => Promise<Viewer>;
}

export class Viewer {
  readonly tree;
  readonly selected;
  readonly values;
  readonly recordings;
  /** The one that the source marks. */
  readonly line;

  constructor(readonly page: Page) {
    this.tree = page.getByRole("tree", { name: "Calls", exact: true });
    this.selected = this.tree.getByRole("treeitem", { selected: true });
    this.values = page.getByLabel("Values");
    this.recordings = page.getByRole("listbox", { name: "Recordings" }).getByRole("option");
    this.line = page.locator(".source [aria-current] .text");
  }

  row(text: string | RegExp) {
    return this.tree.getByRole("treeitem").filter({ hasText: text });
  }

  /** By its figures, which are never a link. */
  async select(text: string | RegExp) {
    await this.row(text).first().locator(".gutter").click();
    await expect(this.selected).toContainText(text);
  }

  async press(key: string, thenSelected: string | RegExp) {
    await this.page.keyboard.press(key);
    await expect(this.selected).toContainText(thenSelected);
  }

  async search(text: string) {
    await this.page.getByRole("searchbox", { name: "Search", exact: true }).fill(text);
    await this.page.keyboard.press("Enter");
  }

  async open(view: string) {
    await this.page.getByRole("navigation").getByRole("link", { name: view }).click();
  }

  options(list: string) {
    return this.page.getByRole("listbox", { name: list }).getByRole("option");
  }

  button(name: string | RegExp) {
    return this.page.getByRole("button", { name });
  }
}

export const serverTest = base.extend<Omit<Fixtures, "view">>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  start: async ({}, use) => {
    const started: ChildProcess[] = [];
    await use((words, env) => {
      const child = spawn(calltape, words, {
        cwd: tapes,
        env: { ...process.env, ...env },
        stdio: ["pipe", "pipe", "ignore"],
      });
      started.push(child);
      return child;
    });
    for (const child of started) child.kill();
  },
  serve: ({ start }, use) =>
    use((...words) => {
      // Only the tests that name a class path pay for a decompiler's JVM.
      const withoutJava = words.includes("--classpath") ? undefined : { JAVA_HOME: "", PATH: tapes };
      return firstLine(start(["view", "--no-open", ...words], withoutJava));
    }),
});

export const test = serverTest.extend<Pick<Fixtures, "view">>({
  page: async ({ page }, use) => {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on(
      "console",
      (message) => /Content Security Policy|Trusted/.test(message.text()) && faults.push(message.text()),
    );
    page.on(
      "request",
      (request) => !/^(http:\/\/127\.0\.0\.1:|file:|data:)/.test(request.url()) && faults.push(request.url()),
    );
    await use(page);
    expect(faults).toEqual([]);
  },
  view: ({ page, serve }, use) =>
    use(async (...words) => {
      await page.goto(await serve(...words));
      return new Viewer(page);
    }),
});

/** Call it at the top of a file whose tests open a page. */
export function needsChromium() {
  const missing = "Chromium is missing: install it, or set CALLTAPE_CHROMIUM";
  if (!process.env.CALLTAPE_CHROMIUM && process.env.CI) throw new Error(missing);
  test.skip(!process.env.CALLTAPE_CHROMIUM, missing);
}
