import { expect, needsChromium, test, Viewer } from "./viewer";

needsChromium();

test("the keyboard walks, opens, focuses and copies", async ({ view, page }) => {
  const viewer = await view("cake.tape");
  await expect(viewer.tree).toBeFocused();
  await viewer.press("ArrowDown", "new Till.Cart()");
  await viewer.press("j", 'add(item: "tea")');
  await page.keyboard.press("ArrowRight");
  await expect(viewer.row(".total = 3")).toBeVisible();
  await viewer.press("ArrowRight", 'priceOf(item: "tea") → 3');
  await page.keyboard.press("c");
  const copied = () => page.evaluate(() => navigator.clipboard.readText());
  await expect.poll(copied).toBe('Till.priceOf(item: "tea") → 3');
  await viewer.press("ArrowLeft", 'add(item: "tea")');
  await page.keyboard.press("C");
  await expect
    .poll(copied)
    .toMatch(/^Till.Cart@\w+.add\(item: "tea"\)\n {2}Till.priceOf.*\n {2}Till.Cart@\w+.total = 3 at Till.java:\d+\n$/);

  await page.keyboard.press("f");
  await expect(viewer.tree.getByRole("treeitem")).toHaveCount(3);
  await expect(viewer.tree).toBeFocused();
  await page.keyboard.press("F");
  await expect(viewer.row("Till.main(")).toBeVisible();
  await page.keyboard.press("?");
  await expect(page.getByRole("dialog")).toContainText("Open the heaviest path");
});

test("a value opens to its fields and items", async ({ view }) => {
  const viewer = await view("cake.tape");
  await viewer.select("tryToAdd(");
  const line = (name: string) =>
    viewer.values.locator(".line").filter({ has: viewer.page.getByText(name, { exact: true }) });
  await line("cart").getByRole("button", { name: "Contents" }).click();
  await expect(line("total")).toContainText("7");
  await line("items").getByRole("button", { name: "Contents" }).click();
  await expect(line("[1]")).toContainText('"cake"');
  await viewer.select('add(item: "cake")');
  await expect(viewer.values).toContainText(/Within it.*\.total =\s*7/);
});

test("search steps from hit to hit, and a URL restores all of it", async ({ view, page, context }) => {
  const viewer = await view("cake.tape");
  await expect(viewer.selected).toBeVisible();
  await viewer.search("priceOf");
  await expect(viewer.selected).toContainText('priceOf(item: "tea")');
  await viewer.press("Enter", 'priceOf(item: "cake")');
  await viewer.press("Shift+Enter", 'priceOf(item: "tea")');
  await viewer.press("Enter", 'priceOf(item: "cake")');
  await viewer.button("Light or dark").click();
  await expect(page).toHaveURL(/theme=dark/);

  const other = new Viewer(await context.newPage());
  await other.page.goto(page.url());
  await expect(other.selected).toContainText('priceOf(item: "cake")');
  await expect(other.page.getByText(/^2 of \d+ hits$/)).toBeVisible();
  await expect(other.page.locator("html")).toHaveCSS("color-scheme", "dark");

  await other.search("no such words");
  await expect(other.page.getByText("“no such words” was not found")).toBeVisible();
  await other.button(".*").click();
  await other.search("(");
  await expect(other.page.getByRole("alert")).toContainText("( is not a regular expression");
});

test("a hidden package folds, and still lets a search in", async ({ view, page }) => {
  const viewer = await view("jackson.tape");
  await viewer.select(/readValue.*valueType: SimpleType/);
  await page.keyboard.press("ArrowRight");
  await viewer.select("JsonFactory@");
  await expect(viewer.row(".createParser(")).not.toHaveCount(0);
  await page.keyboard.press("x");
  await expect(viewer.row(/… [\d,]+ calls hidden/)).toHaveCount(1);
  await expect(viewer.row(".createParser(")).toHaveCount(0);
  await viewer.search("JsonFactory.createParser");
  await expect(viewer.selected).toContainText(".createParser(");
  await viewer.button("without com.fasterxml.jackson.core").click();
  await expect(viewer.row("calls hidden")).toHaveCount(0);
});

test("a folded row of my code opens to everything", async ({ view }) => {
  const viewer = await view("shop.tape");
  await viewer.button("My code").click();
  await viewer.tree.getByText("calls folded").first().click();
  await expect(viewer.button("Everything")).toHaveAttribute("aria-pressed", "true");
  await expect(viewer.selected).toHaveAttribute("aria-level", "2");
});

