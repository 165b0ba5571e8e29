import { expect, test } from "vitest";
import { lint, object } from "./support.js";

const facts = (rule, field) => lint(rule, object({ field }))[0]?.facts;

test.each([
  ["integer", "Rows to show. Defaults to 25.", "25"],
  ["integer", "Rows to show (default: 25, max: 100)", "25"],
  ["integer", "Rows to show [default=25]", "25"],
  ["integer", "Rows to show, default 25", "25"],
  ["integer", "The default value is 1,000.", "1000"],
  ["integer", "Rows to show, 25 by default.", "25"],
  ["integer", "Wait in milliseconds. Default: 5000ms", "5000"],
  ["integer", "Depth. Default: `-1`", "-1"],
  ["integer", "Rows to show. **Default:** 25", "25"],
  ["integer", "한 번에 가져올 개수 (기본값: 10)", "10"],
  ["number", "Heat of the sampling, defaulting to 0.7.", "0.7"],
  ["boolean", "Follow links. Default: True", "true"],
  ["boolean", "When false (the default), drafts are left out.", "false"],
  ["string", "Encoding. Defaults to utf-8.", '"utf-8"'],
  ["string", "The folder (default: '.')", '"."'],
  ["string", "Locale (default en-US)", '"en-US"'],
  ["string", "Order: 'asc' (default) or 'desc'", '"asc"'],
  ["string", "Version. Default is 2.1", '"2.1"'],
  ["integer", "Commits to walk back. Falls back to 25.", "25"],
  ["number", "Seconds to wait (30 if omitted)", "30"],
  ["integer", "If not specified, 50 rows are returned.", "50"],
  ["string", "Region. 'eu' is used when this is left out.", '"eu"'],
  ["boolean", "Whether archived boards are listed. Off by default.", "false"],
  ["string", "Travel mode: driving (default), walking, or transit", '"driving"'],
  ["integer", "Rows to show. Defaults\u00a0to\u00a025.", "25"],
  ["integer", "개수 (기본값: 10)".normalize("NFD"), "10"],
  ["array", "Columns. Default: ['id', 'name']", '["id","name"]'],
])("a %s described as %j states the default %s", (type, description, stated) => {
  expect(facts("default-only-in-prose", { type, description })).toEqual({ stated });
});

test.each([
  ["string", "Branch. Defaults to the default branch."],
  ["string", "Start time. Defaults to now."],
  ["string", "Start time. Defaults to 7 days ago."],
  ["string", "Folder (default: current directory)"],
  ["string", "Filter. Default: None"],
  ["string", "Filter (default: null)"],
  ["string", "The default branch, if it is to change."],
  ["string", "Default language."],
  ["string", "The user's default address: street and city."],
  ["string", "Default currency: the one to bill in."],
  ["string", "Hidden files are skipped by default."],
  ["integer", "Overrides the default 30 second timeout."],
  ["integer", "Default: 10 for lists. Default: 50 for tables."],
  ["integer", "Defaults to 10 for lists and 50 for tables."],
  ["integer", "Set to 0 to use the default."],
  ["integer", "Start, in epoch seconds. Defaults to 24 hours ago."],
  ["string", "Language. Falls back to 'en' where there is no translation."],
  ["string", "New title (unchanged if omitted)"],
  ["string", "Zone. If omitted, the user's own is taken."],
  ["string", "Leave it out for local time (default)."],
  ["integer", "Start. If omitted, 7 days ago."],
  ["boolean", "Skip the cache. Caching is enabled by default."],
  ["boolean", "Make it the default. True or false."],
])("a %s described as %j states no default", (type, description) => {
  expect(facts("default-only-in-prose", { type, description })).toBeUndefined();
});

test.each([
  [{ type: "integer", default: 20 }, "Rows (default: 10)", "10"],
  [{ type: "integer", default: 100 }, "Rows (default: 10, max: 100)", "10"],
  [{ type: "boolean", default: true }, "Follow links. Defaults to false.", "false"],
  [{ enum: ["png", "jpeg"], default: "jpeg" }, "png or jpeg. Default is png.", '"png"'],
  [{ type: "array", default: ["main"] }, "Defaults to all branches.", '"all branches"'],
  [{ type: "string", default: "webp" }, "The format to try first. Falls back to 'png'.", undefined],
  [{ type: "integer", default: 20 }, "Rows (default: 20)", undefined],
  [{ type: "integer", default: 30000 }, "Wait in ms. Defaults to 30 seconds.", undefined],
  [{ type: "integer", default: 1048576 }, "Size (default 1MB)", undefined],
  [{ type: "integer", default: 50 }, "Defaults to 10, or 50 for tables.", undefined],
  [{ type: "integer", default: 0 }, "Threads. 0 picks one for you (default: 4)", undefined],
  [{ type: "string", default: "en" }, "Language (default: English)", undefined],
  [{ type: "string", default: "utf8" }, "Encoding (default: 'UTF-8')", undefined],
  [{ type: "string", default: "New York" }, "Defaults to New York.", undefined],
  [{ type: "string", default: "" }, "Branch (default: 'main')", undefined],
  [{ type: ["integer", "null"], default: null }, "Rows (default: 10)", undefined],
  [{ type: "array", default: ["*"] }, "Defaults to all branches.", undefined],
])("%j described as %j contradicts: %s", (field, description, stated) => {
  expect(facts("default-contradicts-prose", { ...field, description })?.stated).toBe(stated);
});

test.each([
  ["One of: low, medium, high.", '"low", "medium", "high"'],
  ["Sort order: 'asc' or 'desc'", '"asc", "desc"'],
  ["Can be `json`, `csv`, or `xml`. Ask for one.", '"json", "csv", "xml"'],
  ["Valid values are draft (not yet sent), sent.", '"draft", "sent"'],
  ["The unit (celsius | fahrenheit)", '"celsius", "fahrenheit"'],
  ["Order status (open, paid, shipped)", '"open", "paid", "shipped"'],
  ["Invoice state - DRAFT, SENT or PAID", '"DRAFT", "SENT", "PAID"'],
  ["Merge strategy:\n- squash: one commit\n- `rebase` (replays them)", '"squash", "rebase"'],
  ["Search syntax:\n- from: the sender\n- to: a recipient", undefined],
  ["Mode:\n- fast\n- slow\n- a number of passes", undefined],
  ["A unit, e.g. 'kg' or 'lb'", undefined],
  ["Resource type (pods, jobs, etc.)", undefined],
  ["Comma-separated list. Options: a, b, c", undefined],
  ["The project (id, name, or path)", undefined],
  ["Pass either this or query.", undefined],
  ["The place (city, country)", undefined],
])("a string described as %j lists the choices %s", (description, choices) => {
  expect(facts("enum-in-prose", { type: "string", description })?.choices).toBe(choices);
  expect(facts("enum-in-prose", { type: "string", enum: ["a"], description })).toBeUndefined();
});
