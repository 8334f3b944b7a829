// One visit to a large tape, for `./dev bench viewer`. Usage: node bench.js CALLTAPE TAPE [thorough]

import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";

import { chromium } from "@playwright/test";

const [calltape, tape, thorough] = process.argv.slice(2);
const print = (label, figure) => console.log(label, Math.round(figure));

/** In the page: the time from an act until the frame that shows the selector's element has been drawn. */
async function timeUntil({ selector, key, hash }) {
  const frame = () => new Promise((resolve) => requestAnimationFrame(resolve));
  const start = performance.now();
  if (key) document.querySelector(".tree").dispatchEvent(new KeyboardEvent("keydown", { key }));
  if (hash) location.hash = hash;
  while (!document.querySelector(selector)) await frame();
  await new Promise((resolve) => setTimeout(resolve));
  return performance.now() - start;
}

/** Opens the selected call, then its heaviest callee on the screen, and so on down. */
async function openDownwards(page) {
  const times = [];
  for (;;) {
    const level = Number(await page.locator('.tree [aria-selected="true"]').getAttribute("aria-level"));
    const callees = page.locator(`.tree [aria-selected="true"] ~ [aria-level="${level + 1}"][aria-expanded="false"]`);
    const shares = await callees.evaluateAll((rows) =>
      rows.map((row) => Number(/([\d,]+) calls?$/.exec(row.firstChild.title)[1].replaceAll(",", ""))),
    );
    if (shares.length === 0) return times;
    await callees
      .nth(shares.indexOf(Math.max(...shares)))
      .locator(".gutter")
      .click();
    await page.locator(`.tree [aria-selected="true"][aria-level="${level + 1}"]`).waitFor();
    await page.waitForFunction(
      () =>
        document.querySelector(".pane.bottom .id")?.textContent ===
        new URLSearchParams(location.hash.slice(1)).get("call"),
    );
    const selector = `.tree [aria-selected="true"] + [aria-level="${level + 2}"]`;
    times.push(await page.evaluate(timeUntil, { selector, key: "ArrowRight" }));
  }
}

const browser = await chromium.launch({ executablePath: process.env.CALLTAPE_CHROMIUM, args: ["--disable-gpu"] });
const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
page.setDefaultTimeout(600_000);
const started = performance.now();
const server = spawn(calltape, ["view", "--no-open", tape], { stdio: ["ignore", "pipe", "inherit"] });
try {
  const [url] = await once(createInterface(server.stdout), "line");
  // The decompiler is a JVM of its own, whose start would be timed along with whatever comes next.
  await page.goto(`${url}#panel=ancestors`, { waitUntil: "commit" });
  await page.evaluate(timeUntil, { selector: '.tree [aria-level="2"]' });
  print("first-tree-ms", performance.now() - started);

  const times = await openDownwards(page);
  if (times.length < 5) throw new Error(`only ${times.length} calls were opened`);
  print("slowest-opening-ms", Math.max(...times));
  const jump = {
    hash: "panel=ancestors&call=1.200000000",
    selector: ".slider, .tree [aria-level='4'] ~ [aria-selected='true']",
  };
  await page.evaluate(timeUntil, {
    hash: "panel=ancestors&call=1.1",
    selector: ".tree [aria-level='1'][aria-selected='true']",
  });
  print("jump-ms", await page.evaluate(timeUntil, jump));

  if (thorough) {
    const views = {
      "first-flames": ["view=flames", ".flames"],
      "further-flames": ["view=flames", "main:has(.flames):not(:has(progress))"],
      summary: ["view=summary", ".tiles"],
      methods: ["view=methods", ".stats"],
      timeline: ["view=timeline", ".lane"],
      mine: ["lens=mine&find=Quill", "body:has(.tree):has(.calls.virtual)"],
    };
    for (const [name, [hash, selector]] of Object.entries(views)) {
      print(`${name}-ms`, await page.evaluate(timeUntil, { hash: `call=1.1&panel=ancestors&${hash}`, selector }));
    }
    print("peak-kb", Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${server.pid}/status`, "utf8"))[1]));
  }
} finally {
  server.kill();
  await browser.close();
}
