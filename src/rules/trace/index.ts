import type { Rule } from "../rule.js";
import { defaultDiffers } from "./default-differs.js";
import { defaultHidden } from "./default-hidden.js";
import { defaultNotApplied } from "./default-not-applied.js";
import { invalidAccepted } from "./invalid-accepted.js";
import { invalidReplaced } from "./invalid-replaced.js";
import { invalidSucceeded } from "./invalid-succeeded.js";
import { keyDropped } from "./key-dropped.js";
import { meaningChanged } from "./meaning-changed.js";
import { noAnswer } from "./no-answer.js";
import { serverCrashed } from "./server-crashed.js";
import { validChanged } from "./valid-changed.js";
import { validRejected } from "./valid-rejected.js";
import { valueConverted } from "./value-converted.js";
import { wrongErrorChannel } from "./wrong-error-channel.js";

export const TRACE_RULES: Rule[] = [
  serverCrashed,
  noAnswer,
  meaningChanged,
  invalidAccepted,
  invalidReplaced,
  defaultDiffers,
  keyDropped,
  invalidSucceeded,
  valueConverted,
  validChanged,
  validRejected,
  defaultHidden,
  defaultNotApplied,
  wrongErrorChannel,
];
