import type { Command } from "commander";
import { InputError } from "../common/errors.js";

/** Commander keeps only the last value of an option that isn't a list. A second value is an error instead. */
export function refuseRepeats(command: Command): void {
  for (const option of command.options) {
    const values = new Set<unknown>();
    // This runs after Commander's own listener has stored the value.
    command.on(`option:${option.name()}`, (value) => {
      if (values.add(value).size > 1 && !Array.isArray(command.getOptionValue(option.attributeName())))
        throw new InputError(`${option.long} takes one value, and was given more than one.`);
    });
  }
  command.commands.forEach(refuseRepeats);
}
