import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { jdkTool, libraries, calltape, run, sampleClasses, samples, tapes } from "./record";
import { expect, needsChromium, test } from "./viewer";

needsChromium();

test("source comes from a directory, at the method's line if the call has no lines", async ({ view, page }) => {
  const viewer = await view("lineless.tape", "--source", samples);
  await viewer.select('add(item: "tea")');
  await expect(viewer.line).toHaveText("int price = priceOf(item);");
  await expect(viewer.line).toBeInViewport();
  await expect(page.getByText("decompiled")).toHaveCount(0);
});

test("source comes from the sources jar beside a jar", async ({ view, page }, { outputDir }) => {
  mkdirSync(outputDir, { recursive: true });
  await run(jdkTool("jar"), ["cf", join(outputDir, "till-1.jar"), "-C", sampleClasses, "."]);
  await run(jdkTool("jar"), ["cf", join(outputDir, "till-1-sources.jar"), "-C", samples, "."]);
  const viewer = await view("lineless.tape", "--classpath", join(outputDir, "till-1.jar"));
  await viewer.select("tryToAdd(");
  await expect(viewer.line).toHaveText("cart.add(item);");
  await expect(page.getByText("till-1-sources.jar")).toBeVisible();
});

test("a library's class is decompiled", async ({ view, page }) => {
  const viewer = await view("jackson.tape", "--classpath", libraries);
  await viewer.search("JsonFactory.createParser");
  await expect(viewer.line).toContainText(/content.length\(\); \/\/ \d+/);
  await expect(page.getByText("decompiled")).toBeVisible();
});

test("a file of the same name from another package is not shown", async ({ view, page }, { outputDir }) => {
  cpSync(samples, outputDir, { recursive: true });
  writeFileSync(join(outputDir, "sample/Till.java"), "package other;\nclass Till { String canary; }\n");
  await view("cake.tape", "--source", outputDir);
  await expect(page.getByText("No source for sample.Till")).toBeVisible();
  await expect(page.getByText("canary")).toHaveCount(0);
});

test("a source that is not UTF-8 says so, here and in the terminal", async ({ view, page }, { outputDir }) => {
  mkdirSync(outputDir, { recursive: true });
  const text = readFileSync(join(samples, "sample/Till.java"), "utf8").replace("Sells what", "Größe: sells what");
  const remark = "Till.java is not UTF-8";
  writeFileSync(join(outputDir, "Till.java"), text, "latin1");
  await view("cake.tape", "--source", outputDir);
  await expect(page.getByText("Gr��e")).toBeAttached();
  await expect(page.getByText(remark)).toBeVisible();
  const { stderr } = await run(calltape, ["lines", join(tapes, "cake.tape"), "1.1", "--source", outputDir]);
  expect(stderr).toContain(remark);

  writeFileSync(join(outputDir, "Till.java"), `${text}// �\n`);
  await page.reload();
  await expect(page.getByText("Größe")).toBeAttached();
  await expect(page.getByText(remark)).toHaveCount(0);
});
