import { expect, test } from "vitest";
import { ruleText } from "../../src/wording/wording.ts";

const fix = (finding, stack, language = "en") =>
  ruleText(finding.rule, language).fix({ path: "/a", ...finding }, stack);

test.each([
  [{ rule: "key-dropped" }, { framework: "sdk1", validator: "zod3" }, "enforce(server)"],
  [{ rule: "default-not-applied" }, { framework: "low-level" }, 'enforce(server, { onMissing: "default" })'],
  [{ rule: "meaning-changed" }, { framework: "python-fastmcp", validator: "pydantic" }, "argproof guard"],
  [{ rule: "invalid-succeeded" }, {}, "argproof guard"],
])("the fix of %j on %j offers %s", (finding, stack, offered) => {
  for (const language of ["en", "ko"]) expect(fix(finding, stack, language)).toContain(offered);
});

test.each([
  [{ rule: "invalid-accepted", variant: "format" }, { framework: "low-level" }],
  [{ rule: "meaning-changed", variant: "parsed" }, { framework: "python-fastmcp" }],
  [{ rule: "key-dropped", layer: "vercel" }, { framework: "sdk1" }],
  [{ rule: "key-dropped" }, { framework: "sdk2", validator: "argproof" }],
  [{ rule: "default-not-applied" }, { framework: "sdk2", validator: "zod4" }],
  [{ rule: "valid-rejected" }, { framework: "sdk2" }],
])("neither is offered for %j on %j, which they don't mend", (finding, stack) => {
  expect(fix(finding, stack)).not.toMatch(/enforce|guard/);
});
