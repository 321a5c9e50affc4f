// The one place that makes an action, and its events, fit for people to receive.
import type { Envelope } from "../../contract/actions/action";
import { digestOfParts } from "../../contract/actions/digest";
import type { Json, JsonObject } from "../../contract/values/json";
import { MASKED } from "../../contract/actions/masked";
import { withoutKnownSecrets } from "../../policy/sensitive/known-secrets";
import {
  isOfTheCall,
  pathsIn,
  readSensitivePath,
  touches,
  type SensitivePath,
} from "../../policy/sensitive/sensitive";
import type { Action } from "../action";
import { Echoes, scrubJson, type Scrub } from "./echoes";
import { rewritten, type Rewrite } from "./fields";
import { hide, parsed } from "./hide";
import { keepingKnown, sensitiveIn } from "./later";

/** A value could be guessed from these. The SDKs make a key out of a digest of the arguments. */
const GUESSABLE = ["key", "bytes", "salt", "url", "predicted"];
const DIGEST = /^sha256:[0-9a-f]{64}$/;
/** These are scrubbed only of the call's own values, so later evidence cannot change a revision's masked digest. */
const OF_THE_CALL = ["onBehalfOf", "resource", "scopes", "title", "taskId"];

const OF_A_CHECK = ["cause", "detail"];
const COMPARED = /: promised .*[^.]/s;

const rootOfText = (path: string[]) => (path.includes("target") ? "target" : "evidence");

const contentOfText = (text: string): Json => parsed(text) ?? text;

/** What a title, a resource, a scope or a budget can be worked out from. */
const isKnownAtRuling = ({ root }: SensitivePath) => isOfTheCall(root) || root === "target";

interface MaskedCall {
  realArgs: JsonObject;
  /** The sensitive paths and the context that it was made with. */
  madeWith: string;
  echoes: Echoes;
  args?: Json;
}

/** One command masks the same arguments several times, and they can be a mebibyte. Held weakly, it keeps no erased value alive. */
let latestCall: WeakRef<MaskedCall> | undefined;

class Mask {
  /** The real values that it hides. */
  readonly values: Json[] = [];
  private readonly ofTheCall: Json[];
  private readonly sensitive;
  private readonly paths;
  private readonly later;
  /** Whether a path that rulings can read became sensitive only after the action was ruled on. */
  private readonly wasRuledOpenly;
  private readonly envelope;
  private maskedCall?: MaskedCall;
  private echoes?: Echoes;

  /** `records` are whatever else will be shown, such as the action's events. */
  constructor(action: Action, records: object[] = []) {
    const { values } = this;
    const { args, context = {}, resource, scopes } = (this.envelope = action.envelope);
    this.later = action.maskedLater;
    this.wasRuledOpenly = pathsIn(this.later?.paths ?? []).some(isKnownAtRuling);
    const sensitive = (this.sensitive = [
      ...(sensitiveIn(action) ?? []),
      ...(this.wasRuledOpenly ? ["budget"] : []),
    ]);
    const paths = (this.paths = pathsIn(sensitive));
    hide(args, "args", paths, values);
    hide(context, "context", paths, values);
    this.ofTheCall = [...values];

    if (sensitive.includes("resource")) values.push(resource);
    if (sensitive.includes("scopes") || this.wasRuledOpenly) values.push(scopes);
    rewritten([action, ...records], {
      content: (value, name) => hide(value, name, paths, values),
      text(text, path) {
        if (path.at(-1) === "text") hide(contentOfText(text), rootOfText(path), paths, values);
        return text;
      },
    });
  }

  /** Made when first needed, since a run asks only for the values. */
  private get call(): MaskedCall {
    if (this.maskedCall) return this.maskedCall;
    const { args: realArgs, context } = this.envelope;
    const madeWith = JSON.stringify([this.sensitive, context]);
    let call = latestCall?.deref();
    if (call?.realArgs !== realArgs || call.madeWith !== madeWith) {
      call = { realArgs, madeWith, echoes: new Echoes().add(this.ofTheCall) };
      latestCall = new WeakRef(call);
    }
    return (this.maskedCall = call);
  }

  private readonly scrubCall: Scrub = (text) => this.call.echoes.scrub(text);
  readonly scrub: Scrub = (text) =>
    (this.echoes ??= new Echoes(MASKED, this.call.echoes).add(this.others)).scrub(text);

