// `run` as expressions see it. Nothing is read until it is used, and `in` reads one value, not the list.
import {
  CelScalar,
  celFunc,
  celList,
  celMap,
  listType,
  type CelInput,
  type CelList,
  type CelValue,
} from "@bufbuild/cel";
import { MOST_VALUES, REQUEST, type RunReader, type RunValue } from "../run/reader";
import { mentions } from "./mentions";
import { charge, weightOf } from "./meter";
import { kindOf, toNumber, toText } from "./values";
import { webAddressesIn } from "./web-addresses";

const { BOOL, DYN, STRING } = CelScalar;

const readers = new WeakMap<object, RunReader>();
const lists = new WeakMap<CelList, { run: RunReader; name: string }>();

function listOf(run: RunReader, name: string): CelList {
  const values = new Proxy<RunValue[]>([], {
    get: (_, key): unknown =>
      key === "length" ? Math.min(run.size(name), MOST_VALUES) : Reflect.get(run.values(name), key),
  });
  const list = celList(values);
  lists.set(list, { run, name });
  return list;
}

class Fields extends Map<string, CelInput> {
  constructor(private readonly run: RunReader) {
    super();
  }

  override get(name: string): CelInput {
    return name === REQUEST ? this.run.requestText() : listOf(this.run, name);
  }
}

export function runValue(run: RunReader): CelValue {
  const value = celMap(new Fields(run));
  readers.set(value, run);
  return value;
}

const plainValue = (value: CelValue): RunValue | null =>
  typeof value === "string" ? value : kindOf(value) === "a number" ? toNumber(value) : null;

/** Undefined unless it is a list of the run. As in any list, a text cannot be compared with a number. */
export function inListOfRun(item: CelValue, list: CelList): boolean | undefined {
  const { run, name = "" } = lists.get(list) ?? {};
  if (!run) return undefined;
  charge(1 + weightOf(item));
  const value = plainValue(item);
  if (value === null) run.size(name);
  const isHeld = value !== null && run.holds(name, value);
  // An error, unlike a result, does not end a loop early, so one pass collects all the values to look up.
  if (isHeld === undefined) throw new Error(`run.${name} has not been read`);
  if (isHeld || item === null) return isHeld;
  const { texts = 0, numbers = 0 } = run.stateOf(name) ?? {};
  const other = [texts > 0 && "text", numbers > 0 && "a number"].find(
    (kind) => kind && kind !== kindOf(item),
  );
  if (other) throw new Error(`cannot compare ${kindOf(item)} with ${other}`);
  return false;
}

/** `run` is given if the text is its request. */
function isMentioned(text: string, value: CelValue, run?: CelValue): boolean {
  const sought = plainValue(value);
  if (sought === null) throw new Error(`mentions cannot look for ${kindOf(value)}`);
  const isHeld = mentions(text, toText(sought));
  if (typeof run === "object" && run) readers.get(run)?.requestText({ value: sought, isHeld });
  return isHeld;
}

export const runFunctions = [
  celFunc("mentions", [STRING, DYN], BOOL, (text, value) => isMentioned(text, value)),
  celFunc("@requested", [STRING, DYN, DYN], BOOL, isMentioned),
  celFunc("links", [STRING], listType(STRING), (text) => webAddressesIn(text)),
];
