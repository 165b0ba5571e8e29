import { scratchFolder } from "../../files/cleanup.js";
import { shippedFile } from "../../files/shipped.js";
import { Program } from "../../mcp/process.js";
import type { Job } from "./job.js";

/** What a program needs to run at all. Keys, tokens and proxies stay behind. */
const KEPT = ["PATH", "PATHEXT", "SYSTEMROOT", "COMSPEC", "LANG", "TZ"];

const SCRATCH_FOLDERS = ["HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "TMPDIR", "TEMP", "TMP"];

const NO_TELEMETRY = {
  DO_NOT_TRACK: "1",
  OTEL_SDK_DISABLED: "true",
  OPENAI_AGENTS_DISABLE_TRACING: "1",
  LANGSMITH_TRACING: "false",
  LANGCHAIN_TRACING_V2: "false",
  MASTRA_TELEMETRY_DISABLED: "1",
  MASTRA_OFFLINE: "true",
  MASTRA_AUTO_REFRESH_PROVIDERS: "false",
};

function hostEnvironment(scratch: string): NodeJS.ProcessEnv {
  return {
    ...Object.fromEntries(KEPT.map((name) => [name, process.env[name]])),
    ...Object.fromEntries(SCRATCH_FOLDERS.map((name) => [name, scratch])),
    ...NO_TELEMETRY,
  };
}

export interface HostProcess {
  program: Program;
  stop(): Promise<void>;
}

/** Starts a host in a scratch folder of its own. It loads its packages, and waits for its batches. */
export function startHost(job: Job): HostProcess {
  const scratch = scratchFolder();
  // The flag lets `import.meta.resolve` start from the folder where the host is installed.
  const node = [process.execPath, "--experimental-import-meta-resolve"];
  const program = new Program({
    command: [...node, shippedFile("host.js"), JSON.stringify(job)],
    cwd: scratch.path,
    env: hostEnvironment(scratch.path),
  });
  let stopping: Promise<void> | undefined;
  return { program, stop: () => (stopping ??= program.stop().then(scratch.remove)) };
}