  /** The values that `ofTheCall` lacks. */
  private get others(): Json[] {
    const known = new Set(this.ofTheCall);
    return this.values.filter((value) => !known.has(value));
  }

  json(value: Json, root: string): Json {
    const scrub = isOfTheCall(root) ? this.scrubCall : this.scrub;
    const shown = () => scrubJson(hide(value, root, this.paths), scrub);
    return root === "args" && value === this.envelope.args ? (this.call.args ??= shown()) : shown();
  }

  /** An action, an event or a part of one. Where it has an envelope, its digest is that of the masked one. */
  apply<T extends object>(record: T): T {
    const shown = rewritten(record, this.rewrite);
    if (!("envelope" in shown && "title" in shown)) return shown;
    const revision = this.withKnownWords(shown as Pick<Action, "envelope" | "title">);
    let digest: string | undefined;
    return {
      ...shown,
      ...revision,
      // It costs more than all the rest, and a title or a search needs none.
      get digest() {
        return (digest ??= digestOfParts(revision.envelope));
      },
    };
  }

  private withKnownWords({ envelope, title }: { envelope: Envelope; title: string }) {
    if (!this.wasRuledOpenly) return { envelope, title };
    const { agent, tool, onBehalfOf, args, context = null, resource, scopes } = envelope;
    const kept = keepingKnown([this.later?.words ?? [], agent, tool, onBehalfOf, args, context]);
    return {
      envelope: { ...envelope, resource: resource && kept(resource), scopes: scopes.map(kept) },
      title: kept(title),
    };
  }

  private readonly rewrite: Rewrite = {
    content: (value, name) => {
      // Remembered values derive from a result that may not be stored, so all of them are masked.
      if (name === "values") return (value as Json[]).map(() => MASKED);
      if (name === "amount") return this.sensitive.includes("budget") ? MASKED : value;
      return name === "watched" ? this.watched(value as JsonObject) : this.json(value, name);
    },
    text: (text, path) => {
      const name = path.at(-1) ?? "";
      if (path.includes("remembered")) return MASKED;
      if (name === "text") return this.answer(text, rootOfText(path));
      if (name === "detail" && this.sensitive.includes("budget") && text.startsWith("It needs "))
        return "It needs more of its budget than is left.";
      const isWorkedOut = this.sensitive.includes(name === "split" ? "budget" : name);
      if (isWorkedOut || GUESSABLE.includes(name) || DIGEST.test(text)) return MASKED;
      // A check that was made before the publish quotes what it compared, however short or computed.
      const said =
        this.later && OF_A_CHECK.includes(name)
          ? text.replace(COMPARED, ": not as promised")
          : text;
      const scrubbed = OF_THE_CALL.includes(name) ? this.scrubCall(text) : this.scrub(said);
      return name === "title" ? withoutKnownSecrets(scrubbed) : scrubbed;
    },
  };

  private answer(text: string, root: string): string {
    const json = parsed(text);
    return json === undefined
      ? (this.json(text, root) as string)
      : JSON.stringify(this.json(json, root));
  }

  /** Each is named by its expression. One that is computed may come from anything. */
  private watched(values: JsonObject): JsonObject {
    const shown = ([source, value]: [string, Json]): [string, Json] => {
      const { root, steps = [] } = readSensitivePath(source) ?? {};
      const isOpen =
        root === "target" && !touches([root, "body", ...steps.map(String)], this.sensitive);
      return [source, isOpen ? this.json(value, "watched") : MASKED];
    };
    return Object.fromEntries(Object.entries(values).map(shown));
  }
}

/** An erased action has nothing left to mask. */
export const maskedPaths = (action: Action): string[] | undefined =>
  action.erased ? undefined : sensitiveIn(action);

/** Null if nothing in the action is sensitive. */
export const maskOf = (action: Action, records?: object[]): Mask | null =>
  maskedPaths(action) ? new Mask(action, records) : null;

const shownActions = new WeakMap<Action, Action>();

/** The action as people get it. It is for showing: no decision may be made on it. */
export function masked(action: Action): Action {
  if (!maskedPaths(action)) {
    const title = withoutKnownSecrets(action.title);
    return title === action.title ? action : { ...action, title };
  }
  const { maskedLater, ...stored } = action;
  const shown =
    shownActions.get(action) ?? Object.assign(new Mask(action).apply(stored), { maskedLater });
  shownActions.set(action, shown);
  return shown;
}
