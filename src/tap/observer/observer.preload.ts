// Reports what a confined server's validators return and what its calls try to do.
// It confines nothing: the sandbox does, and the tap loads this file only there.
import { syncBuiltinESMExports } from "node:module";
import { watchFiles } from "./files.js";
import { standInForNetwork } from "./network.js";
import { standInForPrograms } from "./programs.js";
import { watchRequests } from "./requests.js";
import { shortenTimers } from "./timers.js";
import { watchValidators } from "./validators.js";

watchRequests();
watchValidators();
standInForNetwork();
standInForPrograms();
watchFiles();
shortenTimers();
syncBuiltinESMExports();
