import { setMaxListeners } from "node:events";
import type { Agent, AgentOptions } from "node:http";
import { checkServerIdentity, type PeerCertificate } from "node:tls";
import { HttpProxyAgent } from "http-proxy-agent";
import { HttpsProxyAgent } from "https-proxy-agent";

/** The library checks the certificate of a server at an IP address against "localhost". This checks its address. */
class TunnelAgent extends HttpsProxyAgent<string> {
  override connect(...[request, options]: Parameters<HttpsProxyAgent<string>["connect"]>) {
    const check = (_: string, certificate: PeerCertificate) =>
      checkServerIdentity(options.host ?? "", certificate);
    return super.connect(request, { ...options, checkServerIdentity: check } as typeof options);
  }
}

/** An agent that reaches `target` through `proxy`. The signal closes its sockets, even those still connecting. */
export function proxyAgent(
  proxy: string,
  target: URL,
  options: AgentOptions & { signal: AbortSignal },
): Agent {
  if (!/^https?:/i.test(proxy) || !URL.canParse(proxy)) {
    // The proxy's URL may contain a password, so the message doesn't repeat it.
    throw new Error(
      `the proxy variable is not an http:// or https:// URL. To go direct, add ${target.hostname} to NO_PROXY`,
    );
  }
  setMaxListeners(0, options.signal);
  return target.protocol === "https:" ? new TunnelAgent(proxy, options) : new HttpProxyAgent(proxy, options);
}
