// The requests that a server has served.

import { samples } from "./record";
import { expect, needsChromium, test } from "./viewer";

needsChromium();

test("the list has each request's path and status, and filters by both", async ({ view, page }) => {
  const viewer = await view("counter.tape", "--source", samples);
  await expect(viewer.recordings).toHaveText([/main/, /GET \/items\/tea.*200/, /items\/pen.*404/, /items\/ink.*500/]);
  const filter = page.getByLabel("Filter by name, path or thread");
  await filter.fill("get /items/p");
  await expect(viewer.recordings).toHaveText([/items\/pen/]);
  await filter.fill("");
  await viewer.button("Failed").click();
  await expect(viewer.recordings).toHaveText([/items\/ink/]);
});

test("a request with a status of 500 opens at the line that threw", async ({ view, page }) => {
  const viewer = await view("counter.tape", "--source", samples);
  await viewer.recordings.filter({ hasText: "/items/ink" }).click();
  await expect(page.getByRole("region", { name: "Failure", exact: true })).toContainText("no ink is left");
  await expect(viewer.line).toContainText('throw new IllegalStateException("no ink is left");');
  await viewer.open("Summary");
  await expect(page.getByText("1 × 200, 1 × 404, 1 × 500")).toBeVisible();
  await expect(page.getByRole("region", { name: "Failed requests" })).toContainText("GET /items/ink");
});
