import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.{js,ts}"],
    globalSetup: "test/support/build.js",
    reporters: ["default", "./test/support/closing-line.js"],
    // Most tests wait on other processes, so no core is kept free.
    maxWorkers: "100%",
    testTimeout: 120_000,
    hookTimeout: 600_000,
  },
});
