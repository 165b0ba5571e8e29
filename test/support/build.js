import { execFileSync } from "node:child_process";

/** Most tests run the built command, as a user would. */
export default function build() {
  execFileSync("npm", ["run", "--silent", "build"], { stdio: "inherit" });
}
