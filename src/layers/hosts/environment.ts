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

export function hostEnvironment(scratch: string): NodeJS.ProcessEnv {
  return {
    ...Object.fromEntries(KEPT.map((name) => [name, process.env[name]])),
    ...Object.fromEntries(SCRATCH_FOLDERS.map((name) => [name, scratch])),
    ...NO_TELEMETRY,
  };
}
