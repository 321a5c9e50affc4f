// Joins a tool's views to a call's arguments. A view that its arguments do not fit is left out, and
// whatever no view draws is left over, so that each argument is drawn once.
import { audienceOf, type Addressed } from "@/lib/contract/actions/audience";
import { isJsonObject, type Json, type JsonObject } from "@/lib/contract/values/json";
import { formatMoney } from "@/lib/contract/values/money";
import { plural } from "@/lib/contract/values/plural";
import {
  valueAt,
  type ArgPath,
  type Show,
  type Step,
  type View,
} from "@/lib/contract/actions/views";
import { fieldsInOrder, leavesOf, pathOf, withLeaves, type Leaf } from "../values/leaves";
import { changedRows, changedText, lineDiff, type Stretch } from "../values/line-diff";
import { fitsIn, MOST_ROWS } from "../values/size";

/** An argument as a view draws it. */
export interface Part<T = string> {
  path: string;
  value: T;
  /** Whether it asked for a person. */
  asks: boolean;
}

/** Some of a message's recipients, or its attachments. It has a `part` if the names are all that the argument holds. */
export interface Line extends Pick<Addressed, "role" | "names"> {
  part?: Part<string | string[]>;
  asks: boolean;
}

export type Filled =
  | { kind: "diff"; before: Part; after: Part; path?: Part; stretches: () => Stretch[] }
  | { kind: "code"; text: Part; path?: Part }
  | { kind: "shell" | "sql"; text: Part; steps: Step[] }
  | { kind: "money"; amount: Part<number>; currency: Part | string; minor: boolean }
  | { kind: "message"; audience: Line[]; subject?: Part; text?: Part; html?: Part };

export type FilledAs<Kind> = Filled & { kind: Kind };

const isText = (value: unknown) => typeof value === "string";
const isNumber = (value: unknown) => typeof value === "number";
const isCode = (value: unknown): value is string => isText(value) && /^[a-z]{3}$/i.test(value);
const isRecipients = (value: unknown): value is string | string[] =>
  isText(value) || (Array.isArray(value) && value.length > 0 && value.every(isText));

const bareLength = (texts: string[]) => texts.join("").replace(/[ ,;]/g, "").length;

type Marks = Pick<Show, "asked" | "spared">;

/** Whether what is at this path asked for a person. */
const asksAt = ([key, item]: ArgPath, { asked, spared = [] }: Marks) =>
  asked.includes(String(key)) && !spared.some((path) => path[0] === key && path[1] === item);

function fill(view: View, args: JsonObject, marks: Marks): Filled | undefined {
  function part<T>(path: ArgPath | undefined, is: (value: unknown) => value is T) {
    const value = path && valueAt(args, path);
    if (!path || !is(value)) return undefined;
    return { path: pathOf(path), value: value as T, asks: asksAt(path, marks) };
  }
  const textAt = (path?: ArgPath) => part(path, isText);

  const { kind } = view;
  switch (kind) {
    case "diff": {
      const [before, after] = [textAt(view.before), textAt(view.after)];
      if (!before || !after) return undefined;
      let known: Stretch[] | undefined;
      const stretches = () => (known ??= lineDiff(before.value, after.value));
      return { kind, before, after, path: textAt(view.path), stretches };
    }
    case "code": {
      const text = textAt(view.text);
      return text && { kind, text, path: textAt(view.path) };
    }
    case "shell":
    case "sql": {
      const text = textAt(view.text);
      return text && { kind, text, steps: view.steps ?? [] };
    }
    case "money": {
      const amount = part(view.amount, isNumber);
      const currency = isText(view.currency) ? view.currency : part(view.currency, isCode);
      if (!amount || !currency) return undefined;
      return { kind, amount, currency, minor: view.minor ?? false };
    }
    case "message": {
      const [text, html] = [textAt(view.text), textAt(view.html)];
      const audience = audienceOf(view, args).map(({ role, path, names }) => {
        const asks = asksAt(path, marks);
        const sent = part(path, isRecipients);
        const isWhole = sent && bareLength([sent.value].flat()) === bareLength(names);
        return { role, names, part: isWhole ? sent : undefined, asks };
      });
      return (text ?? html) && { kind, audience, subject: textAt(view.subject), text, html };
    }
  }
}

/** Several parts of a page ask about one call, and a diff is worth working out only once. */
const filled = new WeakMap<JsonObject, { show: Show; views: Filled[] }>();

export function fillViews(show: Show, args: JsonObject): Filled[] {
  const known = filled.get(args);
  if (known?.show === show) return known.views;
  const views = show.views.flatMap((view) => fill(view, args, show) ?? []);
  filled.set(args, { show, views });
  return views;
}

export const codeOf = ({ currency }: FilledAs<"money">): string =>
  isText(currency) ? currency : currency.value;

export const moneyOf = (view: FilledAs<"money">): string =>
  formatMoney(view.amount.value, codeOf(view), view);

export const linesOf = ({ text }: FilledAs<"code">): string[] =>
  text.value === "" ? [] : text.value.replace(/\n$/, "").split("\n");

export function sizeOfDiff(view: FilledAs<"diff">): string {
  const rows = changedRows(view.stretches());
  const count = (wanted: string) => rows.filter(({ sign }) => sign === wanted).length;
  return `${plural(count("-"), "line")} out, ${count("+").toLocaleString("en")} in`;
}

/** Whether a call can be drawn whole without a pause. What a diff folds away does not count. */
export function fitsPage(show: Show, args: JsonObject): boolean {
  if (fitsIn(MOST_ROWS, args)) return true;
  const views = fillViews(show, args);
  if (views.length === 0 || !views.every((view) => view.kind === "diff")) return false;
  const drawn = views.flatMap(({ before, after, stretches }): [string, string][] => [
    [before.path, ""],
    [after.path, changedText(stretches())],
  ]);
  return fitsIn(MOST_ROWS, withLeaves(args, new Map(drawn)));
}

/** The paths of the leaves that a view draws. */
function drawnBy(view: Filled): string[] {
  const parts: unknown[] = Object.values(view);
  if (view.kind === "message") parts.push(...view.audience.map(({ part }) => part));
  return parts.flatMap((part) => {
    if (!isJsonObject(part) || !isText(part.path)) return [];
    const { path, value } = part;
    return Array.isArray(value) ? value.map((_, index) => `${path}[${index}]`) : [path];
  });
}

/** The arguments that no view draws. */
export function leftOver(views: Filled[], args: JsonObject, { asked, spared = [] }: Marks): Leaf[] {
  const drawn = new Set(views.flatMap(drawnBy));
  const items = spared.map(pathOf);
  const isSpared = ({ path }: Leaf) => items.some((item) => path.startsWith(item));
  return fieldsInOrder(args).flatMap(([key, value]) =>
    leavesOf({ [key]: value })
      .filter(({ path }) => !drawn.has(path))
      .map((leaf) => ({ ...leaf, asks: asked.includes(key) && !isSpared(leaf) })),
  );
}

/** Without the top-level arguments that views draw whole. */
export function withoutDrawn(views: Filled[], args: JsonObject): JsonObject {
  const isLeft = ([key, value]: [string, Json]) =>
    leftOver(views, { [key]: value }, { asked: [] }).length > 0;
  return Object.fromEntries(Object.entries(args).filter(isLeft));
}
