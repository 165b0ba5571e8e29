import { chromium } from "playwright-core";

export function launchBrowser(executablePath) {
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}
