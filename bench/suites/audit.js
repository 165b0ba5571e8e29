// Whole processes, start to exit, each sending the same samples to the same server.
import { mixedSamples, SIX, samplesFile, script, server } from "../audit/inputs.js";
import { cli, command, interleave } from "../measure.js";

const ms = (times, ...names) => names.map((name) => `${name} ${Math.round(times[name])} ms`).join(", ");

function contenders(samples, sdk) {
  const [file, target] = [samplesFile(samples), server(sdk)];
  return {
    bare: command([...script("bare-client.js"), file, ...target], { exits: [0] }),
    "SDK client": command([...script("audit/sdk-client.js"), file, ...target], { exits: [0] }),
    CLI: command([...cli, "audit", "--dry-run", "--samples", file, "--", ...target], { exits: [0] }),
    API: command([...script("audit/api.js"), file, ...target], { exits: [0] }),
  };
}

export default async function* audit() {
  for (const sdk of ["sdk1", "sdk2"]) {
    const small = await interleave(contenders(SIX, sdk), 15);
    for (const name of ["CLI", "API", "SDK client"]) {
      const atMost = name === "SDK client" ? undefined : 1.25;
      yield {
        what: `${sdk}, six samples: ${name} time / bare time`,
        ratio: small[name] / small.bare,
        atMost,
        detail: ms(small, name, "bare"),
      };
    }
    // Each one's six-sample time is taken off, so that start-up doesn't flatter the rate.
    const large = await interleave(contenders(mixedSamples(20_000), sdk), 5);
    const rate = (name) => 20_000_000 / (large[name] - small[name]);
    for (const name of ["CLI", "API", "SDK client"]) {
      yield {
        what: `${sdk}, 20,000 samples: ${name} rate / bare rate`,
        ratio: rate(name) / rate("bare"),
        atLeast: name === "SDK client" ? undefined : 0.7,
        detail: `${Math.round(rate(name))}/s, bare ${Math.round(rate("bare"))}/s`,
      };
    }
  }
}
