import { statSync } from "node:fs";
import { basename, relative, sep } from "node:path";
import { attempt } from "../common/attempt.js";
import { InputError, messageOf } from "../common/errors.js";
import { RESERVED_NAMES } from "../files/names.js";
import { readSoFar } from "../files/read.js";
import { writeWhole } from "../files/write.js";
import { renderAnnotations } from "../report/annotations.js";
import { type Format, type Renderer, type ReportOptions, render } from "../report/render.js";
import type { Run } from "../run/types.js";
import { EXIT_CODES, verdictOf } from "../run/verdict.js";
import type { ReportFlags } from "./options.js";

/** The longer of two endings that overlap comes first. */
const FORMAT_BY_ENDING: [string, Format][] = [
  [".sarif.json", "sarif"],
  [".sarif", "sarif"],
  [".json", "json"],
  [".html", "html"],
  [".htm", "html"],
  [".md", "markdown"],
  [".xml", "junit"],
  [".txt", "terminal"],
];

const CHUNK_LENGTH = 1 << 16;

function formatOf(path: string): Format {
  const format = FORMAT_BY_ENDING.find(([ending]) => path.toLowerCase().endsWith(ending))?.[1];
  if (format !== undefined) return format;
  throw new InputError(
    `--out ${path}: the extension picks the format. Use .json, .html, .md, .xml (JUnit), .sarif or .txt.`,
  );
}

/** The flags that name a file that the command reads. */
type InputFlags = Partial<
  Record<"tools" | "samples" | "config" | "contract" | "evidence" | "file" | "suppressions", unknown>
>;

/** Refuses, before any work, an `--out` that could not be written or that would replace an input. */
export function checkOutputs(flags: ReportFlags & InputFlags, server: string[] = []): void {
  const { tools, samples, config, contract, evidence, file, suppressions } = flags;
  const serverFiles = server.map((word) => word.replace(/^--[\w-]+=/, ""));
  for (const path of flags.out ?? []) {
    formatOf(path);
    if (statOf(path)?.isDirectory()) throw new InputError(`--out ${path}: it is a folder.`);
    checkNotRead(path, [tools, samples, config, contract, evidence, file, suppressions, serverFiles].flat());
  }
}

function checkNotRead(path: string, inputs: unknown[]): void {
  const old = statOf(path);
  const isInput =
    old?.isFile() && inputs.map(statOf).some((input) => input?.ino === old.ino && input.dev === old.dev);
  if (isInput)
    throw new InputError(`--out ${path}: this command reads that file. Give the report another name.`);
  if (RESERVED_NAMES.includes(basename(path).toLowerCase()))
    throw new InputError(`--out ${path}: argproof reads files of that name. Give the report another name.`);
}

/** Whoever reads or writes the path says what is wrong with it. */
function statOf(path: unknown) {
  return typeof path === "string" ? attempt(() => statSync(path, { bigint: true })) : undefined;
}

/** How a report is to look on this process's stdout. */
export function reportOptions({
  lang,
  failOn = "error",
  verbose,
  arguments: showsArguments,
}: Pick<ReportFlags, "lang"> & Partial<ReportFlags>): ReportOptions {
  const { stdout, env } = process;
  const colour = stdout.isTTY
    ? stdout.hasColors()
    : !env.NO_COLOR && /^(1|2|3|true)$/.test(env.FORCE_COLOR ?? "");
  return {
    language: lang,
    failOn,
    verbose,
    arguments: showsArguments,
    colour,
    width: stdout.columns || undefined,
  };
}

/** Delivers a run's report and sets the exit code. `view` takes the place of the terminal format. */
export async function emit(run: Run, flags: ReportFlags, view?: Renderer): Promise<void> {
  await deliver(
    (format, how) => (view && format === "terminal" ? view(run, how) : render(run, format, how)),
    flags,
  );
  process.exitCode = EXIT_CODES[verdictOf(run, flags.failOn)];
  if (process.env.GITHUB_ACTIONS === "true") {
    const inRepository = (file: string) =>
      relative(process.env.GITHUB_WORKSPACE ?? "", file).replaceAll(sep, "/");
    // GitHub reads both streams, and stdout may be a report that a program reads.
    for (const line of renderAnnotations(run, reportOptions(flags), inRepository)) process.stderr.write(line);
  }
}

/** Writes the `--out` files and prints the report. A file that can't be written stops nothing else. */
export async function deliver(
  draw: (format: Format, options: ReportOptions) => Iterable<string>,
  flags: ReportFlags,
): Promise<void> {
  const options = reportOptions(flags);
  const failures: string[] = [];
  for (const path of flags.out ?? []) {
    try {
      // Some inputs, such as a baseline behind a link, are known only once they have been read.
      checkNotRead(path, readSoFar());
      writeWhole(path, chunks(draw(formatOf(path), { ...options, colour: false, width: undefined })));
    } catch (error) {
      failures.push(messageOf(error));
    }
  }
  await print(draw(flags.format, options));
  if (failures.length > 0) throw new InputError(failures.join("\n"));
}

/** Writes to stdout no faster than it is read. A reader that leaves early, as `head` does, is no error. */
export async function print(pieces: Iterable<string>): Promise<void> {
  // The error reaches the callback below. Unheard as an event, it would also end the process.
  process.stdout.on("error", () => {});
  for (const chunk of chunks(pieces)) {
    const error = await new Promise<NodeJS.ErrnoException | null | undefined>((done) =>
      process.stdout.write(chunk, done),
    );
    if (error?.code === "EPIPE") return;
    if (error) throw new InputError(`Can't write the report to stdout: ${error.message}.`);
  }
}

function* chunks(pieces: Iterable<string>): Iterable<string> {
  let chunk = "";
  for (const piece of pieces) {
    chunk += piece;
    if (chunk.length < CHUNK_LENGTH) continue;
    yield chunk;
    chunk = "";
  }
  if (chunk !== "") yield chunk;
}
