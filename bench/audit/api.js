// `node api.js SAMPLES.jsonl COMMAND…`: the same audit through `argproof/audit`.
import { audit } from "../../dist/api.js";

const [samples, ...command] = process.argv.slice(2);
const run = await audit({ dryRun: true, command, samples });
if (run.tools.some(({ mode }) => mode !== "dry-run")) process.exitCode = 2;
