import { parse } from "node:path";

const ENGINES = /^(docker|docker-compose|podman|nerdctl)$/i;

/** Whether the command only asks a container engine to run the server, which is then out of argproof's reach. */
export function startsContainer(command: string[] = []): boolean {
  const [program = "", ...args] = command[0] === "sudo" ? command.slice(1) : command;
  return ENGINES.test(parse(program).name) && args.some((word) => word === "run" || word === "exec");
}
