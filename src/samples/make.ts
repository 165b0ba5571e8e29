import { eachWithDeadline } from "../common/deadline.js";
import { tryParseExact } from "../json/text.js";
import type { Caveat } from "../run/caveats.js";
import { schemaDeadlineMs } from "../schema/prepare.js";
import type { Reference } from "../schema/reference.js";
import { notice } from "../wording/notice.js";
import { generateSamples } from "./generate.js";
import type { Sample } from "./types.js";

const LEAVES_FIELDS_UNTRIED = new Set(["fields-unreached", "fields-capped", "samples-capped"]);

export interface SampleRequest {
  tool: string;
  reference?: Reference;
  /** Given samples and contract cases. */
  written: Sample[];
  generates: boolean;
  /** The JSON text of the base to generate from. */
  example?: string;
}

export interface ToolSamples {
  samples: Sample[];
  caveats: Caveat[];
  /** The schema can't be used, so the samples have no verdict. */
  isTooSlow?: boolean;
}

/** Each tool's samples, with the reference verdict on each. */
export function makeSamples(requests: SampleRequest[]): Map<string, ToolSamples> {
  const made = new Map<string, ToolSamples>();
  eachWithDeadline(
    requests,
    ({ written }) => schemaDeadlineMs(written.length),
    (request) => made.set(request.tool, samplesOf(request)),
    ({ tool, written }) => {
      const caveats = [{ tool, notice: notice("schema-too-slow"), inconclusive: true }];
      made.set(tool, { samples: written, caveats, isTooSlow: true });
    },
  );
  return made;
}

function samplesOf({ tool, reference, written, generates, example }: SampleRequest): ToolSamples {
  const none = { samples: [], notices: generates ? [notice("schema-unusable")] : [] };
  const { samples, notices } = generates && reference ? generateSamples(tool, reference, example) : none;
  return {
    samples: [...samples, ...written].map((sample) => withVerdict(sample, reference)),
    caveats: notices.map((notice) => ({
      tool,
      notice,
      inconclusive: samples.length === 0 || LEAVES_FIELDS_UNTRIED.has(notice.code),
    })),
  };
}

export function withVerdict(sample: Sample, reference: Reference | undefined): Sample {
  const { id, tool, text, origin, scenario, path, principal } = sample;
  const value = text === undefined ? {} : tryParseExact(text);
  const valid = reference && value !== undefined && reference.isValid(value);
  const formatValid = valid && reference.hasFormats ? reference.isFormatValid(value) : undefined;
  return { id, tool, text, origin, scenario, path, principal, valid, formatValid };
}
