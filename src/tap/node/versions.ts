import { readFileSync } from "node:fs";
import { attempt } from "../../common/attempt.js";
import type { Json } from "../../json/value.js";
import type { Stack } from "../../run/types.js";
import type { ProofEvent } from "../events.js";
import { mode } from "./channel.js";
import { callSites } from "./inspector.js";
import { pathOf } from "./own-frames.js";

const UNKNOWN = "unknown";
const SDK_PACKAGES: Record<string, string[]> = {
  sdk1: ["@modelcontextprotocol/sdk"],
  sdk2: ["@modelcontextprotocol/server"],
  fastmcp: ["@modelcontextprotocol/sdk", "fastmcp"],
};
const VALIDATOR_PACKAGES: Record<string, string> = { zod3: "zod", zod4: "zod", "json-schema": "ajv" };
const AJV_OPTIONS = ["useDefaults", "coerceTypes", "removeAdditional", "validateFormats"];

interface Ajv {
  opts: Record<string, Json | undefined>;
  _cache?: Map<unknown, unknown>;
}

interface StandardSchema {
  shape?: Record<string, StandardSchema>;
  _zod?: {
    version?: Record<"major" | "minor" | "patch", number>;
    def?: { shape?: Record<string, StandardSchema> };
  };
  "~standard"?: { validate(value: unknown): unknown; jsonSchema?: { input(options: object): unknown } };
}

interface Described {
  stack: Stack;
  schema?: unknown;
}

const ajvInstances: WeakRef<Ajv>[] = [];

/** Ajv's constructor assigns `_compilations`, which shows each instance to a setter that it inherits. */
export function watchAjv(): void {
  Object.defineProperty(Object.prototype, "_compilations", {
    configurable: true,
    set(this: Ajv, value: unknown) {
      Object.defineProperty(this, "_compilations", {
        value,
        writable: true,
        enumerable: true,
        configurable: true,
      });
      if (ajvInstances.length < 100) ajvInstances.push(new WeakRef(this));
    },
  });
}

/** Versions come from the packages whose code was seen running. Inside a bundle they are unknown. */
export function describeLibraries(
  files: string[],
  tools: Described[],
): Pick<ProofEvent, "versions" | "options"> {
  const versions: Record<string, string> = { node: process.versions.node };
  const loaded = packagesOf(files);
  for (const [name, version] of loaded)
    if (/^(@modelcontextprotocol\/(sdk|server)|fastmcp)$/.test(name)) versions[name] = version;
  const frameworks = new Set(tools.map(({ stack }) => stack.framework ?? ""));
  for (const name of [...frameworks].flatMap((framework) => SDK_PACKAGES[framework] ?? []))
    versions[name] ??= UNKNOWN;
  if (Object.keys(versions).length === 1) versions.sdk = UNKNOWN;

  const examples = new Map(
    tools.map(({ stack, schema }) => [stack.validator, schema as StandardSchema | undefined]),
  );
  for (const [validator, schema] of examples) {
    if (validator === undefined || (validator === "json-schema" && schema === undefined)) continue;
    const name = VALIDATOR_PACKAGES[validator] ?? validator;
    versions[name] = (schema && validatorVersion(name, schema)) ?? versions[name] ?? UNKNOWN;
  }
  const jsonSchema = examples.get("json-schema");
  if (jsonSchema) return { versions, options: ajvOptions(jsonSchema) };
  // Other validators have no options that correct: their schemas say it all.
  return { versions, options: frameworks.has("low-level") ? undefined : {} };
}

function validatorVersion(name: string, schema: StandardSchema): string | undefined {
  // SDK 1.x wraps a shape in an object of its own copy of zod.
  const own = Object.values(schema._zod?.def?.shape ?? schema.shape ?? {})[0] ?? schema;
  const version = own._zod?.version;
  if (version) return `${version.major}.${version.minor}.${version.patch}`;
  // The probe may run a preprocess step of the user's, which a live server must be spared.
  return mode === "live" ? undefined : packagesOf(filesThatRead(own)).get(name);
}

/** Hands the schema a value that throws at the first look, and notes who looked. */
function filesThatRead(schema: StandardSchema): string[] {
  let files: string[] = [];
  const look = (): never => {
    if (files.length === 0) files = callSites().flatMap((site) => site.getFileName() ?? []);
    throw new Error("argproof: version probe");
  };
  const probe = new Proxy({}, { get: look, has: look, ownKeys: look, getPrototypeOf: look });
  void (async () => schema["~standard"]?.validate(probe))().catch(() => {});
  return files;
}

function ajvOptions(schema: StandardSchema): Record<string, Json> | undefined {
  const compiled = schema["~standard"]?.jsonSchema?.input({ target: "draft-2020-12" });
  const ajv = ajvInstances.map((each) => each.deref()).find((each) => each?._cache?.has(compiled));
  return ajv && Object.fromEntries(AJV_OPTIONS.map((option) => [option, ajv.opts[option] ?? false]));
}

function packagesOf(files: string[]): Map<string, string> {
  const paths = files.map(pathOf);
  const folders = new Set(
    paths.flatMap((path) => /^.*node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/.exec(path) ?? []),
  );
  const packages = new Map<string, string>();
  for (const folder of folders) {
    const manifest = attempt(() => JSON.parse(readFileSync(`${folder}/package.json`, "utf8")));
    if (manifest && !packages.has(manifest.name)) packages.set(manifest.name, manifest.version);
  }
  return packages;
}
