import { oncePer } from "../../common/once.js";
import type { AuditedTool, Rule } from "../rule.js";

const LONGEST_NAME = 128;

const lastByName = oncePer(
  (tools: readonly AuditedTool[]) => new Map(tools.map(({ tool }) => [tool.name, tool])),
);

export const nameInvalid: Rule<"name-invalid"> = {
  id: "name-invalid",
  severity: "warning",
  *check({ tool, tools }) {
    const { name } = tool;
    const plain = name.replace(/[^\w.-]+/g, "_");
    if (name === "" || name.length > LONGEST_NAME) yield { variant: "length" };
    else if (plain !== name) {
      yield { variant: "characters", facts: /[a-z]/i.test(plain) ? { suggestion: plain } : undefined };
    } else if (lastByName(tools).get(name) !== tool) yield { variant: "duplicate" };
  },
};
