import type { Fleet } from "../../run/fleet.js";
import { junitDocument, type Suite, suitesOf } from "../junit.js";
import type { ReportOptions } from "../options.js";
import { FLEET_WORDS } from "./summary.js";

export function fleetJunit({ servers }: Fleet, options: ReportOptions): Iterable<string> {
  const { notStarted } = FLEET_WORDS[options.language];
  const suites = servers.flatMap(({ name, run, error }): Suite[] =>
    run
      ? suitesOf(run, options).map((suite) => ({ ...suite, name: `${name}.${suite.name}` }))
      : [{ name, cases: [{ name, status: "error", message: notStarted, body: error }] }],
  );
  return junitDocument(suites);
}
