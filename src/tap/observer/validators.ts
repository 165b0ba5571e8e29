// Validators are known by how they are built, not by a module's path, so that bundles are seen too.
import { taggedText } from "../../json/tagged.js";
import { isObject } from "../../json/value.js";
import { channel } from "./channel.js";
import { type Method, wrap } from "./wrap.js";

/** A validator's output, or undefined where it rejected. */
type Verdict = { output: unknown } | undefined;

const RESULT_KEYS = new Set(["content", "structuredContent", "isError", "resultType", "_meta"]);

/** Only the outermost validation is reported. */
let isNested = false;

const textOf = (value: unknown) => channel.unwatched(() => taggedText(value));

export function watchValidators(): void {
  watchZod3();
  watchZod4();
  watchAjv();
}

function watch<Result>(
  library: string,
  value: unknown,
  run: () => unknown,
  read: (result: Result) => Verdict,
) {
  const id = channel.currentId();
  if (id === undefined || isNested) return run();
  const message = isObject(value) ? value : {};
  const isRequest = channel.unwatched(() => message.method === "tools/call" && isObject(message.params));
  const isArguments = !isRequest && !isResult(value) && (isObject(value) || value == null);
  // Taken first, because Ajv corrects in place. Beside a handler's entry, it tells which stage made a change.
  const input = isArguments ? textOf(value) : undefined;
  const report = (result: Result) => {
    const verdict = read(result);
    if (isResult(verdict?.output)) return;
    if (verdict) channel.validated(id, value, verdict.output);
    if (input !== undefined) {
      channel.emit({ type: "validator", id, library, input, output: verdict && textOf(verdict.output) });
    } else if (isRequest && !verdict && !channel.seesEntry(id)) {
      // The SDK's check of the whole request says something about the arguments only where it fails.
      const { arguments: sent } = message.params as { arguments?: unknown };
      channel.emit({ type: "validator", id, library, input: textOf(sent) });
    }
  };
  isNested = true;
  try {
    const result = channel.unwatched(run);
    if (result instanceof Promise) result.then(report, () => {});
    else report(result as Result);
    return result;
  } finally {
    isNested = false;
  }
}

/** The SDK validates what the tool answers, too. */
function isResult(value: unknown): boolean {
  return channel.unwatched(() => {
    if (!isObject(value) || !Array.isArray(value.content)) return false;
    const isBlocks = value.content.every((block) => isObject(block) && typeof block.type === "string");
    return isBlocks && Object.keys(value).every((key) => RESULT_KEYS.has(key));
  });
}

interface Zod3Result {
  success?: boolean;
  data?: unknown;
  issues?: unknown;
  value?: unknown;
}

/** Zod 3 binds its methods in the constructor of every schema, `parse` first. */
function watchZod3(): void {
  const watched = new WeakSet<object>();
  const read = ({ success, data, issues, value }: Zod3Result): Verdict =>
    (success ?? !issues) ? { output: success ? data : value } : undefined;
  wrap(Function.prototype, "bind", (bind, method, args) => {
    let base = args[0];
    if (isObject(base) && Object.hasOwn(base, "spa") && "_parseSync" in base) {
      while (!Object.hasOwn(base as object, "_parseSync")) base = Object.getPrototypeOf(base);
      if (!watched.has(base as object)) {
        watched.add(base as object);
        for (const name of ["safeParse", "safeParseAsync", "~validate"]) {
          wrap(base as object, name, (parse, schema, given) =>
            watch("zod3", given[0], () => parse.apply(schema, given), read),
          );
        }
      }
    }
    return Reflect.apply(bind, method, args);
  });
}

interface Zod4Payload {
  value: unknown;
  issues: unknown[];
}

const RUN = Symbol("run");

interface Zod4Internals {
  [RUN]?: { real: Method; watched?: unknown };
  def?: { type: string; innerType?: { _zod: Zod4Internals } };
}

const SCALAR_TYPE = /^(string|number|boolean|enum|literal)$/;

/** Such a schema can't validate a call's arguments. Most are such, and a parse is faster where they are left alone. */
function isForScalar({ def }: Zod4Internals): boolean {
  return def?.innerType ? isForScalar(def.innerType._zod ?? {}) : SCALAR_TYPE.test(def?.type ?? "");
}

/** Zod 4 defines `_zod` on every schema, and parses through `_zod.run`. */
function watchZod4(): void {
  const define = Object.defineProperty;
  // The parts of one parse share a context, even after an `await`.
  const contexts = new WeakSet<object>();
  const read = ({ value, issues }: Zod4Payload): Verdict =>
    issues.length > 0 ? undefined : { output: value };

  const watchedRun = (run: Method) =>
    function (this: unknown, payload: Zod4Payload, context?: object) {
      const parse = () => run.call(this, payload, context);
      if (context === undefined || contexts.has(context)) return parse();
      contexts.add(context);
      return watch("zod4", payload.value, parse, read);
    };

  // One pair of accessors serves every schema. A pair for each would make zod's objects slow to read.
  const runAccessors = {
    configurable: true,
    enumerable: true,
    set(this: Zod4Internals, run: Method) {
      this[RUN] = { real: run };
    },
    // Zod compares `run` by identity, so it gets the real one wherever no parse of a call can begin.
    get(this: Zod4Internals) {
      const run = this[RUN];
      if (run === undefined || isNested || channel.currentId() === undefined) return run?.real;
      run.watched ??= watchedRun(run.real);
      return run.watched;
    },
  };
  const watchInternals = (internals: object) => {
    define(internals, RUN, { writable: true });
    define(internals, "run", runAccessors);
  };

  wrap(Object, "defineProperty", (original, self, args) => {
    const internals = args[1] === "_zod" ? (args[2] as PropertyDescriptor | undefined)?.value : undefined;
    if (isObject(internals) && !Object.hasOwn(internals, "run") && !isForScalar(internals))
      watchInternals(internals);
    return Reflect.apply(original, self, args);
  });
}

/** Ajv 8 builds each validator with `new Function`. */
function watchAjv(): void {
  const watchedValidator = (validate: Method) =>
    new Proxy(validate, {
      apply(_, self, args) {
        const run = () => validate.apply(self, args);
        // A second argument means that another schema refers to this one.
        if (args[1]) return run();
        return watch("ajv", args[0], run, (passed) => (passed ? { output: args[0] } : undefined));
      },
    });
  const watchedFunction: FunctionConstructor = new Proxy(Function, {
    construct(original, args, target) {
      const make = Reflect.construct(original, args, target === watchedFunction ? original : target);
      if (!/return function validate\d+\(data/.test(String(args.at(-1)))) return make;
      return (...scope: unknown[]) => watchedValidator(make(...scope));
    },
  });
  // Code that tests `fn.constructor === Function` must still find them equal.
  globalThis.Function = Function.prototype.constructor = watchedFunction;
}
