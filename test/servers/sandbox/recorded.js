// The two recorded low-level set-ups. The handler posts what it got, which shows it in the sandbox.
import { readFileSync } from "node:fs";
import { z } from "zod";
import { send, serve } from "./serve.js";

const { servers } = JSON.parse(readFileSync(new URL("../../truth/servers.json", import.meta.url), "utf8"));
const { id, advertised } = servers.find((server) => server.id === process.argv[2]);

const inputs = {
  limit: z.object({ limit: z.number().int().min(1).max(50).default(20) }),
  create_event: z.object({
    title: z.string().min(1),
    date: z.string().regex(/^\d{4}-\d{2}-\d{2}$/),
    attendees: z.array(z.email()).default([]),
    allDay: z.boolean().optional(),
  }),
};

const tool = (name) => ({
  schema: advertised[name],
  run: (args) =>
    send("POST", "/echo", { got: id === "sdk1-low-zod" ? inputs[name].parse(args) : args }).catch(() => {}),
});
await serve({ limit: tool("limit"), create_event: tool("create_event") });
