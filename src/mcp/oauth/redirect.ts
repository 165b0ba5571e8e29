import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";

const PATH = "/callback";
const PATIENCE_MINUTES = 5;

/** A listener on loopback, to which the browser returns after the user has signed in. */
export interface RedirectListener {
  url: string;
  /** The query of the first redirect that carries this state. Other requests are refused. */
  waitFor(state: string): Promise<URLSearchParams>;
  close(): void;
}

export async function listenForRedirect(port = 0): Promise<RedirectListener> {
  const server = createServer();
  await once(server.listen(port, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    url: origin + PATH,
    waitFor: (state) =>
      new Promise((resolve, reject) => {
        const tooLate = new Error(`Nobody signed in within ${PATIENCE_MINUTES} minutes.`);
        setTimeout(reject, PATIENCE_MINUTES * 60_000, tooLate).unref();
        server.on("request", ({ url = "" }, response) => {
          const query = new URLSearchParams(url.startsWith(`${PATH}?`) ? url.slice(PATH.length) : "");
          const isOurs = query.get("state") === state;
          response.writeHead(isOurs ? 200 : 400, { "content-type": "text/plain; charset=utf-8" });
          if (isOurs) response.end("You can close this page, and return to argproof.", () => resolve(query));
          else response.end("This is not the sign-in that argproof is waiting for.");
        });
      }),
    close: () => server.close().closeAllConnections(),
  };
}
