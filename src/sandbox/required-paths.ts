// What a command must read in order to start: its runtime, its project and the paths that it names.
import { homedir, tmpdir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import type { Launch } from "../mcp/types.js";
import { ancestorsOf, findProgram, foldersIn, isInside, realPathOf, scriptAt, statOf } from "./paths.js";

/** Only an administrator writes here, and searching them would take seconds. */
export const SYSTEM = [
  "/usr",
  "/bin",
  "/sbin",
  "/lib",
  "/lib32",
  "/lib64",
  "/etc",
  "/nix/store",
  "/gnu/store",
];
const PROJECT_MARKS = ["package.json", "pyproject.toml", "pyvenv.cfg", "deno.json", "go.mod", "Gemfile"];
/** Node looks for these in every folder above a module. */
const LOOKED_UP = ["node_modules", "package.json"];
/** The parts of an installation prefix that contain programs. Its other folders may contain a user's data. */
const RUNTIME_PARTS = ["bin", "lib", "lib64", "libexec", "conf", "ssl"];
const SOURCE_FILE = /\.([cm]?[jt]sx?|py|rb|php|sh|jar|dll)$/;
const SHELL_SHEBANG = /^#!.*\b(ba|da|k|z)?sh\b/;

/** Inherited variables that tell a runtime where its code is. */
const CODE_VARIABLES =
  /^(NODE_(OPTIONS|PATH|EXTRA_CA_CERTS)|PYTHON(PATH|HOME)|VIRTUAL_ENV|LD_LIBRARY_PATH|CLASSPATH|(JAVA|GEM|VOLTA)_HOME|DOTNET_ROOT)$/;

/** Launchers that fetch a package. The unconfined start has filled their caches, so they can work offline. */
const LAUNCHERS: { names: string[]; paths(env: NodeJS.ProcessEnv, home: string): string[] }[] = [
  {
    names: ["npx", "npm"],
    paths: (env, home) => [
      ...["_npx", "_cacache"].map((part) =>
        join(env.npm_config_cache ?? env.NPM_CONFIG_CACHE ?? join(home, ".npm"), part),
      ),
      // The cache is keyed by the registry's address.
      env.npm_config_userconfig ?? env.NPM_CONFIG_USERCONFIG ?? join(home, ".npmrc"),
    ],
  },
  {
    names: ["go"],
    paths: (env, home) => [
      env.GOCACHE ?? join(env.XDG_CACHE_HOME ?? join(home, ".cache"), "go-build"),
      env.GOMODCACHE ?? join(env.GOPATH ?? join(home, "go"), "pkg/mod"),
    ],
  },
  {
    names: ["deno"],
    paths: (env, home) => [env.DENO_DIR ?? join(env.XDG_CACHE_HOME ?? join(home, ".cache"), "deno")],
  },
  {
    names: ["uvx", "uv"],
    paths: (env, home) => Object.values(uvFolders(env, home)),
  },
];

function uvFolders(env: NodeJS.ProcessEnv, home: string) {
  return {
    cache: env.UV_CACHE_DIR ?? join(env.XDG_CACHE_HOME ?? join(home, ".cache"), "uv"),
    data: join(env.XDG_DATA_HOME ?? join(home, ".local/share"), "uv"),
    settings: join(env.XDG_CONFIG_HOME ?? join(home, ".config"), "uv"),
  };
}

export const OFFLINE = { npm_config_offline: "true", npm_config_update_notifier: "false", UV_OFFLINE: "1" };

export class RequiredPaths {
  /** The home and temporary folders. Inside, they are empty except for the required paths. */
  readonly emptied: string[];
  readonly #home: string;

  constructor(readonly launch: Launch) {
    this.#home = launch.env.HOME || homedir();
    const folders = [
      this.#home,
      homedir(),
      launch.env.TMPDIR || "/tmp",
      tmpdir(),
      "/tmp",
      "/var/tmp",
      "/run",
    ];
    this.emptied = [...new Set(folders.flatMap((folder) => realPathOf(folder) ?? []))].filter(
      (folder) => folder !== "/",
    );
  }

  /** The paths that the command, its arguments and its variables lead to. */
  ofLaunch(): string[] {
    const { command, cwd, env } = this.launch;
    const settings = Object.entries(env).flatMap(([name, value = ""]) =>
      CODE_VARIABLES.test(name) || (value !== process.env[name] && name !== "PATH") ? value : [],
    );
    const given = command.flatMap(wordsOf);
    const words = [...new Set([...given, ...given.flatMap((word) => this.#wordsInWrapper(word))])];
    const named = [...words, ...settings.flatMap(wordsOf)].map((word) => resolve(cwd, word));
    const launchers = LAUNCHERS.filter(({ names }) => words.some((word) => names.includes(basename(word))));
    return this.#mountable([
      ...this.ofCode(cwd),
      ...[...words, "node"].flatMap((word) => this.#ofProgram(word)),
      ...named.flatMap((path) => (SOURCE_FILE.test(path) ? this.ofCode(path) : path)),
      ...launchers.flatMap((launcher) => launcher.paths(env, this.#home)),
    ]);
  }

  /** Programs on PATH that a failed start names, as in "kubectl not found", and that the sandbox has hidden. */
  ofProgramsNamedIn(error: string): string[] {
    const shown = [...SYSTEM, ...this.ofLaunch()];
    const paths = [...new Set(error.match(/[a-z][\w-]+/g))].flatMap((word) => this.#ofProgram(word));
    return this.#mountable(paths).filter((path) => !shown.some((folder) => isInside(path, folder)));
  }

  /** Folders that uv can't run without writing to: for its locks, and for what it learns of an interpreter. */
  writtenByUv(): string[] {
    const { cache, data } = uvFolders(this.launch.env, this.#home);
    const written = foldersIn(cache).filter((path) => /^(sdists|builds|interpreter)-v/.test(basename(path)));
    const interpreters = written
      .filter((path) => basename(path).startsWith("interpreter"))
      .flatMap(foldersIn);
    return [cache, ...written, ...interpreters, join(data, "tools")].flatMap(
      (path) => realPathOf(path) ?? [],
    );
  }

  /** A source file, program or package, with all that it may load. */
  ofCode(path: string): string[] {
    const real = realPathOf(path);
    if (real === undefined) return [];
    const folder = statOf(real)?.isDirectory() ? real : dirname(real);
    const above = [folder, ...ancestorsOf(folder)];
    const isPrefix = folder !== real && basename(folder) === "bin" && !this.emptied.includes(dirname(folder));
    return this.#mountable([
      path,
      // A version manager keeps its runtimes beside its shims.
      basename(folder) === "shims" ? dirname(folder) : folder,
      ...(isPrefix ? RUNTIME_PARTS.map((part) => join(dirname(folder), part)) : []),
      ...above.filter((each) => PROJECT_MARKS.some((mark) => statOf(join(each, mark)))),
      ...above.flatMap((each) => LOOKED_UP.map((name) => join(each, name))),
    ]);
  }

  /** A shell script that starts the server names programs and paths, as a command line does. */
  #wordsInWrapper(name: string): string[] {
    const { cwd, env } = this.launch;
    const script = scriptAt(findProgram(name, env.PATH, cwd) ?? resolve(cwd, name));
    if (!name.endsWith(".sh") && !SHELL_SHEBANG.test(script)) return [];
    return script
      .replace(/(^|\s)#.*/g, "$1")
      .replace(/(?<=^|[\s=])~(?=\/)/g, this.#home)
      .replace(/\$\{?(\w+)\}?/g, (all, variable) => (variable === "PATH" ? all : (env[variable] ?? all)))
      .split("\n")
      .flatMap(wordsOf);
  }

  #ofProgram(name: string, isInterpreter = false): string[] {
    const program = findProgram(name, this.launch.env.PATH, this.launch.cwd);
    if (program === undefined) return [];
    // Python finds its virtual environment from the link's own location, not from its target.
    const prefix = dirname(dirname(program));
    return [
      ...this.ofCode(program),
      ...(statOf(join(prefix, "pyvenv.cfg")) ? this.ofCode(prefix) : []),
      ...(isInterpreter ? [] : shebangOf(program).flatMap((word) => this.#ofProgram(word, true))),
    ];
  }

  #mountable(paths: string[]): string[] {
    return [...new Set(paths)].filter((path) => {
      const real = realPathOf(path);
      return (
        real && !/^\/(dev|proc|sys)(\/|$)/.test(real) && !this.emptied.some((each) => isInside(each, real))
      );
    });
  }
}

/** The text itself, and its parts as a shell line, an option or a search path would have them. */
function wordsOf(text: string): string[] {
  const quoted = [...text.matchAll(/"([^"]+)"|'([^']+)'/g)].map((match) => match[1] ?? match[2] ?? "");
  const parts = [text.slice(text.indexOf("=") + 1), ...text.split(":"), ...text.split(/[\s=:,;]+/)];
  return [...new Set([text, ...quoted, ...parts])].filter((word) => word !== "");
}

function shebangOf(program: string): string[] {
  return /^#!\s*(.+)/.exec(scriptAt(program))?.[1]?.split(/\s+/) ?? [];
}
