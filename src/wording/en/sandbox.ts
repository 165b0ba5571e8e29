import type { Finding } from "../../run/types.js";
import type { NoticeText, RuleText } from "../types.js";
import { field, toolsThat } from "./phrases.js";

const CONTAINER =
  "run argproof in a throw-away container with no network (docker run --rm --network none …) and pass --live-generated '*' there";

export const notices = {
  "sandbox-unsupported": ({ system }) =>
    `The sandbox needs Linux on x64 or arm64, and this is ${system}. To call the tool safely, ${CONTAINER}.`,
  "sandbox-absent": () =>
    `The sandbox needs bubblewrap, and bwrap is not on PATH. Install it (apt install bubblewrap, dnf install bubblewrap), or ${CONTAINER}.`,
  "sandbox-broken": ({ detail }) =>
    `The sandbox could not be set up (${detail}). Containers and Ubuntu 24.04 or later may forbid the user namespaces that bubblewrap needs. Allow them, or ${CONTAINER}.`,
  "sandbox-leaks": ({ doors }) =>
    `The sandbox failed its self-test, so it was not used. Left open: ${doors}. Check which bwrap is on PATH, or ${CONTAINER}.`,
  "sandbox-no-start": ({ detail }) =>
    `The server starts outside the sandbox but not inside, where it has no network and sees only its runtime and project. Name any other path that it reads with --sandbox-read PATH. If it needs a service to start, give it a test instance and use --live. It said: ${detail}`,
  "sandbox-unseen": ({ detail }) =>
    `In the sandbox, the valid sample ended in an error before anything was seen to accept it, so errors on the other samples prove nothing. Give the tool an example that works offline, or use --live on a test instance. It said: ${detail}`,
} satisfies Record<string, NoticeText>;

/** A rule's words, with those that claim too much for the sandbox's evidence replaced by what was seen. */
export function inSandbox(text: RuleText): RuleText {
  return {
    ...text,
    headline: (finding, tools) =>
      finding.variant === "validator"
        ? `${toolsThat(tools, "has a validator that passes", "have validators that pass")} values that the schema forbids`
        : text.headline(finding, tools),
    message: (finding) => whatWasSeen(finding) ?? text.message(finding),
  };
}

function whatWasSeen(finding: Finding): string | undefined {
  const { shownBy, constraint, value, as, before, after, default: advertised } = finding.facts ?? {};
  const broke = `${field(finding)} ${constraint}, and was ${value ?? "left out"}`;
  if (finding.variant === "validator")
    return `${broke}, yet the validator passed it. Any later check was not seen.`;
  if (shownBy === undefined) return undefined;
  if (constraint !== undefined) {
    if (as !== undefined) return `${broke}, yet it went out as the text ${as}.`;
    return `${broke}, yet ${value === undefined ? "the action went out without it" : "it went out unchanged"}.`;
  }
  const was = `${field(finding)} was ${before ?? "left out"}`;
  if (shownBy === "action")
    return `${was}, and ${after ? `went out as ${after}` : "the action went out without it"}.`;
  const same = `${was}, and the server acted exactly as it does ${after ? `for ${after}` : "without it"}.`;
  return advertised ? `${same} The advertised default is ${advertised}.` : same;
}
