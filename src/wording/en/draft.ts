import type { PolicyKey } from "../../policy/types.js";

const QUESTIONS: Record<PolicyKey, string> = {
  onMissing: "A field with a default is left out",
  onNull: "null is sent where the schema allows none",
  onEmptyString: '"" is sent',
  onQuoted: '"10" is sent for 10',
  onUnknownKey: "A key is unknown or misspelled",
};

/** The comments of a contract that `init` drafts, and what it says afterwards. */
export const draft = {
  intro: "Drafted from what the server does today. Settle each point that is marked to decide, then run:",
  owners: "Who signs the acceptance table, and when they look at it again.",
  correctedBy: "The one layer that may correct.",
  policy: "What may be corrected. A key that is left out is undecided.",
  through: "The hosts that call this server. Rows 1 and 6 need one.",
  principals: "Who may not make which call. Row 5 needs a case that is refused, such as",
  backend: "What the back ends answer in the sandbox, where a handler's check depends on it.",
  waive: "A row that can't be checked may be waived.",
  findings: "Today's findings, none of them agreed. Fix each, or accept it with a reason.",
  nonePassed: "No sample was seen to pass.",
  sensitive: "Its sample has a sensitive value, so none is written here.",
  defaultInUse: (field: string, value: string, place: string, advertised?: string) =>
    `When ${field} is left out, the handler uses ${value} (${place}). ${advertised ? `The schema says ${advertised}.` : "The schema gives no default."}`,
  agreeDefault: "If that is meant, agree it with this case:",

  question: (key: PolicyKey, strict: string, other: string) => `${QUESTIONS[key]}: ${strict} or ${other}.`,
  notStrict: (choice: string, sample: string) => `Today it is not "${choice}": see ${sample}.`,
  unseen: "What the handlers receive was not seen.",
  today: "This is what it does today.",
  bothFit: "Both fit what it does today.",
  neither: (samples: string[]) => `Today it keeps to neither: see ${samples.join(" and ")}.`,
  published: "The tools publish this, and do it.",
  unadvertised: (choice: string, sample: string) =>
    `Today it acts as "${choice}", unadvertised: see ${sample}.`,

  drafted: (file: string, points: number) => `Drafted ${file}, with ${points} points marked DECIDE.`,
  variables: (names: string) => `It contains no secret. Before you use it, set ${names}.`,
};
