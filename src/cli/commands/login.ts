import { type Command, InvalidArgumentError } from "commander";
import { tell } from "../stderr.js";

interface LoginFlags {
  url: string;
  clientId?: string;
  scope?: string;
  port?: number;
  browser: boolean;
}

function port(value: string): number {
  if (/^\d+$/.test(value) && Number(value) <= 65_535) return Number(value);
  throw new InvalidArgumentError("Give a port, such as 8765.");
}

export function addLogin(program: Command): void {
  program
    .command("login")
    .description(
      "sign in to a remote server by OAuth; in CI, with ARGPROOF_CLIENT_ID and ARGPROOF_CLIENT_SECRET",
    )
    .requiredOption("--url <url>", "the server")
    .option("--scope <scopes>", "the scopes to ask for, in place of those that the server names")
    .option("--client-id <id>", "a client that is registered already")
    .option("--port <port>", "the port on 127.0.0.1 that the browser returns to", port)
    .option("--no-browser", "only print the address of the sign-in page")
    .action(async ({ url, browser, ...options }: LoginFlags) => {
      const { parseHttpUrl } = await import("../../mcp/http-url.js");
      const { signIn } = await import("../../mcp/oauth/sign-in.js");
      const { default: open } = await import("open");
      const server = parseHttpUrl(url);
      const showPage = (page: string) => {
        tell(`Sign in on this page:\n${page}`);
        // Where no browser opens, the printed address serves.
        if (browser)
          open(page).then(
            (child) => child.on("error", () => {}),
            () => {},
          );
      };
      await signIn(server, { ...options, showPage });
      tell(`Signed in to ${server.origin}.`);
    });

  program
    .command("logout")
    .description("forget the login to a remote server")
    .requiredOption("--url <url>", "the server")
    .action(async ({ url }: { url: string }) => {
      const { parseHttpUrl } = await import("../../mcp/http-url.js");
      const { forgetLogin } = await import("../../mcp/oauth/store.js");
      const server = parseHttpUrl(url);
      tell(forgetLogin(server) ? `Forgot the login to ${server.origin}.` : "There is no login for that URL.");
    });
}
