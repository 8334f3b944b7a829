// Recorded text stays text, on the server's page and in an export.

import { join } from "node:path";
import { pathToFileURL } from "node:url";

import { calltape, run, tapes } from "./record";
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
});
