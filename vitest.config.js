import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.{js,ts}"],
    globalSetup: "test/support/build.js",
    reporters: ["default", "./test/support/closing-line.js"],
    testTimeout: 120_000,
    hookTimeout: 600_000,
  },
});
