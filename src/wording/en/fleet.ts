import { count } from "./phrases.js";

/** What the report on several servers says. */
export const fleet = {
  title: (servers: number, config: string) => `${count(servers, "server")} of ${config}`,
  server: "Server",
  verdict: "Verdict",
  depth: "Depth",
  worstCause: "Worst cause",
  notStarted: "Not started",
  disabled: "Disabled",
  depthOf: { live: "live", sandbox: "sandbox", "dry-run": "dry run", skipped: "schemas only" },
  followed: (followed: number, fields: number) => `${followed}/${count(fields, "field")}`,
  tally: {
    failed: (amount: number) => `${amount} failed`,
    "not-started": (amount: number) => `${amount} didn't start`,
    incomplete: (amount: number) => `${amount} incomplete`,
    passed: (amount: number) => `${amount} passed`,
  },
  hint: "For one server's findings, add --server NAME. For all of them, add --verbose or --out report.html.",
  reports: "Each server's report",
  noScript: "Opening a server's report needs JavaScript.",
  notStartedInBoth: "did not start in both runs",
  compared: (different: number, servers: number) => `${different} of ${count(servers, "server")} changed`,
};
