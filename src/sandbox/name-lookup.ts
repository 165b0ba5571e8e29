// Inside a sandbox with a stand-in, every host name must be asked of the stand-in's DNS.
import { writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { realPathOf } from "./paths.js";

const SETTINGS = {
  "/etc/resolv.conf": "nameserver 127.0.0.1\n",
  "/etc/nsswitch.conf": "passwd: files\ngroup: files\nhosts: files dns\n",
  "/etc/hosts": "127.0.0.1 localhost\n::1 localhost\n",
};

/** Writes the settings into `folder`, and gives bubblewrap's options. Where a file is absent, its default will do. */
export function nameLookupOptions(folder: string): string[] {
  return Object.entries(SETTINGS).flatMap(([path, text]) => {
    const [own, real] = [join(folder, basename(path)), realPathOf(path)];
    writeFileSync(own, text);
    return real ? ["--ro-bind", own, real] : [];
  });
}
