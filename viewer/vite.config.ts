import { defineConfig } from "vite";

// One script and one style sheet, with fixed names: the command embeds them, and an export inlines them.
export default defineConfig({
  build: {
    outDir: "build/page",
    target: ["chrome123", "firefox128", "safari17.5"],
    cssCodeSplit: false,
    rolldownOptions: {
      input: "src/main.tsx",
      output: { format: "iife", entryFileNames: "viewer.js", assetFileNames: "viewer[extname]" },
    },
  },
});
