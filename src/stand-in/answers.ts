// What the stand-in says to an action. Node's observer and the loopback both answer through this file.
import type { Effect } from "../run/types.js";
import { matchesAction } from "./patterns.js";

export interface Answer {
  status: number;
  body: string;
}

/** How to answer at present. argproof changes it only between calls. */
export interface Script {
  /** The contract's rules for the current principal. The first match wins. */
  rules: (Answer & { when: string })[];
  /** The answer where no rule matches. */
  generic: GenericAnswer;
  /** The calls are generated ones, so none is meant to see what another has done to a file. */
  readsOriginals?: boolean;
}

/** The values in generic answers. No sample has them, so where one goes out it came from the stand-in. */
export const MADE_UP = { text: "stand-in", id: 424242 } as const;

const each = (keys: string[], value: unknown) => Object.fromEntries(keys.map((key) => [key, value]));

/** The members in which APIs commonly wrap a list, and a single record. */
const LISTS = ["data", "items", "results", "result", "value", "values", "records", "rows"];
const RECORDS = ["data", "result", "user"];
const SUCCESS = { ok: true, success: true, status: "OK" };
const RECORD = {
  id: MADE_UP.id,
  url: `https://${MADE_UP.text}.example.invalid/`,
  ...each(["name", "title", "key", "slug", "content"], MADE_UP.text),
};

const ok = (body: unknown): Answer => ({ status: 200, body: JSON.stringify(body) });
const error = (status: number, message: string): Answer => ({ status, body: JSON.stringify({ message }) });

/** In the order that they are tried. Where two get a handler equally far, the earlier is kept. */
const GENERIC_ANSWERS = {
  "empty-object": ok({}),
  "empty-list": ok([]),
  "wrapped-list": ok({ ...SUCCESS, ...RECORD, ...each(LISTS, []) }),
  "wrapped-record": ok({ ...SUCCESS, ...RECORD, ...each(RECORDS, RECORD) }),
  "list-of-one": ok([RECORD]),
  "not-found": error(404, "argproof's stand-in has no such thing"),
};

export type GenericAnswer = keyof typeof GENERIC_ANSWERS;
export const GENERIC_ANSWER_NAMES = Object.keys(GENERIC_ANSWERS) as [GenericAnswer, ...GenericAnswer[]];
export const DEFAULT_SCRIPT: Script = { rules: [], generic: GENERIC_ANSWER_NAMES[0] };

/** Most programs print nothing where they succeed. The other answers serve a handler that parses JSON. */
export function commandOutputOf(generic: GenericAnswer): string {
  return generic === DEFAULT_SCRIPT.generic ? "" : GENERIC_ANSWERS[generic].body;
}

/** A login comes before the request that matters, and must succeed whichever answer that one needs. */
const TOKEN_REQUEST = /^POST [^?]*\/(access_?)?token\/?(\?|$)/i;
const TOKEN = ok({ access_token: MADE_UP.text, token: MADE_UP.text, token_type: "Bearer", expires_in: 3600 });

/** A call's further actions fail, which ends most loops. After as many again they get no answer. */
export const MAX_ACTIONS = 50;
/** Clients try again after a 429 or a 5xx, but not after a 400. */
const TOO_MANY = error(400, `argproof's stand-in answers at most ${MAX_ACTIONS} actions of one call`);

/** A longer body is left out whole: a part could neither be compared nor safely masked. */
const LONGEST_BODY = 65_536;

/** The actions of one call, or of a server's start. */
export class CallActions {
  readonly #record: (effect: Effect) => void;
  #count = 0;

  constructor(record: (effect: Effect) => void) {
    this.#record = record;
  }

  /** Records an action that needs no answer. */
  add({ body, ...rest }: Effect): void {
    const isTooLong = body !== undefined && body.length > LONGEST_BODY;
    const action = body ? { ...rest, body: isTooLong ? `(${body.length} characters)` : body } : rest;
    this.#count++;
    if (this.#count <= MAX_ACTIONS) this.#record(action);
    else if (this.#count === MAX_ACTIONS + 1) this.#record({ ...action, problem: "too-many-actions" });
  }

  /** Only the address is recorded: a database's first message contains the login. */
  addUnknownProtocol(address: string): void {
    this.add({ kind: "socket", target: `connect ${address}`, problem: "unknown-protocol" });
  }

  /** Records a request. Undefined means that it must be left waiting. */
  answerRequest(request: Effect, { rules, generic }: Script): Answer | undefined {
    const answer =
      this.#count >= MAX_ACTIONS
        ? TOO_MANY
        : (rules.find(({ when }) => matchesAction(when, request)) ??
          (TOKEN_REQUEST.test(request.target) ? TOKEN : GENERIC_ANSWERS[generic]));
    this.add({ ...request, status: answer.status });
    return this.#unlessEndless(answer);
  }

  /** Records a command. The answer is the exit code and output of the program that would have run. */
  answerCommand(command: Effect, { rules, generic }: Script): Answer | undefined {
    this.add(command);
    if (this.#count > MAX_ACTIONS) return this.#unlessEndless({ ...TOO_MANY, status: 1 });
    const rule = rules.find(({ when }) => matchesAction(when, command));
    if (rule) return { status: rule.status === 200 ? 0 : rule.status, body: rule.body };
    return { status: 0, body: commandOutputOf(generic) };
  }

  #unlessEndless(answer: Answer): Answer | undefined {
    return this.#count > 2 * MAX_ACTIONS ? undefined : answer;
  }
}
