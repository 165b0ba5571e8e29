// The addresses of back ends, as a server's command line and variables name them.

export const WEB_PORTS = [80, 443];

/** The usual ports of services that don't speak HTTP, by the scheme of their URLs. */
export const SERVICE_PORTS: Record<string, number> = {
  amqp: 5672,
  mariadb: 3306,
  mongodb: 27017,
  mysql: 3306,
  postgres: 5432,
  postgresql: 5432,
  redis: 6379,
  rediss: 6379,
  smtp: 25,
  sqlserver: 1433,
};

const HOST = String.raw`\[[\da-f:]+\]|[a-z\d][\w.-]*`;
const URL_ADDRESS = new RegExp(
  String.raw`\b(?<scheme>[a-z][a-z\d]{1,15})(?:\+\w+)?://(?:[^\s/]*@)?(?<host>${HOST})(?::(?<port>\d{1,5}))?`,
  "gi",
);
const BARE_ADDRESS = new RegExp(String.raw`(?<=^|[\s=,])(?<host>${HOST}):(?<port>\d{2,5})(?=$|[\s,/])`, "gi");

export interface Address {
  host: string;
  port: number;
  /** False for a database or the like, which the stand-in can only name. */
  isWeb: boolean;
}

export const isWebPort = (port: number | undefined) => WEB_PORTS.includes(port as number);
export const isServicePort = (port: number | undefined) =>
  Object.values(SERVICE_PORTS).includes(port as number);

export function isLoopback(host: string): boolean {
  return /^(localhost|127(\.\d+){3}|0\.0\.0\.0|\[?::1?\]?)$/i.test(host);
}

/** Finds URLs, `host:port`, and pairs of variables such as `API_HOST` and `API_PORT`. */
export function addressesIn(command: string[], env: Record<string, string | undefined>): Address[] {
  const pairs = Object.entries(env).flatMap(([name, port]) => {
    const host = name.endsWith("PORT") ? env[name.replace(/PORT$/, "HOST")] : undefined;
    // A plain HOST and PORT say where the server itself listens.
    return host && name !== "PORT" ? `${host}:${port}` : [];
  });
  const found = [...command, ...Object.values(env), ...pairs].flatMap((text = "") => [
    ...text.matchAll(URL_ADDRESS),
    ...text.matchAll(BARE_ADDRESS),
  ]);
  return found.flatMap(({ groups = {} }) => {
    const scheme = groups.scheme?.toLowerCase();
    const port = Number(groups.port ?? { ...SERVICE_PORTS, http: 80, https: 443 }[scheme ?? ""]);
    const isWeb = scheme === undefined ? !isServicePort(port) : /^(http|ws|grpc)s?$/.test(scheme);
    return port > 0 && port < 2 ** 16 ? { host: groups.host as string, port, isWeb } : [];
  });
}
