// How `calltape view` hands its URL to a browser. A script stands in for xdg-open.

import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";

import { expect, firstLine, needsChromium, test, Viewer } from "./viewer";

needsChromium();
test.skip(process.platform !== "linux", "other systems have no xdg-open");

function environmentIn(home: string) {
  mkdirSync(home, { recursive: true });
  writeFileSync(join(home, "xdg-open"), `#!/bin/sh\nprintf %s "$*" > '${join(home, "opened")}'\n`, { mode: 0o755 });
  writeFileSync(join(home, "opened"), "");
  return { PATH: home, HOME: home };
}

async function openersArguments(home: string) {
  const read = () => readFileSync(join(home, "opened"), "utf8");
  await expect.poll(read).not.toBe("");
  return read();
}

test("the browser gets a private file in the home, and no token", async ({ start, page }, { outputDir }) => {
  const url = await firstLine(start(["view", "cake.tape"], environmentIn(outputDir)));
  const file = await openersArguments(outputDir);
  expect(file).not.toContain(new URL(url).pathname.replaceAll("/", ""));
  expect([dirname(file), statSync(file).mode & 0o077]).toEqual([outputDir, 0]);
  expect((await fetch(url)).status).toBe(200);

  await page.goto(pathToFileURL(file).href, { waitUntil: "commit" });
  await expect(new Viewer(page).tree).toBeVisible();
  expect(page.url().startsWith(url)).toBe(true);
  await expect.poll(() => existsSync(file)).toBe(false);
});

test("the file of a viewer that was killed is removed by the next", async ({ start }, { outputDir }) => {
  const open = async () => ({
    viewer: start(["view", "cake.tape"], environmentIn(outputDir)),
    file: await openersArguments(outputDir),
  });
  const [killed, running] = [await open(), await open()];
  killed.viewer.kill("SIGKILL");
  await once(killed.viewer, "exit");
  await open();
  expect([existsSync(killed.file), existsSync(running.file)]).toEqual([false, true]);
});
