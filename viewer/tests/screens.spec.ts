// The first screen of a failed test, and the outline of a library.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

import { failing, project } from "./record";
import { expect, test } from "./viewer";

const sources = join(project, "integration-tests/bugs/src/screens");

/** Each test's name, and the row that its comment states. */
const stated = readdirSync(sources, { recursive: true, encoding: "utf8" })
  .filter((file) => /Test\.(java|kt)$/.test(file))
  .flatMap((file) => [...readFileSync(join(sources, file), "utf8").matchAll(/Shows: (.*)\s+@Test\s+\w+ (\w+)/g)])
  .map(([, row = "", name = ""]) => ({ name, row }));

/** The page has a statement after its method's name, where the terminal has `SQL`. */
const patternOf = (row: string) =>
  new RegExp(
    row
      .replace(/^SQL /, "")
      .replace(/[$()+.?[\\\]^{|}]/g, "\\$&")
      .replaceAll("*", ".*"),
  );

test("each failed test opens with its stated row in sight", async ({ view, page }) => {
  expect(stated.length).toBeGreaterThanOrEqual(10);
  const viewer = await view(failing);
  for (const { name, row } of stated) {
    await page.getByLabel("Filter by name, path or thread").fill(name);
    await viewer.recordings.filter({ hasText: name }).click();
    await expect(page.getByRole("region", { name: "Failure", exact: true })).toContainText(name);
    await expect(viewer.row(patternOf(row)).first(), name).toBeInViewport();
  }
});

test("a page opens at the first failure, with the values that were compared", async ({ view, page }) => {
  await view(failing);
  await expect(page.getByRole("button", { name: "Failure", exact: true })).toHaveAttribute("aria-pressed", "true");
  await page.getByLabel("Filter by name, path or thread").fill("aSaleLeavesTheListPrice");
  await page.getByRole("option", { name: /aSale/ }).click();
  await expect(page.getByRole("region", { name: "Failure", exact: true })).toContainText(
    /expected\s*893\s*actual\s*446/,
  );
  await expect(page.getByRole("list", { name: "Trail" })).toContainText("Tier.halve");
});

test("the outline skips accessors, and keeps what is distinct", async ({ view, page }) => {
  const viewer = await view("jackson.tape");
  await page.getByRole("button", { name: "Outline" }).click();
  await expect(viewer.row("_createDeserializer(")).toBeVisible();
  await expect(viewer.row("⋯").first()).toBeVisible();
  await expect(viewer.row("getRawClass")).toHaveCount(0);
});
