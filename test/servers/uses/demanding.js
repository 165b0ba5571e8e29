// Handlers that keep a log, or that want more of a call than their schemas say.
import { appendFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { z } from "zod";
import { api, reply, start, text, tool } from "./serve.js";

const fail = (message) => {
  throw new Error(message);
};
const log = (line) => appendFileSync(`${tmpdir()}/server.log`, `${line}\n`);
const kinds = Array.from({ length: 200 }, (_, n) => `- shop.kind${n}`);

tool("logs", { name: text() }, async ({ name }) => {
  log(`Looking up ${name}`);
  const response = await fetch(`https://api.example.invalid/items/${name}`);
  if (!response.ok) for (const step of ["It went wrong", "No retry is left", "Giving up"]) log(step);
  return reply(null);
});
tool("lists_kinds", { name: text(), kind: text() }, ({ name, kind }) =>
  kind.startsWith("shop.") ? api("POST", "/", { name, kind }) : fail(`Must be one of:\n${kinds.join("\n")}`),
);
tool("two_units", { from: text(), to: text() }, ({ from, to }) =>
  from === "km" && to === "km" ? reply(1) : fail("Unknown unit. Supported units: km, mi"),
);
tool("asks_for_more", { note: z.int().optional(), until: text("A date").optional() }, ({ note, until }) =>
  note === undefined && /^\d{4}-/.test(until ?? "") ? reply(until) : fail("until must be given"),
);
tool("never_works", { token: text() }, () => fail(`Not a token. Its parts are:\n${kinds.join("\n")}`));
tool("drops_filter", { query: z.strictObject({ owner: text().optional() }) }, () => api("GET", "/items"));
tool("ascii_only", { city: text() }, ({ city }) => api("GET", "/near", undefined, { "x-city": city }));

await start();
