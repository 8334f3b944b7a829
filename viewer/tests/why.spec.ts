// Where a value came from.

import { enter, expectAt, LEDGER_WITH_SOURCE, lineOf, notesOf, stepTo } from "./ledger";
import { expect, needsChromium, test, type Viewer } from "./viewer";

needsChromium();

const stepsOf = ({ page }: Viewer) => page.getByRole("list", { name: "Trail" }).getByRole("listitem");

test("a store's trail leads to each call and line, survives a reload, and closes with Back", async ({ view, page }) => {
  const viewer = await view(...LEDGER_WITH_SOURCE);
  await enter(viewer, "charge(", "return total");
  await notesOf(viewer, "int fee =").last().click();
  await expect(stepsOf(viewer).first()).toContainText("fee = 7");
  await expect(page.locator(".crumbs")).toBeVisible();
  await page.reload();
  await stepsOf(viewer).getByRole("link", { name: "third = 7" }).click();
  await expect(viewer.selected).toContainText("feeFor(");
  await expectAt(viewer, "int third");
  await page.goBack();
  await expect(viewer.selected).toContainText("charge(");
  await page.goBack();
  await expect(stepsOf(viewer)).toHaveCount(0);
});

test("an argument and the result can be asked about, and an input followed", async ({ view }) => {
  const viewer = await view(...LEDGER_WITH_SOURCE);
  await enter(viewer, "charge(", "return total");
  await viewer.values.getByText("21", { exact: true }).click();
  await expect(stepsOf(viewer).last()).toContainText(`Ledger.main:${lineOf("int base")}`);
  await viewer.values.getByRole("link", { name: "result" }).press("Enter");
  await expect(stepsOf(viewer).first()).toContainText("returned 56");
  await stepsOf(viewer).getByRole("link", { name: "= 14" }).click();
  await expect(stepsOf(viewer).first()).toContainText(`Ledger.twice:${lineOf("return number * 2")}`);
  await expect(stepsOf(viewer).first()).toContainText("returned 14");
});

test("a row of a trail leads to its own iteration", async ({ view, page }) => {
  const viewer = await view(...LEDGER_WITH_SOURCE);
  await viewer.select("grid(");
  await page.keyboard.press("ArrowRight");
  await enter(viewer, "twice(number: 21)", "return number * 2");
  await viewer.values.getByRole("link", { name: "number" }).click();
  await stepsOf(viewer).getByRole("link", { name: "computed 21" }).click();
  await expectAt(viewer, "int cell =");
  await expect(notesOf(viewer, "int cell =").last()).toHaveText("cell = 42");
});

test("a guess is marked, and the keys ask, follow and close", async ({ view, page }) => {
  const viewer = await view(...LEDGER_WITH_SOURCE);
  await enter(viewer, "pick(", "return slots[index]");
  await page.keyboard.press("y");
  await expect(stepsOf(viewer).filter({ hasText: "a guess" })).toContainText([
    `Ledger.pick:${lineOf("slots[index] = 5")}`,
  ]);
  for (let row = 0; row < 3; row++) await page.keyboard.press("ArrowDown");
  await stepTo(viewer, "Enter", "slots[index] = 5");
  await page.keyboard.press("Escape");
  await expect(stepsOf(viewer)).toHaveCount(0);
  await expect(viewer.tree).toBeFocused();
});

test("the summary has the trail behind the first failure", async ({ view, page }) => {
  const viewer = await view("audit.tape");
  await viewer.open("Summary");
  await page.getByLabel("Behind the failure of").getByRole("link", { name: "name was null" }).click();
  await expect(viewer.selected).toContainText("greet(");
  await expectAt(viewer, "name.length()");
  await expect(stepsOf(viewer).first()).toContainText("name was null");
});
