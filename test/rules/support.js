/** One tool's findings on traces, each as "severity rule:variant path". */
export const verdictsOf = (run, tool) =>
  run.findings
    .filter((finding) => finding.tool === tool && finding.samples.length > 0)
    .map(({ severity, rule, variant, path = "" }) =>
      `${severity} ${rule}${variant ? `:${variant}` : ""} ${path}`.trim(),
    );
