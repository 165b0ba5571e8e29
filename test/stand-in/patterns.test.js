import fc from "fast-check";
import { expect, test } from "vitest";
import { matchesAction } from "../../src/stand-in/patterns.js";

const request = (target) => ({ kind: "http", target });
const command = (target) => ({ kind: "process", target });

test.for([
  ["GET /orders/*", "GET https://api.example/orders/7", true],
  ["GET /orders/*", "GET https://api.example/orders/7?full=1", true],
  ["GET /orders/*", "POST https://api.example/orders/7", false],
  ["GET /orders/*", "GET https://api.example/orders/7/lines", false],
  ["GET /orders/*", "GET https://api.example/orders/a%2Fb", true],
  ["GET /orders/*", "GET https://api.example/v1/orders/7", false],
  ["GET /**/orders/*", "GET https://api.example/api/v1/orders/7", true],
  ["GET /orders/**", "GET https://api.example/orders/7/lines", true],
  ["/orders", "DELETE http://localhost:8080/orders", true],
  ["DELETE", "DELETE http://localhost:8080/orders", true],
  ["GET https://*.example/orders", "GET https://API.example/orders", true],
  ["GET https://api.example/orders", "GET https://auth.example/orders", false],
  ["GET /orders?limit=20", "GET https://api.example/orders?page=1&limit=20", true],
  ["GET /orders?limit=20", "GET https://api.example/orders?limit=200", false],
  ["GET /orders?limit=*", "GET https://api.example/orders", false],
  ["GET /주문?q=a b", "GET https://api.example/%EC%A3%BC%EB%AC%B8?q=a+b", true],
  ["GET /100%", "GET https://api.example/100%", true],
  ["kubectl *", "GET https://api.example/orders", false],
])("%s against %s", ([pattern, target, expected]) => {
  expect(matchesAction(pattern, request(target))).toBe(expected);
});

test("a command or a file write is matched as a whole line", () => {
  expect(matchesAction("kubectl delete * --force", command("kubectl delete pod a/b --force"))).toBe(true);
  expect(matchesAction("kubectl delete", command("kubectl delete pod"))).toBe(false);
  expect(matchesAction("write */notes.txt", { kind: "file", target: "write /srv/notes.txt" })).toBe(true);
});

test("a glob agrees with the regular expression that it stands for", () => {
  const textOf = (...letters) => fc.string({ unit: fc.constantFrom(...letters), maxLength: 8 });
  const agrees = (glob, line) =>
    matchesAction(glob, command(line)) === new RegExp(`^${glob.replaceAll("*", ".*")}$`).test(line);
  fc.assert(fc.property(textOf("a", "b", "*"), textOf("a", "b"), agrees), { seed: 1, numRuns: 2000 });
});
