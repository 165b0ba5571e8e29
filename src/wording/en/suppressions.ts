import type { Facts } from "../../run/types.js";
import { count } from "./phrases.js";

export const notices = {
  "suppressions-written": ({ file, added, dropped }: Facts<"file" | "added" | "dropped">) =>
    `${file} was written: ${count(Number(added), "finding")} added, and ${dropped} dropped as fixed.`,
  "suppressions-fixed": ({ file, fixed }: Facts<"file" | "fixed">) =>
    `${count(Number(fixed), "finding")} in ${file} no longer ${fixed === "1" ? "shows" : "show"}. --prune-suppressions drops what is fixed, so that it can't come back unseen.`,
  "tools-skipped": ({ tools }: Facts<"tools">) => `--skip-tool left out ${tools}.`,
};
