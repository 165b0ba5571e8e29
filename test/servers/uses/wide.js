// One tool with as many optional fields as the first argument says, all sent on.
import { api, start, text, tool } from "./serve.js";

const fields = Array.from({ length: Number(process.argv[2]) }, (_, index) => [
  `field${index}`,
  text().optional(),
]);
tool("wide", Object.fromEntries(fields), (args) => api("POST", "/wide", args));

await start();
