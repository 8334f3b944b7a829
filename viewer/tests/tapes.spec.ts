// Tapes that grow, are replaced, lack something, or belong together.

import { once } from "node:events";
import { copyFileSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { calltape, recording, run, tapes } from "./record";
import { expect, firstLine, needsChromium, test } from "./viewer";

needsChromium();

test.beforeEach(() => void mkdirSync(test.info().outputDir, { recursive: true }));

test("a tape that is being written grows on the screen", async ({ start, view, page }, { outputDir }) => {
  const tape = join(outputDir, "live.tape");
  const echo = start(recording(tape, [], "sample.Echo"));
  await firstLine(echo);
  const viewer = await view(tape);
  await expect(viewer.row("Echo.main(")).toContainText("(unfinished)");
  const isOpen = page.getByText(/^(Live|Not closed)$/);
  await expect(isOpen).toBeVisible();
  await viewer.select('hear(line: "ready")');

  echo.stdin?.write("one\n");
  await expect(viewer.row("hear(")).toContainText(['"ready"', '"one"']);
  await expect(viewer.recordings).toContainText(["3 calls"]);
  echo.stdin?.end("two\n");
  await once(echo, "exit");
  await expect(viewer.row("hear(")).toContainText(['"ready"', '"one"', '"two"']);
  await expect(viewer.row("(unfinished)")).toHaveCount(0);
  await expect(viewer.selected).toContainText('"ready"');
  await expect(isOpen).toHaveCount(0);
});

test("a later run replaces the tree, and a new tape joins its directory", async ({ view }, { outputDir }) => {
  const put = (from: string, name: string) => {
    copyFileSync(join(tapes, from), join(outputDir, "next"));
    renameSync(join(outputDir, "next"), join(outputDir, name));
  };
  put("cake.tape", "a.tape");
  const viewer = await view(outputDir);
  await expect(viewer.row('add(item: "cake")')).toBeVisible();
  put("scone.tape", "a.tape");
  await expect(viewer.row('add(item: "scone")')).toBeVisible();
  await expect(viewer.page.getByText(/^A new run replaced 1 tape/)).toBeVisible();
  put("jackson.tape", "b.tape");
  await viewer.recordings.filter({ hasText: "b:2.1" }).click();
  await expect(viewer.selected).toContainText(".readValue(");
});

test("damage is told, and what is intact is shown", async ({ view, page }, { outputDir }) => {
  const bytes = readFileSync(join(tapes, "siblings.tape"));
  bytes.fill(0xff, bytes.length >> 1, (bytes.length >> 1) + 64);
  writeFileSync(join(outputDir, "damaged.tape"), bytes);
  const viewer = await view(join(outputDir, "damaged.tape"));
  await expect(viewer.row("tick(number: 1)")).toBeVisible();
  await viewer.search("1.1000001");
  await expect(viewer.selected).toContainText("tick(number: 1000000)");
  await page.getByRole("link", { name: /\d problems?/ }).click();
  await expect(page.getByRole("region", { name: "Not captured" })).toContainText(/bytes \d+ to \d+ are damaged/);
});

test("a tape without recordings or times says why, and so does a wrong id", async ({ view, page }) => {
  await view("empty.tape");
  await expect(page.getByRole("main")).toContainText(/Nothing was recorded.*mian matched nothing/);

  const viewer = await view("untimed.tape");
  await expect(viewer.selected.locator(".time")).toBeAttached();
  await expect(viewer.selected.locator(".time")).toBeHidden();
  await viewer.open("Timeline");
  await expect(page.getByText("This tape has no times")).toBeVisible();
  await page.goto(page.url().replace(/#.*/, "#call=1.999"));
  await expect(page.getByRole("alert")).toContainText(/There is no call 1.999; recording 1 has \d+ calls/);
});

test("the page says when its server has gone", async ({ start, page }) => {
  const server = start(["view", "--no-open", "cake.tape"]);
  await page.goto(await firstLine(server));
  await expect(page.getByRole("tree")).toBeVisible();
  server.kill();
  await expect(page.locator(".banner")).toContainText("calltape view does not answer");
});

test("what was asked during a break in the connection comes when that is over", async ({ view, page }) => {
  const viewer = await view("cake.tape");
  await expect(viewer.selected).toBeVisible();
  await page.route("**/api/**", (route) => route.abort());
  await page.keyboard.press("m");
  await viewer.search("priceOf");
  await expect(page.locator(".banner")).toBeVisible();
  await page.unrouteAll();
  await expect(viewer.selected).toContainText('priceOf(item: "tea")');
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("the newest recordings stay still under the pointer, and at the top", async ({ start, view, page }, {
  outputDir,
}) => {
  const tape = join(outputDir, "live.tape");
  const echo = start(recording(tape, ["--methods", "**.Echo.hear"], "sample.Echo"));
  await firstLine(echo);
  const viewer = await view(tape);
  await page.getByLabel("Order").selectOption("Newest");
  await expect(viewer.selected).toContainText('"ready"');
  echo.stdin?.write("line\n".repeat(99));
  await expect(viewer.recordings.first()).toContainText("100.1");
  await expect(viewer.recordings.first()).toBeInViewport();

  const held = page.waitForResponse(/recordings.*held/);
  await viewer.recordings.nth(3).hover();
  await held;
  echo.stdin?.write("news\n");
  await viewer.search("news");
  await expect(viewer.selected).toContainText('"news"');
  await expect(viewer.recordings.nth(3)).toContainText("97.1");
  await page.mouse.move(700, 400);
  await expect(viewer.recordings.first()).toContainText("101.1");
});

test("a request leads to the tape that served it, where a GC pause held it up", async ({ start, view, page }, {
  outputDir,
}) => {
  const server = start(
    recording(join(outputDir, "server.tape"), ["--methods", "Depot.deliver", "--jfr"], "sample.Depot"),
  );
  await run(calltape, recording(join(outputDir, "client.tape"), [], "sample.Depot", await firstLine(server)));
  server.stdin?.end();
  await once(server, "exit");

  const viewer = await view(outputDir);
  await viewer.select("Depot.order(");
  await page.keyboard.press("ArrowRight");
  await viewer.tree.getByText("sent a request that server:1 served").click();
  await expect(viewer.selected).toContainText("Depot.deliver(");
  await expect(viewer.values).toContainText(/Held up.*GC pause/);
  await viewer.open("Timeline");
  await expect(page.getByRole("heading", { name: "GCPhasePause", exact: true })).toBeVisible();
  await page.goBack();
  await page.getByRole("link", { name: "Requested by client:1.2" }).click();
  await expect(viewer.selected).toContainText("Depot.order(");
});
