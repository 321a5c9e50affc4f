// What one version of the policy makes sensitive that the one before it did not.
import type { Json } from "../../contract/values/json";
import { compileAccepted } from "../compile";
import { patternLookup, patternSet } from "../tools/patterns";
import type { ToolEntry } from "../policy";
import type { PolicyDocument, ToolDocument } from "../file/schema";
import { splitTemplate } from "../cel/template";
import { withCases } from "../tools/with-cases";

export interface NewlySensitive {
  /** A name, or a pattern with the entries that come before it. */
  tool: string;
  except: string[];
  /** Only the tool's calls that undo another action, whose values they carry. */
  ofUndos?: true;
  paths: string[];
  /** The literal words in the tool's title, resource and scopes, which are safe to show. */
  words: string[];
}

export const coversTool = ({ tool, except }: NewlySensitive, name: string): boolean =>
  tool === name || (patternSet([tool])(name) && !patternSet(except)(name));

export const WORD = /[\p{L}\p{M}\p{N}]+|\p{So}/gu;

export const wordsIn = (value: Json): string[] =>
  typeof value === "object"
    ? Object.values(value ?? {}).flatMap(wordsIn)
    : (String(value).match(WORD) ?? []);

function spelledOutIn(...tools: (ToolDocument | undefined)[]): string[] {
  const parts = tools
    .flatMap(withCases)
    .flatMap(({ title = "", resource = "", scopes = [] }) => [title, resource, ...scopes])
    .flatMap((template) => splitTemplate(template, { report: () => undefined }));
  return [...new Set(wordsIn(parts.filter((part) => typeof part === "string")))];
}

const entriesOf = ({ version, connections }: PolicyDocument, tool?: ToolDocument): ToolEntry[] =>
  tool ? compileAccepted({ version, connections, tools: { tool } }).entries("tool") : [];

/** A past action's case cannot be worked out again, so each case's paths count. */
function gainedPaths(was: ToolDocument | undefined, is: ToolDocument): string[] {
  const gained = withCases(is).flatMap((part) => {
    const sameCase = "when" in part && was?.cases?.find(({ when }) => when === part.when);
    const had = [...(was?.sensitive ?? []), ...((sameCase && sameCase.sensitive) || [])];
    return (part.sensitive ?? []).filter((path) => !had.includes(path));
  });
  return [...new Set(gained)];
}

export const newlySensitive = (before: PolicyDocument, after: PolicyDocument): NewlySensitive[] => [
  ...ofTools(before, after),
  ...ofWatches(before, after),
];

function ofWatches(before: PolicyDocument, { watches = {} }: PolicyDocument): NewlySensitive[] {
  return Object.entries(watches).flatMap(([tool, is]) => {
    const was = before.watches?.[tool];
    const paths = (is.sensitive ?? []).filter((path) => !was?.sensitive?.includes(path));
    const titles = [was, is].map((it) => ({ impact: "read" as const, title: it?.title }));
    return paths.length > 0 ? { tool, except: [], paths, words: spelledOutIn(...titles) } : [];
  });
}

function ofTools(before: PolicyDocument, after: PolicyDocument): NewlySensitive[] {
  const earlier = patternLookup(Object.entries(before.tools ?? {}));
  const later = patternLookup(Object.entries(after.tools ?? {}));
  const names = Object.keys({ ...before.tools, ...after.tools });

  return names.flatMap((tool): NewlySensitive[] => {
    const [was, is] = [earlier(tool), later(tool)];
    const sensitive = is ? gainedPaths(was, is) : [];
    if (sensitive.length === 0) return [];
    const marking = (it?: ToolDocument) =>
      it && { ...it, sensitive, cases: it.cases?.map((one) => ({ ...one, sensitive: [] })) };
    // Whatever either version works out from them is as sensitive.
    const entries = [...entriesOf(before, marking(was)), ...entriesOf(after, marking(is))];
    const paths = [...new Set(entries.flatMap((entry) => entry.sensitive))];
    const covers = patternSet([tool]);
    const except = names.filter((name) => name !== tool && covers(name));

    const undos = entries.flatMap(({ undo }): NewlySensitive[] => {
      const ofContext = paths.filter((path) => path.startsWith("context"));
      const carried = [...(undo?.carries(paths) ?? []), ...ofContext];
      if (!undo || carried.length === 0) return [];
      const words = spelledOutIn(earlier(undo.tool), later(undo.tool));
      return [{ tool: undo.tool, except: [], ofUndos: true, paths: carried, words }];
    });
    const distinct = new Map(undos.map((undo) => [JSON.stringify(undo), undo]));
    return [{ tool, except, paths, words: spelledOutIn(was, is) }, ...distinct.values()];
  });
}
