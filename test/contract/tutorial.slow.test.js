// Runs docs/tutorial.md: its files are written, its diffs applied, and its commands held to the output shown.
import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "shell-quote";
import { expect, test } from "vitest";
import { sharedCache } from "../layers/support.js";
import { argproof, root, scratch } from "../support/cli.js";

const blocks = readFileSync(join(root, "docs/tutorial.md"), "utf8").matchAll(/^```(\w+)\n(.*?)^```/gms);
const flat = (text) => text.replace(/\s+/g, " ").trim();

/** `…` stands for output that the page leaves out. */
function expectShown(stdout, shown) {
  let rest = flat(stdout);
  for (const piece of shown.split("…").map(flat)) {
    expect(rest).toContain(piece);
    rest = rest.slice(rest.indexOf(piece) + piece.length);
  }
}

test("the tutorial does what it says", { timeout: 600_000 }, async () => {
  const cwd = scratch();
  symlinkSync(join(root, "node_modules"), join(cwd, "node_modules"));
  const exits = [];
  for (const [, language, text] of blocks) {
    const file = join(cwd, /^(?:\/\/|#|---) (\S+)/.exec(text)?.[1] ?? "");
    if (language === "js" || language === "yaml") writeFileSync(file, text);
    if (language === "diff") {
      const [, before, after] = /^-( .*)\n\+(.*)/m.exec(text);
      writeFileSync(file, readFileSync(file, "utf8").replace(before, after));
    }
    if (language !== "console") continue;
    for (const [, line, shown] of text.matchAll(/^\$ (.*)\n((?:[^$].*\n)*)/gm)) {
      if (line === "echo $?") expect(exits.at(-1)).toBe(Number(shown));
      else {
        const { code, stdout } = await argproof(parse(line).slice(2), { cwd, env: sharedCache });
        expectShown(stdout, shown);
        exits.push(code);
      }
    }
  }
  expect(exits).toEqual([0, 3, 0, 1]);
});
