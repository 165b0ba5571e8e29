import { HOOK_KEY } from "../../tool/audit-hook.js";
import type { TapChannel } from "../events.js";
import { idFromStdin, isUnansweredOnStdin } from "./requests.js";

const tap = (globalThis as unknown as { [HOOK_KEY]: TapChannel })[HOOK_KEY];

export const channel: TapChannel = {
  ...tap,
  currentId: () => tap.currentId() ?? idFromStdin(),
  isRunning: (id) => tap.isRunning(id) || isUnansweredOnStdin(id),
};
