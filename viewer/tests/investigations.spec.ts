// Whole questions, answered as a person would.

import { expect, needsChromium, test } from "./viewer";

needsChromium();

test("the first readValue is heavier because it builds the deserializer", async ({ view }) => {
  const viewer = await view("jackson.tape");
  await expect(viewer.recordings).toHaveText([/ObjectMapper.readValue.*calls/, /ObjectMapper.readValue.*calls/]);
  const [first = 0, second = 0] = (await viewer.recordings.allInnerTexts()).map((text) =>
    Number(/([\d,]+) calls/.exec(text)?.[1]?.replace(",", "")),
  );
  expect(first).toBeGreaterThan(10 * second);

  await expect(viewer.selected).toContainText(".readValue(");
  await viewer.button("Heaviest path").click();
  await viewer.button("Ancestors").click();
  const ancestors = viewer.page.getByRole("list", { name: "Ancestors" });
  await expect(ancestors).toContainText("._createAndCacheValueDeserializer(");
  await ancestors.getByRole("link", { name: "._findRootDeserializer(" }).click();
  await expect(viewer.selected).toContainText(/_findRootDeserializer.* → BeanDeserializer@/);
  const calls = Number((await viewer.selected.locator(".calls").innerText()).replace(",", ""));
  expect(calls).toBeGreaterThan(0.8 * (first - second));

  await viewer.recordings.nth(1).click();
  await viewer.search("_findRootDeserializer");
  await expect(viewer.options("Hits")).toHaveCount(2);
  await viewer.options("Hits").nth(1).click();
  await expect(viewer.values).toContainText(/\D\d calls? under it/);
});

test("ShopApp is walked from its proxy to its SQL", async ({ view }) => {
  const viewer = await view("shop.tape");
  await expect(viewer.selected).toContainText(/proxy \S*Stock.*add\(.*"teapot"/);
  await viewer.button("My code").click();
  await expect(viewer.row(/doBegin|\.add\(|\.persist\(|insert into item|\.commit\(/)).toContainText([
    /proxy \S*Stock/,
    ".doBegin(",
    '.add(name: "teapot")',
    ".persist(",
    /insert into item .*"teapot"/,
    ".commit(",
  ]);

  await viewer.open("SQL");
  const transaction = viewer.page.getByRole("article").filter({ hasText: "insert into item" });
  await expect(transaction).toContainText("committed");
  await transaction.getByRole("link", { name: "teapot" }).click();
  await expect(viewer.selected).toContainText(/executeUpdate insert into item .* → 1/);

  await viewer.button("Everything").click();
  await expect(viewer.selected).toContainText(".executeUpdate() → 1");
  await viewer.button("Ancestors").click();
  await expect(viewer.page.getByRole("list", { name: "Ancestors" })).toContainText(
    /doCommit.*TransactionInterceptor.*proxy \S*Stock/,
  );
});

test("an object is followed from its construction to another thread", async ({ view }) => {
  const viewer = await view("cake.tape");
  await viewer.select('add(item: "cake")');
  await viewer.selected.getByText("Till.Cart@").click();
  const uses = viewer.options("Uses");
  await expect(uses.filter({ hasText: "constructed" })).toHaveCount(1);
  await expect(uses.filter({ hasText: ".total = " })).toContainText([".total = 3", ".total = 7"]);

  await uses.filter({ hasText: ".total = 3" }).click();
  await expect(viewer.selected).toContainText('add(item: "tea")');
  await viewer.press("n", 'add(item: "cake")');
  await uses.filter({ hasText: "Till.receipt(" }).click();
  await expect(viewer.selected).toContainText('→ "total 7"');
  await expect(viewer.values).toContainText("thread printer");
  await expect(viewer.row("lambda$main").locator(".crossing")).toContainText("printer");
});

test("a diff shows where two runs part, in both trees", async ({ view }) => {
  const viewer = await view("cake.tape", "scone.tape");
  await viewer.open("Diff");
  const price = viewer.options("Differences").filter({ hasText: "Till.priceOf result differs" });
  await expect(price.locator("mark")).toHaveText(["4", "5"]);
  await price.click();
  const selectedIn = (name: string) =>
    viewer.page.getByRole("tree", { name }).getByRole("treeitem", { selected: true });
  await expect(selectedIn("Calls of A")).toContainText('priceOf(item: "cake") → 4');
  await expect(selectedIn("Calls of B")).toContainText('priceOf(item: "scone") → 5');

  await viewer.page.getByLabel("Side B").fill("cake:");
  await viewer.page.keyboard.press("Enter");
  await expect(viewer.page.getByText(/^No difference in \d+ calls$/)).toBeVisible();
  await viewer.page.goBack();
  await expect(selectedIn("Calls of B")).toContainText('priceOf(item: "scone") → 5');
  await viewer.page.getByRole("link", { name: "Show in the tree" }).last().click();
  await expect(viewer.selected).toContainText('priceOf(item: "scone")');
});

test("an exception leads to its origin and to its catcher", async ({ view }) => {
  const viewer = await view("cake.tape");
  await expect(viewer.selected).toContainText("Till.main(");
  await viewer.press("e", /priceOf\(item: "unicorn"\) threw IllegalArgumentException/);
  await expect(viewer.values).toContainText(/thrown at\s*sample.Till.priceOf\(Till.java:\d+\)/);
  await viewer.button("Go to catcher").click();
  await expect(viewer.selected).toContainText("tryToAdd(");

  await viewer.select("caught IllegalArgumentException");
  await viewer.selected.getByText("IllegalArgumentException@").click();
  await expect(viewer.selected).toContainText("priceOf(");

  await viewer.open("Exceptions");
  const card = viewer.page.getByRole("article");
  await expect(card).toContainText(/caught.*not in stock.*left 2 calls/);
  await card.getByRole("link", { name: "tryToAdd" }).click();
  await expect(viewer.selected).toContainText("tryToAdd(");
});
