// A report of 20,000 traces in Chromium: from opening the file until a filter has answered.
import { mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { launchBrowser } from "../../test/report/browser.js";
import { fullRun, tool } from "../../test/report/runs.js";
import { onPath } from "../../test/support/needs.js";
import { cli, command, interleave } from "../measure.js";

/** 200 tools share the traces of a small run through a host, each with a query of ordinary length. */
function runOf(size) {
  const small = fullRun();
  const withQuery = (text, index) =>
    text && JSON.stringify({ query: `running shoes in size ${index}`, ...JSON.parse(text) });
  const traces = Array.from({ length: size }, (_, index) => {
    const trace = small.traces[index % 4];
    const sample = index >> 1;
    const name = `tool_${sample % 200}`;
    const [made, sent, received] = [trace.made, trace.sent, trace.received].map((text) =>
      withQuery(text, sample),
    );
    return { ...trace, tool: name, sample: `${name}/${sample}`, made, sent, received };
  });
  return { ...small, tools: Array.from({ length: 200 }, (_, index) => tool(`tool_${index}`)), traces };
}

export default async function* html() {
  if (!onPath("chromium")) return console.log("  skipped: needs chromium on PATH");
  const folder = mkdtempSync(join(tmpdir(), "argproof-bench-"));
  const browser = await launchBrowser(onPath("chromium"));
  try {
    const write = (size) => {
      writeFileSync(join(folder, `${size}.json`), JSON.stringify(runOf(size)));
      return command([...cli, "report", `${size}.json`, "--out", `${size}.html`], { cwd: folder });
    };
    const { small, large } = await interleave({ small: write(2000), large: write(20_000) }, 3);
    yield {
      what: "writing 20,000 traces as HTML, against 2,000",
      ratio: large / small,
      atMost: 12,
      detail: `${large.toFixed(0)} ms`,
    };

    const file = join(folder, "20000.html");
    const use = async () => {
      const page = await browser.newPage();
      await page.goto(pathToFileURL(file).href);
      await page.locator("#filter-tool").selectOption({ label: "tool_7" });
      await page.locator("#traces [role=status]", { hasText: "1–20 of 100" }).waitFor();
      await page.close();
    };
    const { usable } = await interleave({ usable: use }, 5);
    const detail = `${usable.toFixed(0)} ms, ${(statSync(file).size / 1e6).toFixed(1)} MB`;
    yield {
      what: "20,000 traces opened and filtered, against two seconds",
      ratio: usable / 2000,
      atMost: 1,
      detail,
    };
  } finally {
    await browser.close();
    rmSync(folder, { recursive: true });
  }
}
