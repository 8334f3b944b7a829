// Each view fits a narrow window, and can be read in both themes.

import AxeBuilder from "@axe-core/playwright";
import type { Locator, Page } from "@playwright/test";

import { libraries, samples, suite } from "./record";
import { expect, needsChromium, test } from "./viewer";

needsChromium();

const VIEWS = {
  Summary: ".tiles",
  Exceptions: ".card",
  SQL: "main .state:not(.waiting)",
  Methods: ".stats",
  "Flame graph": ".flames",
  Timeline: ".lane",
  Diff: ".differences",
};

const widthOf = async (element: Locator) => (await element.boundingBox())?.width ?? 0;

/** The controls and badges that reach past the bar that they are in. */
const cutOff = (page: Page) =>
  page
    .locator(":is(.top, .toolbar) :is(a, button, input, select, .badge):visible")
    .evaluateAll((all) =>
      all
        .filter(
          (it) =>
            it.getBoundingClientRect().right >
            Math.min(innerWidth, it.closest(".top, .toolbar")?.getBoundingClientRect().right ?? 0) + 1,
        )
        .map((it) => it.textContent || it.ariaLabel),
    );

async function lowContrasts(page: Page) {
  const { violations, passes } = await new AxeBuilder({ page }).setLegacyMode().withRules("color-contrast").analyze();
  expect(passes[0]?.nodes.length).toBeGreaterThan(10);
  return violations.flatMap(({ nodes }) => nodes.map(({ html, failureSummary }) => `${html} ${failureSummary ?? ""}`));
}

test("at 800 px with search open, the tree, the values and the source have room", async ({ view, page }) => {
  await page.setViewportSize({ width: 800, height: 760 });
  const viewer = await view("jackson.tape", "--classpath", libraries);
  await viewer.search("JsonFactory.createParser");
  await expect(page.getByText("decompiled")).toBeVisible();
  expect((await widthOf(viewer.tree)) - (await widthOf(viewer.selected.locator(".gutter")))).toBeGreaterThan(400);
  expect(await widthOf(viewer.values)).toBeGreaterThan(290);
  expect(await widthOf(page.getByLabel("Source"))).toBeGreaterThan(480);
  expect(await cutOff(page)).toEqual([]);

  await page.keyboard.press("Escape");
  await page.keyboard.press("r");
  await expect(page.getByRole("listbox", { name: "Recordings" })).toBeFocused();
});

for (const colorScheme of ["light", "dark"] as const) {
  test(`each view fits 800 px and has enough contrast when ${colorScheme}`, async ({ view, page }) => {
    await page.setViewportSize({ width: 800, height: 760 });
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    const viewer = await view(suite, "--source", samples);
    await expect(viewer.line).toContainText("parseInt");
    await expect(viewer.line).toBeVisible();
    await page.keyboard.press("y");
    await expect(page.getByRole("list", { name: "Trail" })).toBeVisible();
    expect([await cutOff(page), await lowContrasts(page)]).toEqual([[], []]);
    await page.keyboard.press("t");
    for (const [name, content] of Object.entries(VIEWS)) {
      await viewer.open(name);
      await expect(page.locator(content).first()).toBeVisible();
      expect([await cutOff(page), await lowContrasts(page)], name).toEqual([[], []]);
    }
  });
}
