import { didYouMean } from "../../json/nearest.js";
import { InputError } from "../../run/errors.js";

export const PROFILE_NAMES = ["openai-strict", "anthropic", "anthropic-strict", "gemini", "vscode"];

export function checkProfileNames(names: readonly string[]): void {
  const unknown = names.find((name) => !PROFILE_NAMES.includes(name));
  if (unknown === undefined) return;
  const hint = didYouMean(unknown, PROFILE_NAMES);
  throw new InputError(`There is no profile "${unknown}".${hint} Choose from ${PROFILE_NAMES.join(", ")}.`);
}
