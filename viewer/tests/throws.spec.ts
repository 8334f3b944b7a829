// From an exception to the lines that threw and caught it.

import { samples } from "./record";
import { expect, needsChromium, test, type Viewer } from "./viewer";

needsChromium();

async function selectCall(viewer: Viewer, method: string) {
  await viewer.search(`sample.Relay.${method}`);
  await viewer.options("Hits").getByText(`Relay.${method}`, { exact: true }).click();
  await expect(viewer.selected).toContainText(`Relay.${method}(`);
  await viewer.page.keyboard.press("Escape");
}

for (const tape of ["relay.tape", "lineless-relay.tape"]) {
  test(`a wrapper leads on to its cause, on ${tape}`, async ({ view }) => {
    const viewer = await view(tape, "--source", samples);
    await expect(viewer.tree).toBeFocused();
    await viewer.press("e", "Relay.load() threw");
    await expect(viewer.line).toContainText('throw new IllegalStateException("cannot load"');
    await viewer.press("e", "Relay.read() threw");
    await expect(viewer.line).toContainText('throw new NumberFormatException("no digits");');
    await viewer.press("E", "Relay.load() threw");
    await expect(viewer.line).toContainText("catch (NumberFormatException unreadable)");

    await viewer.select("Relay.await()");
    await viewer.button("Go to cause UnsupportedOperationException").click();
    await expect(viewer.line).toContainText('throw new UnsupportedOperationException("not today");');
  });

  test(`the catcher is found beyond a task and a rethrow, on ${tape}`, async ({ view }) => {
    const viewer = await view(tape, "--source", samples);
    await selectCall(viewer, "work");
    await viewer.press("E", "Relay.main(");
    await expect(viewer.line).toContainText("catch (ExecutionException ofTask)");

    await selectCall(viewer, "divide");
    await viewer.press("E", "Relay.main(");
    await expect(viewer.line).toContainText("catch (ArithmeticException again)");
    await viewer.select("Relay.throwAgain(");
    await viewer.press("e", "Relay.divide()");
  });
}

test("a catch in a loop is shown in its own pass, from its row and from its card", async ({ view, page }) => {
  const viewer = await view("relay.tape", "--source", samples);
  const notes = page.locator(".source [aria-current] .beside");
  await viewer.select("Relay.sift()");
  await page.keyboard.press("ArrowRight");
  await viewer.select('("grain 2")');
  await expect(viewer.line).toContainText("catch (IllegalArgumentException coarse)");
  await expect(notes).toContainText("grain 2");

  await viewer.open("Exceptions");
  await page.getByRole("article").filter({ hasText: "grain 1" }).getByRole("link").first().click();
  await expect(viewer.line).toContainText("throw new IllegalArgumentException");
  await expect(notes).toContainText("grain 1");
});

test("a finally block does not hide the line that threw, nor one object the pass that caught it", async ({
  view,
  page,
}) => {
  const viewer = await view("relay.tape", "--source", samples);
  await viewer.select("Relay.tidy()");
  await expect(viewer.line).toHaveText("refuse();");

  await viewer.select("Relay.insist()");
  await page.keyboard.press("ArrowRight");
  await viewer.row("Relay.refuse()").nth(1).locator(".gutter").click();
  await viewer.press("E", "Relay.insist()");
  await expect(viewer.line).toContainText("catch (IllegalStateException same)");
  await expect(page.getByLabel("Source")).toContainText("weigh(ounces: 2.0)");
});

test("without lines, it says if the line of a throw is not known", async ({ view, page }) => {
  const viewer = await view("lineless-relay.tape", "--source", samples);
  await viewer.select("Relay.load()");
  await expect(viewer.line).toContainText("cannot load");
  await expect(page.getByText("line is not known")).toHaveCount(0);
  await viewer.select("Relay.tidy()");
  await expect(page.getByText("line is not known")).toBeVisible();
});