test("any of a million siblings is reached, and few are loaded", async ({ view, page }) => {
  const viewer = await view("siblings.tape");
  await expect(viewer.tree).toBeFocused();
  await viewer.press("ArrowDown", "tick(number: 1)");
  await viewer.press("End", "descend(levels: 2000)");
  await viewer.press("ArrowUp", "tick(number: 1000000)");

  await viewer.search("777777");
  await expect(viewer.selected).toContainText("tick(number: 777777) threw");
  // Scrolling loads rows on both sides, with none lost or doubled at the seams.
  const broken: number[][] = [];
  for (const [number, pixels] of [
    [777_500, -400],
    [778_100, 400],
  ] as const) {
    await expect(async () => {
      await viewer.tree.evaluate((tree, by) => tree.scrollBy(0, by), pixels);
      const numbers = (await viewer.row("tick(").allInnerTexts()).map((text) =>
        Number(/number: (\d+)/.exec(text)?.[1]),
      );
      // A failure in here would only be tried again.
      if (numbers.some((shown, index) => shown - index !== numbers[0])) broken.push(numbers);
      expect(numbers.some((shown) => (shown - number) * pixels > 0)).toBe(true);
    }).toPass({ intervals: [10] });
  }
  expect(broken).toEqual([]);
  expect(await viewer.tree.getByRole("treeitem").count()).toBeLessThan(100);

  await page.getByRole("slider").fill("250001");
  await expect(viewer.selected).toContainText("tick(number: 250000)");
  await viewer.search("1.500001");
  await expect(viewer.selected).toContainText("tick(number: 500000)");
  await page.reload();
  await expect(viewer.selected).toContainText("tick(number: 500000)");
  await expect(viewer.selected).toBeInViewport();
});

test("search goes on past its first page, and to the bottom of a deep stack", async ({ view, page }) => {
  const viewer = await view("siblings.tape");
  await viewer.search("descend");
  await expect(page.getByText("1 of 2,000 hits")).toBeVisible();
  await page.getByRole("listbox", { name: "Hits" }).press("End");
  await expect(viewer.selected).toContainText("descend(levels: 1801)");
  await viewer.press("n", "descend(levels: 1800)");
  await viewer.search("bottom");
  await expect(viewer.selected).toContainText("Crowd.bottom()");
  await expect(viewer.selected).toBeInViewport();
});

test("a million recordings are listed, sorted and filtered", async ({ view, page }) => {
  const viewer = await view("million.tape");
  await expect(page.getByText("1–100,000 of 1,000,000")).toBeVisible();
  await expect(viewer.recordings.first()).toHaveAttribute("aria-selected", "true");
  await viewer.button("Later rows").click();
  await page.getByRole("listbox", { name: "Recordings" }).press("End");
  await expect(viewer.selected).toContainText("tick(number: 200000)");
  await page.getByLabel("Order").selectOption("Newest");
  await expect(page.getByText("800,001–900,000 of 1,000,000")).toBeVisible();
  await expect(viewer.recordings.first()).toContainText("200000.1");
  await viewer.search("654321.1");
  await expect(viewer.recordings.and(page.getByRole("option", { selected: true }))).toContainText("654321.1");
  await viewer.button("Failed").click();
  await expect(viewer.recordings).toHaveText([/777777\.1/]);
  await page.getByLabel("Filter by name, path or thread").fill("tock");
  await expect(page.getByText("Nothing passes the filter")).toBeVisible();
});

test("a URL restores the rows that were opened or closed, and Back leaves the theme alone", async ({ view, page }) => {
  const viewer = await view("relay.tape");
  for (const call of ["Relay.load()", "Relay.read()", "Relay.keep()"]) {
    await viewer.select(call);
    await page.keyboard.press("ArrowRight");
    await expect(viewer.selected).toHaveAttribute("aria-expanded", "true");
  }
  await viewer.select("Relay.sift()");
  await expect(viewer.row("Relay.divide()")).toBeVisible();
  const rows = await viewer.tree.getByRole("treeitem").allTextContents();
  await viewer.open("Summary");
  await page.keyboard.press("d");
  await page.goBack();
  await expect(page).toHaveURL(/theme=dark/);
  await page.reload();
  await expect(viewer.tree.getByRole("treeitem")).toHaveText(rows);
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");

  await viewer.button("My code").click();
  await expect(viewer.row("Relay.work()")).toBeVisible();
  await viewer.select("Relay.await()");
  await page.keyboard.press("ArrowLeft");
  await viewer.select("Relay.load()");
  await expect(page).toHaveURL(/open=-/);
  await page.reload();
  await expect(viewer.row("Relay.await()")).toHaveAttribute("aria-expanded", "false");
});
