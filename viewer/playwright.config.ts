import { defineConfig } from "@playwright/test";

export default defineConfig({
  testDir: "tests",
  outputDir: "build/failures",
  globalSetup: "./tests/record.ts",
  reporter: [["list"], ["json", { outputFile: "build/results.json" }]],
  fullyParallel: true,
  forbidOnly: !!process.env.CI,
  workers: 2,
  // These only end a test that would never pass. Speed is the benchmarks' business.
  timeout: 180_000,
  expect: { timeout: Number(process.env.CALLTAPE_TEST_PATIENCE_MS ?? 60_000) },
  use: {
    viewport: { width: 1440, height: 900 },
    permissions: ["clipboard-read", "clipboard-write"],
    screenshot: "only-on-failure",
    launchOptions: { executablePath: process.env.CALLTAPE_CHROMIUM, args: ["--disable-gpu", "--disable-quic"] },
  },
});
