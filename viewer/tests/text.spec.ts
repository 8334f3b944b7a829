// Recorded text stays text, on the server's page and in an export.

import { join } from "node:path";
import { pathToFileURL } from "node:url";

import { calltape, run, suite, tapes } from "./record";
import { expect, needsChromium, test, Viewer } from "./viewer";

needsChromium();

const MARKUP = "</script><script>document.title='run'</script><img src=x><!--";

async function expectMarkupAsText(viewer: Viewer) {
  await viewer.search("<img");
  await expect(viewer.selected).toContainText(MARKUP);
  await expect(viewer.values).toContainText(MARKUP);
  await expect(viewer.page.locator("img, #app script")).toHaveCount(0);
  await expect(viewer.page).toHaveTitle(/Calltape$/);
}

async function exported(name: string, ...flags: string[]) {
  const file = join(tapes, `${name}.html`);
  await run(calltape, ["export", join(tapes, `${name}.tape`), "--out", file, ...flags]);
  return pathToFileURL(file).href;
}

test("a recorded script shows as text", async ({ view }) => {
  const viewer = await view("cake.tape");
  await expectMarkupAsText(viewer);
  await expect(viewer.options("Hits")).toContainText(["<img src=x>"]);
});

test("an export opens without a server, and shows a recorded script as text", async ({ page }) => {
  const requests: string[] = [];
  page.on("request", (request) => requests.push(request.url()));
  const [url, viewer] = [await exported("cake"), new Viewer(page)];
  await page.goto(url);
  await viewer.select('priceOf(item: "unicorn")');
  await expect(viewer.values).toContainText("not in stock");
  await expect(page.getByText("without source or lines")).toBeVisible();
  await expect(viewer.values.getByRole("link")).toHaveCount(0);
  await expectMarkupAsText(viewer);
  expect(requests.filter((request) => !request.startsWith("data:"))).toEqual([url]);
});

test("an export of a million calls keeps to its rows, and keeps the exception", async ({ page }) => {
  await page.goto(await exported("siblings", "--rows", "15"));
  const viewer = new Viewer(page);
  await expect(viewer.row("tick(number: 777777) threw")).toBeVisible();
  await expect(viewer.row(/… [\d,]+ more rows/).first()).toBeVisible();
  expect(await viewer.tree.getByRole("treeitem").count()).toBeLessThanOrEqual(15);
  await expect(page.getByText(/^This page has \d+ of the tree’s 1,002,002 calls/)).toBeVisible();
  await viewer.search("500000");
  await expect(page.getByText("was not found in the calls that this page has")).toBeVisible();
});

test("search in an export finds SQL and labels", async ({ page }, { outputDir }) => {
  const file = `${outputDir}.html`;
  await run(calltape, ["export", suite, "--test", "aRackHoldsOneWine", "--app", "--out", file]);
  await page.goto(pathToFileURL(file).href);
  const viewer = new Viewer(page);
  await expect(viewer.selected).toBeVisible();
  await viewer.search('values (?, ?)  [7, "Riesling');
  await expect(viewer.selected).toContainText("executeUpdate");
  await expect(page.getByRole("region", { name: "Statement" })).toContainText("insert into rack");
  await viewer.search("aRackHoldsOneWine()");
  await page.keyboard.press("Shift+Enter");
  await expect(page.getByText(/^\d of \d hits/)).toBeVisible();
  await viewer.search("test CellarTest");
  await expect(viewer.selected).toHaveAttribute("aria-level", "1");
});

test("values keep their spaces in each view, and a difference in those is marked", async ({ view, page }) => {
  const viewer = await view("spaced.tape", "unspaced.tape");
  await viewer.open("Diff");
  await expect(page.getByRole("group", { name: "Compared" })).toContainText(/A spaced.tape.*B unspaced.tape/);
  const versions = viewer.options("Differences").filter({ hasText: "item differs" }).first().locator(".version");
  await expect(versions.first().locator("mark .blank")).toBeVisible();
  expect(await versions.allInnerTexts()).toEqual(['"ice  tea"', '"ice tea"']);

  await view(suite);
  await viewer.recordings.filter({ hasText: "wordsAreOneSpaceApart" }).click();
  const failure = page.getByRole("region", { name: "Failure", exact: true });
  await expect(failure.locator("mark .blank")).toBeVisible();
  const message = "expected: <Pinot Noir> but was: <Pinot  Noir>";
  expect(await failure.innerText()).toContain(message);
  for (const [name, text] of [
    ["Exceptions", message],
    ["Summary", message],
    ["SQL", '"Pinot  Noir"'],
  ] as const) {
    await viewer.open(name);
    await page
      .locator(".report")
      .getByText(/Pinot\s+Noir/)
      .last()
      .scrollIntoViewIfNeeded();
    await expect.poll(() => page.locator(".report").innerText(), name).toContain(text);
  }
});
