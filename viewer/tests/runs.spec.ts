// The tapes of a test run, which act as one.

import { copyFileSync, cpSync, mkdirSync, readdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";

import type { ExceptionRow } from "../src/server/answers";
import { calltape, run, samples, suite, tapes, testing } from "./record";
import { expect, firstLine, needsChromium, test, Viewer } from "./viewer";

needsChromium();

const FAILING_LINE = "return Integer.parseInt(words[1]);";

test("exceptions are one ranked list, with the command's rows", async ({ view, page }) => {
  const { stdout } = await run(calltape, ["exceptions", suite, "--json"], { maxBuffer: 1 << 26 });
  const rows = stdout
    .split("\n")
    .flatMap((line) => (line.includes('"origin"') ? (JSON.parse(line) as ExceptionRow) : []));
  const viewer = await view(suite);
  await viewer.open("Exceptions");
  const cards = page.getByRole("article");
  await expect(cards).toHaveCount(500);
  await expect(cards.first()).toContainText(/escaped.*ArrayIndexOutOfBoundsException/);
  await viewer.button("Show more").click();
  await expect(cards.filter({ hasText: "corked" })).toHaveCount(600);
  await expect(page.getByText(`${rows.length} exceptions`)).toBeVisible();
  const origins = await cards.evaluateAll((all) => all.map((card) => card.querySelector("a")?.title));
  expect(origins).toEqual(rows.map(({ origin }) => `Show ${origin.id} in the tree`));
});

test("the summary has the totals of all tapes, and leads to a failure's line", async ({ view, page }) => {
  const viewer = await view(suite, "--source", samples);
  await viewer.open("Summary");
  await expect(page.getByRole("heading", { name: "2 tapes", exact: true })).toBeVisible();
  await expect(page.getByRole("link", { name: /^Tests/ })).toHaveText(/^Tests52 failed$/);
  await expect(page.getByRole("link", { name: /^SQL statements/ })).toHaveText(/^SQL statements31 failed/);
  await expect(page.getByRole("link", { name: /^Exceptions 6\d\d/ })).toContainText("2 escaped");
  await page.getByRole("region", { name: "Failed" }).getByRole("link", { name: "wordsAreOneSpaceApart" }).click();
  await expect(viewer.line).toHaveText('assertEquals("Pinot Noir", label);');
});

test("it opens at the line of the first failure, and a test's row has its source", async ({ view, page }) => {
  const viewer = await view(suite, "--source", samples);
  await expect(viewer.selected).toContainText('yearOf(label: "Rosso") threw');
  await expect(viewer.line).toHaveText(FAILING_LINE);
  await viewer.tree.getByRole("treeitem").first().locator(".gutter").click();
  await expect(viewer.line).toHaveText("assertEquals(0, yearOf(label));");
  await page.keyboard.press(",");
  await expect(viewer.line).toHaveText('String label = "Rosso";');

  const longest = viewer.recordings.filter({ hasText: "everyCorked" });
  await expect(longest.locator(".title")).toHaveText(/^everyCorkedBottle/);
  await expect(longest.locator(".detail")).toHaveText(/^CellarTest/);
  await longest.click();
  await expect(page.getByLabel("Source")).toContainText("class CellarTest");
});

test("the list is in the order of time, whatever the names of the files", async ({ view }, { outputDir }) => {
  mkdirSync(outputDir, { recursive: true });
  readdirSync(suite).forEach((file, index) => copyFileSync(join(suite, file), join(outputDir, `${9 - index}.tape`)));
  const viewer = await view(outputDir);
  await expect(viewer.recordings.filter({ hasText: /Corked|blends/ })).toContainText(["Corked", "blends"]);
});

test("at 900 px the keyboard finds a failure, and the next run takes its place", async ({ view, page }, {
  outputDir,
}) => {
  cpSync(suite, outputDir, { recursive: true });
  await page.setViewportSize({ width: 900, height: 800 });
  const viewer = await view(outputDir, "--source", samples);
  await expect(viewer.line).toHaveText(FAILING_LINE);
  await expect(viewer.line).toBeInViewport();
  await page.keyboard.press("r");
  await expect(page.getByRole("listbox", { name: "Recordings" })).toBeFocused();
  await page.keyboard.press("ArrowDown");
  await expect(viewer.line).toHaveText('assertEquals("Pinot Noir", label);');
  await page.keyboard.press("Enter");
  await expect(viewer.tree).toBeFocused();

  rmSync(outputDir, { recursive: true });
  await expect(page.getByText("There is no tape now")).toBeVisible();
  await run(calltape, testing(outputDir, "suite.late"), { cwd: tapes });
  await expect(page.getByText(/^A new run replaced 2 tapes/)).toBeVisible();
  await expect(viewer.line).toHaveText(FAILING_LINE);
  await expect(viewer.tree).toBeFocused();
  await expect(viewer.recordings.filter({ hasText: "CellarTest" })).toHaveCount(0);
  await viewer.open("Summary");
  await expect(page.getByRole("link", { name: /^Tests/ })).toHaveText(/^Tests32 failed$/);
});

test("without a tape it follows whichever run was the last", async ({ start, page }, { outputDir }) => {
  const env = { XDG_CACHE_HOME: join(outputDir, "cache") };
  const runTests = () =>
    run(calltape, testing(join(outputDir, "tapes"), "suite.late"), { cwd: tapes, env: { ...process.env, ...env } });
  await runTests();
  await page.goto(await firstLine(start(["view", "--no-open", "--source", samples], env)));
  const viewer = new Viewer(page);
  await expect(viewer.line).toHaveText(FAILING_LINE);
  const before = await page.title();
  await runTests();
  await expect(page.getByText(/^A new run replaced 1 tape/)).toBeVisible();
  await expect(page).not.toHaveTitle(before);
  await expect(viewer.recordings.filter({ hasText: "blendsHaveNoYear" })).toHaveCount(1);
  await expect(viewer.line).toHaveText(FAILING_LINE);
});

test("a JDBC call shows its statement and values under any lens", async ({ view }) => {
  const viewer = await view(suite);
  await viewer.open("SQL");
  await viewer.page.getByRole("link", { name: "Riesling" }).click();
  await viewer.button("Everything").click();
  await expect(viewer.selected).toContainText("executeUpdate() threw");
  await expect(viewer.page.getByRole("region", { name: "Statement" })).toContainText(
    /insert into rack values \(\?, \?\)\s*bound7bound"Riesling"/,
  );
});

test("tapes that come and go leave the place alone, and a later failure is still opened", async ({ view, page }, {
  outputDir,
}) => {
  const [passed = "", failed = ""] = readdirSync(suite).sort();
  const put = (from: string, name: string) => {
    copyFileSync(from, join(outputDir, "next"));
    renameSync(join(outputDir, "next"), join(outputDir, name));
  };
  mkdirSync(outputDir, { recursive: true });
  put(join(suite, passed), "a.tape");
  put(join(tapes, "cake.tape"), "b.tape");
  const viewer = await view(outputDir, "--source", samples);
  await expect(viewer.selected).toBeVisible();
  rmSync(join(outputDir, "a.tape"));
  await expect(page).toHaveTitle(/^b.tape/);
  put(join(suite, failed), "c.tape");
  await expect(viewer.line).toHaveText(FAILING_LINE);

  rmSync(join(outputDir, "c.tape"));
  await view(outputDir, "--source", samples);
  await viewer.select("tryToAdd(");
  await page.keyboard.press("f");
  put(join(tapes, "scone.tape"), "d.tape");
  await expect(page).toHaveURL(/root=b:1/);
  await expect(viewer.tree.getByRole("treeitem").first()).toContainText("tryToAdd(");
});
