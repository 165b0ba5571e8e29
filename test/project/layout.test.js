import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { root } from "../support/cli.js";

const read = (...path) => readFileSync(join(root, ...path), "utf8");

test("a folder imports only from those above it in ARCHITECTURE.md", () => {
  const order = [...read("ARCHITECTURE.md").matchAll(/^\| `([\w-]+)\/` \|/gm)].map(([, folder]) => folder);
  const files = readdirSync(join(root, "src"), { recursive: true }).filter((file) => /\/.*\.ts$/.test(file));
  const rank = (file) => order.indexOf(file.split("/")[0]);
  const upward = files.flatMap((file) =>
    [...read("src", file).matchAll(/(?:from |import\()"(\.[^"]+\.js)"/g)]
      .map(([, target]) => join(dirname(file), target))
      .filter((target) => rank(target) > rank(file))
      .map((target) => `${file} imports ${target}`),
  );
  expect(files.filter((file) => rank(file) < 0)).toEqual([]);
  expect(upward).toEqual([]);
});

test("every link between the docs leads to a page and heading", () => {
  const pages = [...readdirSync(root), ...readdirSync(join(root, "docs")).map((page) => `docs/${page}`)];
  const anchors = (page) =>
    [...read(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\p{L}\p{N} -]/gu, "")
        .replaceAll(" ", "-"),
    );
  const isBroken = (page, link) => {
    const [file, anchor] = link.split("#");
    try {
      const found = anchors(file ? join(dirname(page), file) : page);
      return anchor !== undefined && !found.includes(anchor);
    } catch (error) {
      return error.code !== "EISDIR";
    }
  };
  const broken = pages
    .filter((page) => page.endsWith(".md"))
    .flatMap((page) =>
      [...read(page).matchAll(/\]\((?!https?:)([^)\s]+)\)/g)]
        .filter(([, link]) => isBroken(page, link))
        .map(([, link]) => `${page}: ${link}`),
    );
  expect(broken).toEqual([]);
});
