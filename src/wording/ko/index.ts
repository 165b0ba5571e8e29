import type { RuleTexts } from "../types.js";
import * as acceptance from "./acceptance.js";
import * as contract from "./contract.js";
import * as layers from "./layers.js";
import * as modes from "./modes.js";
import * as samples from "./samples.js";
import * as sandbox from "./sandbox.js";
import * as schema from "./schema.js";
import * as server from "./server.js";
import * as suppressions from "./suppressions.js";
import * as uses from "./uses.js";

export { offer, unvalidated } from "./server.js";
export const rules: RuleTexts = {
  ...server.rules,
  ...uses.rules,
  ...layers.rules,
  ...contract.rules,
  ...schema.rules,
};

export const notices = {
  ...modes.notices,
  ...sandbox.notices,
  ...layers.notices,
  ...contract.notices,
  ...acceptance.notices,
  ...samples.notices,
  ...schema.notices,
  ...suppressions.notices,
};
