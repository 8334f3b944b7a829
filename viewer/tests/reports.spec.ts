import { readFileSync } from "node:fs";
import { join } from "node:path";

import type { Route } from "@playwright/test";

import { tapes } from "./record";
import { expect, needsChromium, test } from "./viewer";

needsChromium();

test("the summary and the statistics lead into the tree", async ({ view, page }) => {
  const viewer = await view("cake.tape");
  await viewer.open("Summary");
  await expect(page.getByRole("heading", { name: "sample.Till" })).toBeVisible();
  await expect(page.getByRole("link", { name: /^Threads/ })).toContainText(/2.*printer/);
  await page.getByRole("link", { name: /^Till.priceOf\(item: "unicorn"\)/ }).click();
  await expect(viewer.selected).toContainText("unicorn");

  await viewer.open("Methods");
  await page.getByLabel("Filter by name", { exact: true }).fill("priceof");
  await expect(viewer.options("Statistics")).toHaveCount(1);
  await expect(viewer.options("Statistics").locator(".figure").first()).toHaveText("3");
  await page.getByLabel("Filter by name", { exact: true }).fill("receipt");
  await viewer.options("Statistics").filter({ hasText: "receipt" }).click();
  await expect(viewer.selected).toContainText("Till.receipt(");
});

test("a flame is as wide as its calls, zooms, and leads into the tree", async ({ view, page }) => {
  const viewer = await view("jackson.tape");
  await viewer.open("Flame graph");
  const graph = page.getByRole("application", { name: "Flame graph" });
  const flame = graph.getByText("ObjectMapper._findRootDeserializer");
  const share = async () =>
    ((await flame.boundingBox())?.width ?? 0) /
    ((await graph.getByText("all", { exact: true }).boundingBox())?.width ?? 1);
  await flame.hover();
  const stated = Number(/(\d+)%/.exec(await page.locator("main footer").innerText())?.[1]);
  expect(100 * (await share())).toBeCloseTo(stated, -0.3);
  expect(stated).toBeLessThan(98);
  await flame.click();
  await expect.poll(share).toBe(1);
  await page.mouse.move(0, 0);
  await graph.press("ArrowDown");
  await expect(page.locator("main footer")).toContainText("findRootValueDeserializer");
  await graph.press("Enter");
  await expect(viewer.selected).toContainText(".findRootValueDeserializer(");
});

test("the timeline has a lane for each thread, zooms, and leads into the tree", async ({ view, page }) => {
  const viewer = await view("cake.tape");
  await viewer.open("Timeline");
  const timeline = page.getByRole("application", { name: "Timeline" });
  await expect(timeline.getByRole("heading")).toHaveText(["main", "printer"]);
  await timeline.press("+");
  await expect(page).toHaveURL(/from=\d+&to=\d+/);
  await viewer.button("Reset zoom").click();
  await timeline.getByRole("region", { name: "printer" }).getByRole("link").first().press("Enter");
  await expect(viewer.selected).toContainText("lambda$main");
});

test("each of thirty threads has its callees, and a zoom stays with its tree", async ({ view, page }) => {
  const viewer = await view("choir.tape", "cake.tape");
  await viewer.recordings.filter({ hasText: "Choir.perform" }).click();
  await viewer.open("Timeline");
  const timeline = page.getByRole("application", { name: "Timeline" });
  await expect(timeline.locator('[aria-label^="Choir.hold"]')).toHaveCount(30);
  await timeline.press("+");
  await expect(viewer.button("Reset zoom")).toBeEnabled();
  await viewer.recordings.filter({ hasText: "Till.main" }).click();
  await viewer.open("Timeline");
  await expect(timeline.getByRole("heading")).toHaveText(["main", "printer"]);
  await expect(viewer.button("Reset zoom")).toBeDisabled();
});

test("the flame graph says that it sums threads, and has wall time too", async ({ view, page }) => {
  const sungMs = Number(readFileSync(join(tapes, "choir.txt"), "utf8"));
  const viewer = await view("choir.tape");
  await viewer.open("Flame graph");
  const totalMs = async (kind: string) => {
    const [figure, unit] = (await page.locator("main footer").getByText(kind).innerText()).split(" ");
    return Number(figure) * (unit === "s" ? 1000 : 1);
  };
  await viewer.button("Time on all threads").click();
  expect(await totalMs("summed over threads")).toBeGreaterThanOrEqual(30 * 500);
  await page.keyboard.press("w");
  expect(await totalMs("of wall time")).toBeGreaterThanOrEqual(490);
  expect(await totalMs("of wall time")).toBeLessThanOrEqual(sungMs + 50);
});

test("a flame graph that takes long is drawn as far as it has been read", async ({ view, page, request }) => {
  const viewer = await view("jackson.tape");
  await expect(viewer.selected).toBeVisible();
  // The whole graph is held back, and that of the second tree stands in for a part.
  const part = await request.get(page.url().replace(/#.*/, "api/flames?under=2.1"));
  const { rows } = (await part.json()) as { rows: unknown[] };
  await page.route("**/api/draft?*", (route) => route.fulfill({ json: rows }));
  const whole = new Promise<Route>((resolve) => void page.route("**/api/flames?*", resolve));
  await viewer.open("Flame graph");
  await expect(page.getByRole("application", { name: "Flame graph" })).toContainText("readValue");
  await expect(page.getByText("Still reading").getByRole("progressbar")).toBeVisible();
  await (await whole).continue();
  await expect(page.getByText("Still reading")).toHaveCount(0);
  await expect(page.getByRole("application", { name: "Flame graph" })).toContainText("_createDeserializer");
});

test("each answer says what it could not see, and one that saw all says nothing", async ({ view, page }) => {
  const gaps = page.getByRole("list", { name: "What this answer could not see" });
  const viewer = await view("shallow.tape");
  for (const [name, content] of [
    ["SQL", "No SQL was recorded"],
    ["Methods", "Till.main"],
    ["Flame graph", "Till.main"],
  ] as const) {
    await viewer.open(name);
    await expect(page.locator("main")).toContainText(content);
    await expect(gaps).toContainText("max-depth");
  }
  await viewer.open("Summary");
  await expect(page.getByRole("region", { name: "Not captured" })).toContainText("max-depth");
  await viewer.search("no such text");
  await expect(gaps).toContainText("max-depth");

  await (await view("cake.tape")).open("SQL");
  await expect(page.getByText("No SQL ran")).toBeVisible();
  await expect(gaps).toHaveCount(0);
});
