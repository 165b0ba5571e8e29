// Gives each finding its line in the user's own code.

import { relative, sep } from "node:path";
import { attempt } from "../common/attempt.js";
import { groupBy } from "../common/group.js";
import { getOrCompute } from "../common/once.js";
import { lastKey, parentPointer } from "../json/pointer.js";
import { getOwn } from "../json/value.js";
import type { Location } from "../run/location.js";
import type { Finding, Tool } from "../run/types.js";
import type { Observation } from "../server/observation.js";
import type { Position, ProofEvent } from "../tap/events.js";
import { Declarations } from "./declarations.js";
import { isUsersOwn, Originals, programLines } from "./originals.js";
import { Project } from "./project.js";

/** What these rules find is mended where the value is used, and not where it is declared. */
const RULES_OF_USE = /^value-(unescaped|swallowed|clamped|garbled)$/;
/** A longer line is minified. It is left out whole, since a part of a secret could not be masked. */
const LONGEST_LINE = 300;

export interface LocatorInput {
  tools: Tool[];
  proofs: ProofEvent[];
  observations: readonly Observation[];
  /** Locations are relative to this folder. */
  cwd: string;
}

export function withLocations(findings: Finding[], input: LocatorInput): Finding[] {
  const locator = new Locator(input);
  return findings.map((finding) => {
    const location = attempt(() => locator.locate(finding));
    return location ? { ...finding, location } : finding;
  });
}

class Locator {
  readonly #originals = new Originals();
  readonly #lines = new Map<string, string[] | undefined>();
  readonly #tools: Map<string | undefined, Tool>;
  readonly #reported: Map<string, ProofEvent["tools"][number]>;
  readonly #bySample: Map<string | undefined, Observation[]>;
  /** For each line that acts, the tools whose calls pass through it. */
  readonly #toolsByLine = new Map<string, Set<string>>();
  #declarations: Declarations | undefined;

  constructor(readonly input: LocatorInput) {
    const { tools, proofs, observations } = input;
    this.#tools = new Map(tools.map((tool) => [tool.name, tool]));
    this.#reported = new Map(proofs.flatMap((proof) => proof.tools).map((tool) => [tool.name, tool]));
    this.#bySample = groupBy(observations, ({ sample }) => sample.id);
    for (const observation of observations) {
      for (const line of framesOf(observation).map(lineId)) {
        this.#toolsByLine.set(line, (this.#toolsByLine.get(line) ?? new Set()).add(observation.sample.tool));
      }
    }
  }

  locate(finding: Finding): Location | undefined {
    const tool = this.#tools.get(finding.tool);
    const position = tool && (this.#actingLine(finding) ?? this.#declaration(tool, finding.path));
    const text = position && isUsersOwn(position.file) ? this.#textAt(position) : undefined;
    if (!position || text === undefined) return undefined;
    const file = relative(this.input.cwd, position.file).split(sep).join("/");
    return { ...position, file, text: text.length > LONGEST_LINE ? undefined : text.trim() };
  }

  /** The innermost frame of the example's actions that names the field. One that tools share is a wrapper's. */
  #actingLine({ rule, path, samples }: Finding): Position | undefined {
    if (!RULES_OF_USE.test(rule) || !path) return undefined;
    const namesField = (position: Position) =>
      this.#textAt(position)
        ?.split(/[^\p{L}\p{N}_$]+/u)
        .includes(lastKey(path));
    return (this.#bySample.get(samples[0]) ?? [])
      .flatMap(framesOf)
      .filter((frame) => this.#toolsByLine.get(lineId(frame))?.size === 1)
      .map((frame) => this.#originals.positionOf(frame))
      .find((position) => position && namesField(position));
  }

  #declaration(tool: Tool, path = ""): Position | undefined {
    const { fields, location } = this.#reported.get(tool.name) ?? {};
    for (let at = path.replace(/\/(\d+|\*)(?=\/|$)/g, "/0"); at !== ""; at = parentPointer(at)) {
      if (getOwn(fields, at)) return getOwn(fields, at);
    }
    if (location) return location;
    const entries = this.input.proofs.flatMap((proof) => proof.files ?? []);
    this.#declarations ??= new Declarations(new Project(entries, this.#originals));
    return this.#declarations.positionOf(tool, path);
  }

  #textAt({ file, line }: Position): string | undefined {
    return getOrCompute(this.#lines, file, programLines)?.[line - 1];
  }
}

const lineId = ({ file, line, column }: Position) => `${file}:${line}:${column}`;

const framesOf = ({ events }: Observation) =>
  events.flatMap((event) => (event.type === "effect" && event.stack) || []);
