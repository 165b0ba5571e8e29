import { describe, expect, test } from "vitest";
import { CallActions, DEFAULT_SCRIPT } from "../../src/stand-in/answers.js";
import { PortPlan } from "../../src/stand-in/port-plan.js";
import { addressesIn } from "../../src/stand-in/ports.js";
import { progressOf } from "../../src/stand-in/progress.js";

const request = (target) => ({ kind: "http", target });

describe("answers", () => {
  test("the first matching rule wins over a later one and over the generic answer", () => {
    const rules = [
      { when: "GET /orders/1", status: 403, body: "{}" },
      { when: "GET /orders/*", status: 200, body: '{"id":7}' },
    ];
    const actions = new CallActions(() => {});
    const answer = (path) =>
      actions.answerRequest(request(`GET http://api${path}`), { rules, generic: "empty-list" });
    expect(["/orders/1", "/orders/2", "/users"].map(answer)).toMatchObject([
      { status: 403 },
      { status: 200, body: '{"id":7}' },
      { status: 200, body: "[]" },
    ]);
  });

  test("a login succeeds even where everything else is not found", () => {
    const script = { rules: [], generic: "not-found" };
    const { body } = new CallActions(() => {}).answerRequest(request("POST https://id/oauth/token"), script);
    expect(JSON.parse(body)).toMatchObject({ access_token: "stand-in", token_type: "Bearer" });
  });

  test("a call gets 50 answers, then 50 errors, then none, and is marked once", () => {
    const recorded = [];
    const actions = new CallActions((effect) => recorded.push(effect));
    const statuses = Array.from(
      { length: 102 },
      () => actions.answerRequest(request("GET http://api/"), DEFAULT_SCRIPT)?.status,
    );
    expect(statuses).toEqual([...Array(50).fill(200), ...Array(50).fill(400), undefined, undefined]);
    expect(recorded.map(({ problem }) => problem)).toEqual([...Array(50), "too-many-actions"]);
  });
});

test("progress: another kind of action counts most, and a repeat is none", () => {
  const result = (text, isError) => ({ type: "result", result: { content: [{ text }], isError } });
  const [who, pages] = [
    request("GET http://api/me"),
    [1, 2, 3].map((page) => request(`GET http://api/me?page=${page}`)),
  ];
  const furthestFirst = [
    progressOf(result("no", true), [who, request("POST http://api/orders")]),
    progressOf(result("done"), [who]),
    progressOf(result("done"), pages),
    progressOf(result("Error: rows.map is not a function"), [who]),
    progressOf(result("no", true), [who]),
    progressOf({ type: "timeout" }, [who]),
  ];
  expect(furthestFirst).toEqual([...new Set(furthestFirst)].sort((a, b) => b - a));
});

describe("ports", () => {
  const shown = (addresses) => addresses.map(({ host, port }) => `${host}:${port}`);

  test("addresses are found in URLs, options and pairs of variables", () => {
    const env = {
      API: "https://user:secret@api.example:8443/v1",
      DB: "postgresql+asyncpg://app:p@ss@localhost/shop",
      CACHE_HOST: "cache",
      CACHE_PORT: "6379",
      HOST: "localhost",
      PORT: "3000",
      PATH: "/bin:/usr/bin",
    };
    expect(addressesIn(["server", "--agent=127.0.0.1:4646"], env)).toEqual([
      { host: "127.0.0.1", port: 4646, isWeb: true },
      { host: "api.example", port: 8443, isWeb: true },
      { host: "localhost", port: 5432, isWeb: false },
      { host: "cache", port: 6379, isWeb: false },
    ]);
  });

  const planOf = (...urls) => new PortPlan(addressesIn(urls, {}), 3000);

  test("a local database's port, and the server's own, are left free for the start", () => {
    const plan = planOf("http://localhost:9090", "redis://localhost", "http://localhost:3000");
    expect(shown(plan.beforeStart)).toEqual(["localhost:80", "localhost:443", "localhost:9090"]);
    expect(shown(plan.afterStart)).toEqual(["localhost:6379"]);
  });

  test("a port that the server wants is given up, once", () => {
    const plan = planOf("http://localhost:9090");
    const error = "listen tcp :9090: bind: address already in use";
    expect([plan.learnFromStart(error), plan.learnFromStart(error)]).toEqual([true, false]);
    expect(shown(plan.beforeStart)).toEqual(["localhost:80", "localhost:443"]);
  });

  test("an address that an error names is added, once", () => {
    const plan = planOf();
    const error = 'Get "http://localhost:7777/v1": dial tcp 127.0.0.1:7777: connect: connection refused';
    expect([
      plan.learnFromStart("no such file"),
      plan.learnFromStart(error),
      plan.learnFromStart(error),
    ]).toEqual([false, true, false]);
    expect(shown(plan.beforeStart)).toContain("localhost:7777");
  });
});
