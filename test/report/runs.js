// Runs written out in full, so that a report's test depends on no server.

export const trace = (sample, more) => ({
  sample,
  tool: sample.split("/")[0],
  via: "direct",
  origin: "generated",
  made: "{}",
  sent: more?.made ?? "{}",
  outcome: "handled",
  evidence: "handler",
  steps: [],
  changes: [],
  ...more,
});

export const tool = (name, more) => ({ name, mode: "dry-run", inputSchema: { type: "object" }, ...more });

/** Its rule is one that no version knows, so that it is told in the words stored here. */
export const finding = (more) => ({
  rule: "made-up",
  severity: "warning",
  samples: [],
  message: "Something is off.",
  fix: "Mend it.",
  ...more,
});

export const serverLayer = {
  id: "server",
  kind: "server",
  versions: { "@modelcontextprotocol/sdk": "1.32.3" },
  protocol: "2025-11-25",
  options: { useDefaults: true },
};

export const run = (more) => ({
  formatVersion: 1,
  kind: "audit",
  argproof: "0.1.0",
  date: "2027-01-02T09:30:00.000Z",
  source: { label: "node server.js", args: ["--", "node", "server.js"], name: "shop", version: "1.0.0" },
  layers: [serverLayer],
  tools: [],
  traces: [],
  findings: [],
  ...more,
});

export const row = (boundary, status, more) => ({
  boundary,
  status,
  code: "made-up",
  reason: `Reason ${boundary}.`,
  samples: [],
  ...more,
});

export const contract = {
  file: "argproof.yaml",
  owners: { provider: "Search team", integrator: "Platform team", business: "Support lead" },
  review: "2027-03-01",
  correctedBy: "server",
  policy: { onMissing: "default" },
  through: ["vercel"],
  cases: [],
  accept: [],
  waive: [],
};

/** Two tools, a host, an error, a warning that the contract accepts, a skipped tool and every row status. */
export function fullRun() {
  const filled = { path: "/limit", kind: "filled", layer: "server", after: "20", cause: "useDefaults" };
  const replaced = { path: "/limit", kind: "replaced", layer: "server", before: "0", after: "20" };
  const steps = [
    { layer: "server", stage: "corrected", value: '{"limit":20}' },
    { layer: "server", stage: "validated", verdict: "passed" },
  ];
  const rejected = { made: '{"limit":0}', valid: false, outcome: "rejected", detail: "too small" };
  return run({
    layers: [
      serverLayer,
      { id: "vercel", kind: "host", versions: { ai: "6.0.1" }, protocol: "unknown", options: "unknown" },
    ],
    tools: [
      tool("search"),
      tool("fetch"),
      tool("wipe", {
        mode: "skipped",
        notices: [{ code: "made-up", reason: "No tap holds it. Use --live." }],
      }),
    ],
    traces: [
      trace("search/limit:missing", { received: '{"limit":20}', valid: true, steps, changes: [filled] }),
      trace("search/limit:missing", { via: "vercel", received: '{"limit":20}', steps, changes: [filled] }),
      trace("search/limit:zero", {
        made: '{"limit":0}',
        valid: false,
        received: '{"limit":20}',
        changes: [replaced],
      }),
      trace("search/limit:zero", { ...rejected, via: "vercel", sent: undefined }),
      trace("fetch/limit:zero", rejected),
    ],
    findings: [
      finding({
        severity: "error",
        tool: "search",
        path: "/limit",
        samples: ["search/limit:zero"],
        replay: "argproof replay search/limit:zero -- node server.js",
      }),
      finding({ rule: "agreed", tool: "fetch", path: "/url", accepted: "An old host needs it" }),
    ],
    contract,
    acceptance: [
      row(1, "passed", { samples: ["search/limit:missing"] }),
      row(2, "failed", { samples: ["search/limit:zero"] }),
      row(3, "passed"),
      row(4, "passed", { attested: true }),
      row(5, "not-checked", { waived: "The gateway checks access" }),
      row(6, "not-checked"),
    ],
  });
}

/** `text` in every place that a server, a host or a contract can put some. */
export function runFilledWith(text) {
  const made = JSON.stringify({ [text]: text });
  const notices = [{ code: "made-up", reason: text }];
  const change = { path: `/${text}`, kind: "replaced", layer: text, before: text, after: text, cause: text };
  const traces = [
    trace(text, { tool: text, via: text, principal: text, made, received: made, changes: [change] }),
    trace(text, {
      tool: text,
      made: text,
      outcome: "error",
      detail: text,
      effects: [{ kind: "http", target: text, body: text }],
    }),
  ];
  const told = {
    rule: text,
    tool: text,
    path: `/${text}`,
    message: text,
    fix: `${text}\n${text}`,
    replay: text,
  };
  return run({
    kind: "compare",
    source: { label: text, args: [`${text}.js`], name: text, version: text },
    layers: [
      {
        ...serverLayer,
        id: text,
        versions: { [text]: text },
        protocol: text,
        options: { [text]: text },
        shownSchemas: { [text]: text },
      },
    ],
    tools: [tool(text, { description: text, inputSchema: { title: text }, inconclusive: true, notices })],
    traces,
    findings: [
      finding({ ...told, severity: "error", samples: [text] }),
      finding({ ...told, severity: "note", schemaPath: text }),
      finding({ ...told, accepted: text }),
    ],
    notices,
    profiles: [text],
    contract: { ...contract, file: text, owners: { provider: text }, review: text, correctedBy: text },
    acceptance: [row(1, "not-checked", { reason: text, waived: text, samples: [text] })],
  });
}

export const HOSTILE =
  "x\x1b[2J\x9b\x07\u202e\0\ufffe</script><img src=x onerror=alert(1)>\"'&amp;]]>`|[a](b) @all";
