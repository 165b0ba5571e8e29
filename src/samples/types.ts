import type { Json } from "../json/value.js";
import type { Origin } from "../run/types.js";

/** One set of arguments for one tool. */
export interface Sample {
  id: string;
  tool: string;
  /** Exact text on one line; absent where the `arguments` member is left out. Only a host takes text that is not JSON. */
  text?: string;
  origin: Origin;
  /** For a generated sample: what it tries, and the pointer of the field that it varies. */
  scenario?: string;
  path?: string;
  principal?: string;
  /** The reference verdict, and for a valid sample whether it keeps the schema's formats too. */
  valid?: boolean;
  formatValid?: boolean;
}

/** The scenario of the valid sample that a tool's other samples are one step from. */
export const BASE_SCENARIO = "base";
/** The same arguments, sent last, which shows what changes with no change of arguments. */
export const BASE_AGAIN_SCENARIO = "base-again";

/** A sample given in code. Pass `arguments` as JSON text in `argumentsText` where the spelling matters. */
export interface GivenSample {
  id?: string;
  tool: string;
  arguments?: Json;
  argumentsText?: string;
}
