// From what people decided to a rule that would have spared them, tried by policy's own rulings.
import { isHigh } from "../../contract/actions/impact";
import { isJsonObject, type JsonObject } from "../../contract/values/json";
import {
  FEWEST_DECISIONS,
  type SuggestedFor,
  type Suggestion,
} from "../../contract/policy/suggestions";
import { hasBudget } from "../../policy/tools/budgets";
import type { CompiledPolicy } from "../../policy/compile";
import type { AllowRule } from "../../policy/drafts/with-allow-rule";
import { expressionOf, fieldsOf, nameOf, wordsOf } from "../../policy/learning/conditions";
import { learn, nearlyAllFine, type Example } from "../../policy/learning/learn";
import type { ToolDocument } from "../../policy/file/schema";
import type { Call, Policy } from "../../policy/policy";
import type { Action } from "../action";
import { figuresOf } from "./figures";
import { masked } from "../masking/mask";
import { callOf } from "../scope";

const OLDER_SHARE = 2 / 3;
const FEWEST_SPARED_SHARE = 0.2;
const WENT_BADLY = ["rejected", "amended", "doubt_open", "doubt_resolved"];

export interface Decision extends Example {
  id: string;
  title: string;
  call: Call;
  case: string | null;
}

export type Draft = Pick<CompiledPolicy, "policy" | "document"> & { source: string };

/**
 * What people made of the arguments that the agent first sent. Null unless this policy would ask about
 * them only for their impact, which is all that an `allow` rule lifts. `sensitive` adds to the
 * paths that the action itself masks.
 */
export function decisionOn(
  real: Action,
  sent: JsonObject,
  policy: Policy,
  sensitive: string[] = [],
): Decision | null {
  const action = asShown({ ...real, envelope: { ...real.envelope, args: sent } }, sensitive);
  const { id, title, envelope, createdAt, twin, ruled, undoOf, state } = action;
  if (real.erased || !isJsonObject(envelope.args)) return null;
  const call = callOf(action, createdAt);
  const ruling = policy.rule(call);
  if (ruling.kind !== "permitted" || ruling.ask?.rule !== null) return null;
  if (ruling.missingScopes.length > 0 || undoOf || (twin && !ruled.repeats)) return null;
  // Where policy wants more than one person's word, or guards privileges, habit is no reason to stop asking.
  const quorum = policy.tool(call.tool, ruling.case)?.approval.quorum;
  if (!isHigh(ruling.impact) || ruling.impact === "privilege" || quorum !== 1) return null;

  const fine = state !== "resolved" && !figuresOf(action).some((it) => WENT_BADLY.includes(it));
  return { id, title, call, case: ruling.case, fields: fieldsOf(envelope.args), fine };
}

/** Rulings use the masked call too. Otherwise a draft's counts could reveal a sensitive value. */
function asShown(action: Action, more: string[]): Action {
  const sensitive = [...new Set([...(action.ruled.sensitive ?? []), ...more])];
  return masked(
    sensitive.length > 0 ? { ...action, ruled: { ...action.ruled, sensitive } } : action,
  );
}

/** The draft with the rule in it, or null if that would be no valid policy. A long one is compiled elsewhere. */
type Redraft = (entry: ToolDocument, rule: AllowRule) => Promise<Draft | null>;

/** `decisions` are all of `subject`, oldest first. `callsADay` is the budget for a tool that has none. */
export async function suggest(
  draft: Draft,
  subject: SuggestedFor,
  decisions: Decision[],
  { callsADay, redraft }: { callsADay: number; redraft: Redraft },
): Promise<{ suggestion: Suggestion; source: string } | null> {
  // A pattern's entry is shared with other tools, which a budget would then bind too.
  const entry = Object.entries(draft.document.tools ?? {}).find(([it]) => it === subject.tool)?.[1];
  if (!entry || subject.tool.includes("*") || decisions.length < FEWEST_DECISIONS) return null;
  const learnedOn = Math.round(decisions.length * OLDER_SHARE);
  const conditions = learn(decisions.slice(0, learnedOn));
  if (!conditions) return null;

  const when = [`agent == ${JSON.stringify(subject.agent)}`, ...conditions.map(expressionOf)];
  const rule = { ...subject, when: when.join(" && "), callsADay };
  const drafted = await redraft(entry, rule);
  if (!drafted) return null;

  const spared: Decision[] = [];
  for (const [index, decision] of decisions.entries()) {
    const ruling = drafted.policy.rule(decision.call);
    if (ruling.kind !== "permitted") return null;
    if (index >= learnedOn && !ruling.ask) spared.push(decision);
  }
  const triedOn = decisions.length - learnedOn;
  if (spared.length < FEWEST_SPARED_SHARE * triedOn || !nearlyAllFine(spared, "newer")) return null;

  const paths = new Set(spared.flatMap(({ fields }) => [...fields.keys()]));
  for (const { path } of conditions) paths.delete(path);
  const suggestion = {
    ...subject,
    conditions: conditions.map(wordsOf),
    unchecked: [...paths].map(nameOf).sort(),
    callsADay: hasBudget(entry) ? null : callsADay,
    learnedOn,
    triedOn,
    spared: spared.length,
    letThrough: spared.filter(({ fine }) => !fine).map(({ id, title }) => ({ id, title })),
  };
  return { suggestion, source: drafted.source };
}
