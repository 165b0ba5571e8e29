// How argproof drives a host. The built-in hosts and users' own files have the same shape.

export interface Adapter {
  /** The packages whose versions the run records. */
  packages?: string[];
  /** The host's settings that affect arguments. The run records them. */
  options?: Record<string, unknown>;
  /** The host is handed a value, not text, so a sample that is not JSON is skipped. */
  jsonOnly?: boolean;
  /** `false` saves starting the scripted model. */
  hasModel?: boolean;
  /** Connects the host to the server, which lists one tool at a time. */
  open(context: AdapterContext): Promise<Host>;
}

export interface AdapterContext {
  /** The mock server, to start over stdio. */
  server: { command: string; args: string[] };
  /** The scripted model. Its URL is an origin: an OpenAI client adds `/v1`. */
  model: { url: string; apiKey: string };
  /** `import()`, as it would resolve beside the host's packages. */
  load<Module>(specifier: string): Promise<Module>;
  /** The folder that `load` resolves from. */
  folder: string;
  /** What the variant after `NAME:` stands for. */
  options: Record<string, unknown>;
}

export interface Host {
  /**
   * Fetches the server's tool list again, before each tool's samples. A host with no model returns the
   * list. Without this method, the host is closed and opened again for each tool.
   */
  list?(): Promise<{ inputSchema: unknown }[] | undefined>;
  /** Runs one turn. The model makes the call by itself; a host with no model makes it from `sample`. */
  call(sample: { tool: string; text: string }): Promise<unknown>;
  close?(): unknown;
}
