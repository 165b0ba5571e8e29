import { homedir } from "node:os";
import { basename, sep } from "node:path";
import { getOwn } from "../json/value.js";
import { isSecretName } from "../privacy/credentials.js";

export interface Surroundings {
  /** The folder that the host would have open. */
  workspace: string;
  /** Collects the values that are to be masked. */
  secrets: string[];
}

const VARIABLE = /\$\{([^{}]*)\}/g;
const FROM_ENVIRONMENT = /^(?:env:)?([A-Za-z_][\w()]*)(?::-(.*))?$/s;

/** Fills in the variables of every host. Each host's forms are distinct, so the host need not be known. */
export function expandVariables(
  text: string,
  { workspace, secrets }: Surroundings,
  fail: (problem: string) => never,
): string {
  const predefined = {
    workspaceFolder: workspace,
    workspaceRoot: workspace,
    workspaceFolderBasename: basename(workspace),
    userHome: homedir(),
    pathSeparator: sep,
    "/": sep,
  };

  function input(id: string): string {
    const name = `ARGPROOF_INPUT_${id.toUpperCase().replace(/\W/g, "_")}`;
    const value =
      process.env[name] ?? fail(`the host would prompt for "${id}". Give its value in the variable ${name}.`);
    secrets.push(value);
    return value;
  }

  function environment(whole: string, inside: string): string {
    const [, name, fallback] = FROM_ENVIRONMENT.exec(inside) ?? [];
    if (name === undefined) fail(`only the host can fill in ${whole}. Write its value in its place.`);
    const set = getOwn(process.env, name) ?? (name === "CLAUDE_PROJECT_DIR" ? workspace : undefined);
    if (set && isSecretName(name)) secrets.push(set);
    return (set || fallback) ?? set ?? fail(`the environment variable ${name} is not set.`);
  }

  return text.replace(VARIABLE, (whole, inside: string) => {
    if (inside.startsWith("input:")) return input(inside.slice("input:".length));
    return getOwn(predefined, inside) ?? environment(whole, inside);
  });
}

export function expandHome(path: string): string {
  return path.replace(/^~(?=$|[\\/])/, homedir);
}
