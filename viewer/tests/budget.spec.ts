// What a budget has only counted, and the calls that got their rows late.

import { expect, needsChromium, test } from "./viewer";

needsChromium();

test("counts stand between the recorded calls, and their caller lists them", async ({ view }) => {
  const viewer = await view("budget.tape");
  await expect(viewer.tree.getByRole("treeitem")).toContainText([
    "Loom.main(",
    "Loom.weave(row: 1) → 0",
    "Loom.weave(row: 2) → 0",
    "… 1,497 more calls of Loom.weave",
    "… 1,498 more writes to Loom.rows",
    "Loom.weave(past the budget: arguments missing) → 3",
  ]);
  await viewer.select("Loom.main(");
  await expect(viewer.values).toContainText("Only counted: 1,497 calls of Loom.weave");
  await expect(viewer.values).toContainText("Only counted: 1,498 writes to Loom.rows");
});

test("a late call has a result and a least duration, but no inputs", async ({ view, page }) => {
  const viewer = await view("budget.tape");
  await viewer.select("past the budget");
  await expect(viewer.selected).toContainText("≥");
  await expect(viewer.values).toContainText("its receiver and arguments are missing");
  await expect(viewer.values).toContainText(/Returned.*3/);
  await expect(viewer.values).not.toContainText("Inputs");
  await page.keyboard.press("ArrowRight");
  await expect(viewer.row('Loom.finish(edge: "hem") → 3')).toBeVisible();
  await viewer.select("Loom.finish(");
  await expect(viewer.selected).not.toContainText("≥");
});
