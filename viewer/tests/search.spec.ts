import { expect, needsChromium, test } from "./viewer";

needsChromium();

test("a number that is an id too offers both", async ({ view, page }) => {
  const viewer = await view("relay.tape");
  await expect(viewer.selected).toBeVisible();
  await viewer.search("1.5");
  await expect(viewer.selected).toContainText('note(words: "wrapped")');
  await viewer.press("Enter", "weigh(ounces: 1.5)");
  await page.getByRole("link", { name: /^Call 1\.5/ }).click();
  await expect(viewer.selected).toContainText('note(words: "wrapped")');
});

test("the scope follows the tree on show", async ({ view, page }) => {
  const viewer = await view("relay.tape");
  await viewer.select("Relay.sift()");
  await page.keyboard.press("f");
  await viewer.search("Relay.note");
  await expect(viewer.selected).toContainText("reading");
  await page.goBack();
  await expect(viewer.options("Hits")).toHaveCount(9);
  await viewer.button(/^Under 1/).click();
  await expect(viewer.options("Hits")).toHaveCount(3);
  await viewer.button(/^under 1/).click();
  await expect(viewer.options("Hits")).toHaveCount(9);

  const other = await view("jackson.tape");
  await other.search("_findRootDeserializer");
  await other.button("This tree").click();
  await expect(other.options("Hits").locator(".id")).toHaveText([/^1\./]);
  await other.recordings.nth(1).click();
  await expect(other.options("Hits").locator(".id")).toHaveText([/^2\./]);
});

test("stepping goes round at either end, but not to a last hit that is none", async ({ view, page }) => {
  const viewer = await view("cake.tape");
  await expect(viewer.selected).toBeVisible();
  await viewer.search("Cart.add");
  await expect(viewer.selected).toContainText('add(item: "tea")');
  await viewer.press("Shift+Enter", 'add(item: "unicorn")');
  await viewer.press("Enter", 'add(item: "tea")');
  await expect(page.getByText("Went round to the first hit")).toBeVisible();

  const deep = await view("siblings.tape");
  await deep.search("descend");
  await expect(page.getByText("1 of 2,000 hits")).toBeVisible();
  await page.keyboard.press("Shift+Enter");
  await expect(page.getByText("This is the first hit")).toBeVisible();
  await expect(page.getByText("1 of 2,000 hits")).toBeVisible();
});

test("Esc gives the keyboard back to the tree, from the field and from the hits", async ({ view, page }) => {
  const viewer = await view("cake.tape");
  await viewer.search("priceOf");
  await page.keyboard.press("Escape");
  await expect(viewer.tree).toBeFocused();
  await viewer.options("Hits").nth(1).click();
  await expect(viewer.values).toContainText('"cake"');
  await page.keyboard.press("Escape");
  await expect(viewer.options("Hits")).toHaveCount(0);
  await expect(viewer.tree).toBeFocused();
});
