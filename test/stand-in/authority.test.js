import { once } from "node:events";
import { connect, createServer } from "node:tls";
import { expect, onTestFinished, test } from "vitest";
import { Authority } from "../../src/stand-in/authority.js";

const authority = new Authority();

async function handshake({ issuedFor, servername, ca }) {
  const SNICallback = (_, done) => done(null, authority.contextFor(issuedFor));
  const server = createServer({ SNICallback }, (peer) => peer.end()).listen(0, "127.0.0.1");
  onTestFinished(() => server.close());
  await once(server, "listening");
  const client = connect({ port: server.address().port, host: "127.0.0.1", servername, ca }).resume();
  return once(client, "secureConnect").then(
    () => "trusted",
    ({ code }) => code,
  );
}

test.for([
  ["its own host", "api.example", authority, "trusted"],
  ["another host", "other.example", authority, "ERR_TLS_CERT_ALTNAME_INVALID"],
  ["another run's authority", "api.example", new Authority(), "UNABLE_TO_VERIFY_LEAF_SIGNATURE"],
])("a certificate, checked against %s", async ([, servername, { certificate }, expected]) => {
  expect(await handshake({ issuedFor: "api.example", servername, ca: certificate })).toBe(expected);
});
