import { HOOK_KEY } from "../../tool/audit-hook.js";
import type { TapChannel } from "../events.js";
import { idFromStdin } from "./requests.js";

const tap = (globalThis as unknown as { [HOOK_KEY]: TapChannel })[HOOK_KEY];

export const channel: TapChannel = { ...tap, currentId: () => tap.currentId() ?? idFromStdin() };
