// The server's own JavaScript and TypeScript files, and what the names in them stand for. None of it is run.

import { realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, resolve } from "node:path";
import { tsPlugin } from "@sveltejs/acorn-typescript";
import { type AnyNode, getLineInfo, type Identifier, type Literal, Parser, type Program } from "acorn";
import { attempt } from "../common/attempt.js";
import { childrenOf, isFunction, namesDeclaredBy, namesIn } from "../common/syntax.js";
import { isFile } from "../files/read.js";
import type { Position } from "../tap/events.js";
import { isUsersOwn, type Originals, sourceText } from "./originals.js";

const MOST_FILES = 3000;
/** Larger files are bundles or data, and take seconds to parse. */
const LONGEST_SOURCE = 2_000_000;
/** Found without parsing, since most files never need to be parsed. */
const IMPORT = /\b(?:from|import|require)\s*\(?\s*["']([^"'\n]+)["']/g;
const SCRIPT = /\.[cm]?[jt]sx?$/;

interface SourceFile {
  path: string;
  text: string;
  /** All of its nodes, the program first. Empty where it doesn't parse. */
  nodes?: AnyNode[];
}

const nameOf = (node: Identifier | Literal) => (node.type === "Identifier" ? node.name : node.value);

export class Project {
  readonly #files = new Map<string, SourceFile>();
  readonly #parents = new Map<AnyNode, AnyNode>();
  readonly #fileOfProgram = new Map<AnyNode, SourceFile>();

  /** Reads `entries` and all that they import from the user's own code. */
  constructor(
    entries: string[],
    readonly originals: Originals,
  ) {
    const reached = new Set(entries.filter(isUsersOwn));
    for (const each of reached) {
      for (const path of originals.filesOf(each)) {
        const text = this.#files.has(path) || this.#files.size >= MOST_FILES ? undefined : sourceText(path);
        if (text === undefined || text.length > LONGEST_SOURCE) continue;
        this.#files.set(path, { path, text });
        for (const [, specifier = ""] of text.matchAll(IMPORT)) {
          const imported = importedFile(path, specifier);
          if (imported) reached.add(imported);
        }
      }
    }
  }

  /** The nodes of each file whose text passes `test`. */
  nodesOfFiles(test: (text: string) => boolean): AnyNode[][] {
    return [...this.#files.values()].filter(({ text }) => test(text)).map((file) => this.#nodesOf(file));
  }

  positionOf(node: AnyNode): Position {
    const { path, text } = this.#fileOf(node);
    const { line, column } = getLineInfo(text, node.start);
    return { file: path, line, column: column + 1 };
  }

  /** What a variable is initialised or declared as. The program itself stands for `import * as`. */
  definitionOf(use: Identifier): AnyNode | undefined {
    for (let scope = this.#parents.get(use); scope; scope = this.#parents.get(scope)) {
      if (isFunction(scope) && scope.params.flatMap(namesIn).includes(use.name)) return undefined;
      for (const child of childrenOf(scope)) {
        const statement = (child.type === "ExportNamedDeclaration" && child.declaration) || child;
        const found = this.#declaredBy(statement, use.name);
        if (found || namesDeclaredBy(statement).includes(use.name)) return found;
      }
    }
    return undefined;
  }

  exportOf(program: Program, name: unknown, visited = new Set<Program>()): AnyNode | undefined {
    if (visited.has(program)) return undefined;
    visited.add(program);
    for (const statement of program.body) {
      const from = (exported: unknown) => {
        const source = this.#moduleOf(statement);
        return source && this.exportOf(source, exported, visited);
      };
      let found: AnyNode | undefined;
      if (statement.type === "ExportDefaultDeclaration" && name === "default") found = statement.declaration;
      else if (statement.type === "ExportAllDeclaration" && !statement.exported) found = from(name);
      else if (statement.type === "ExportNamedDeclaration") {
        const local = statement.specifiers?.find(({ exported }) => nameOf(exported) === name)?.local;
        if (local) found = statement.source ? from(nameOf(local)) : local;
        else if (statement.declaration) found = this.#declaredBy(statement.declaration, name);
      }
      if (found) return found;
    }
    return undefined;
  }

  #declaredBy(statement: AnyNode, name: unknown): AnyNode | undefined {
    if (statement.type === "VariableDeclaration") {
      return (
        statement.declarations.find(({ id }) => id.type === "Identifier" && id.name === name)?.init ??
        undefined
      );
    }
    if (/^(Function|TSEnum)Declaration$/.test(statement.type)) {
      return (statement as { id?: Identifier }).id?.name === name ? statement : undefined;
    }
    if (statement.type !== "ImportDeclaration") return undefined;
    const specifier = statement.specifiers.find(({ local }) => local.name === name);
    const source = specifier && this.#moduleOf(statement);
    if (!source || specifier.type === "ImportNamespaceSpecifier") return source;
    return this.exportOf(
      source,
      specifier.type === "ImportSpecifier" ? nameOf(specifier.imported) : "default",
    );
  }

  #moduleOf(statement: AnyNode): Program | undefined {
    const specifier = String((statement as { source?: Literal }).source?.value);
    const imported = importedFile(this.#fileOf(statement).path, specifier);
    const [path, ...others] = imported ? this.originals.filesOf(imported) : [];
    const file = path && others.length === 0 ? this.#files.get(path) : undefined;
    return file && (this.#nodesOf(file)[0] as Program | undefined);
  }

  #fileOf(node: AnyNode): SourceFile {
    const parent = this.#parents.get(node);
    return parent ? this.#fileOf(parent) : (this.#fileOfProgram.get(node) as SourceFile);
  }

  #nodesOf(file: SourceFile): AnyNode[] {
    if (file.nodes) return file.nodes;
    const program = parseSource(file);
    file.nodes = program ? [program] : [];
    if (program) this.#fileOfProgram.set(program, file);
    for (const node of file.nodes) {
      for (const child of childrenOf(node)) {
        this.#parents.set(child, node);
        file.nodes.push(child);
      }
    }
    return file.nodes;
  }
}

function parseSource({ path, text }: SourceFile): Program | undefined {
  const parser = /tsx?$/.test(path) ? Parser.extend(tsPlugin({ jsx: path.endsWith("x") })) : Parser;
  const as = (sourceType: "module" | "commonjs") =>
    attempt(() => parser.parse(text, { ecmaVersion: "latest", sourceType, locations: parser !== Parser }));
  return as("module") ?? as("commonjs");
}

/** As Node or TypeScript would resolve it. A package counts where it is a link into the user's workspace. */
function importedFile(from: string, specifier: string): string | undefined {
  const path = resolve(dirname(from), specifier);
  const spellings = [
    path,
    path.replace(/js(x?)$/, "ts$1"),
    ...[".ts", ".js", "/index.ts", "/index.js"].map((end) => path + end),
  ];
  const found = specifier.startsWith(".")
    ? spellings.find(isFile)
    : attempt(() => createRequire(from).resolve(specifier));
  const real = found && SCRIPT.test(found) ? attempt(() => realpathSync(found)) : undefined;
  return real && isUsersOwn(real) ? real : undefined;
}
