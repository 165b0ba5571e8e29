import type { Facts } from "../../run/types.js";

export const notices = {
  "no-base-sample": () =>
    "No valid arguments could be made from the schema. Give an `example` in the contract, or use --samples.",
  "example-invalid": () => "The contract's `example` breaks the tool's schema, so it was not used.",
  "fields-unreached": ({ list }: Facts<"list">) =>
    `No valid value could be made for ${list}, so fewer samples try it. Give one in the contract's \`example\`.`,
  "bounds-untried": ({ list }: Facts<"list">) => `Some bounds are too large to try: ${list}.`,
  "pattern-slow": ({ list }: Facts<"list">) =>
    `A pattern backtracks for too long on some strings, so those samples were left out: ${list}`,
  "fields-capped": () =>
    "Samples were capped: the schema has more fields, levels or union branches than are tried.",
  "samples-capped": ({ kept, all }: Facts<"kept" | "all">) =>
    `Samples were capped: ${kept} of ${all} were kept, spread over the fields and scenarios.`,
};
