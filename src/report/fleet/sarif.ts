import type { Result } from "sarif";
import type { Fleet } from "../../run/fleet.js";
import type { ReportOptions } from "../options.js";
import { message, notification, type SarifParts, sarifLog, sarifParts } from "../sarif.js";

/** One SARIF run for all servers, because code scanning takes only 20 runs in a file. */
export function fleetSarif({ argproof, servers }: Fleet, options: ReportOptions): Iterable<string> {
  const parts = servers.map(({ name, run, error }): SarifParts => {
    if (run === undefined)
      return { rules: [], notifications: [notification("error", `${name}: ${error}`)], results: [] };
    const { rules, notifications, results } = sarifParts(run, options);
    const named = <T extends Pick<Result, "message">>(item: T): T => ({
      ...item,
      message: { text: `${message(name).text}: ${item.message.text}` },
    });
    return {
      rules,
      notifications: notifications.map(named),
      results: results.map((result) => ({
        ...named(result),
        properties: { ...result.properties, server: name },
      })),
    };
  });
  const all = {
    rules: [...new Map(parts.flatMap(({ rules }) => rules.map((rule) => [rule.id, rule]))).values()],
    notifications: parts.flatMap(({ notifications }) => notifications),
    results: parts.flatMap(({ results }) => results),
    isSuccessful: servers.every(({ run }) => run !== undefined),
  };
  return sarifLog(argproof, all, options);
}
