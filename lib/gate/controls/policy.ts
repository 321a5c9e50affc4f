// Policy: may this agent use this tool like this? Allow, deny or unknown.
import type { Envelope, EvidenceSource } from "../../contract/actions/action";
import { digestOf } from "../../contract/actions/digest";
import type { JsonObject } from "../../contract/values/json";
import { DEFAULT_APPROVAL, DEFAULT_LIMITS } from "../../policy/defaults";
import type { Call, Failed, Ruling, Target, ToolEntry } from "../../policy/policy";
import { RunReader } from "../../policy/run/reader";
import type { Action, Ruled, TargetRead } from "../action";
import {
  comparable,
  contentOf,
  exactEvidenceOf,
  fromCache,
  isLossy,
  readable,
  type Answered,
} from "../evidence/reading";
import { findingsOf, type Finding } from "../run/findings";
import { callOf } from "../scope";
import { at, type Inputs, type Position } from "../step";
import { denial } from "../wording";

export type Permitted = Extract<Ruling, { kind: "permitted" }>;

export interface Assessment {
  ruling: Ruling;
  entry: ToolEntry | null;
  target: TargetRead | null;
  /** What the envelope binds of the target. */
  bound: string | null;
  /** Why the target leaves the ruling unknown. */
  trouble: Stop | null;
  observed: boolean;
  /** An observed call of a tool that is not on the agent's list. It is ruled on as if it were, for its evidence. */
  unlisted: boolean;
  sensitive?: string[];
  found?: Finding[];
}

/** With `byCall`, the call's own arguments are why policy cannot rule. */
type Stop = Position & { byCall?: boolean };

type Subject = Pick<Action, "envelope" | "target" | "attempts" | "run"> & {
  ruled?: Pick<Ruled, "sensitive">;
};

/** A publish can end an action's observation, but cannot release one that was proposed under enforcement. */
type Observable = { observed?: Action["observed"] | boolean };

/** Rules on a call, reading its target first if it has not been read, or if `reread` asks for a fresh look. */
export function assess(inputs: Inputs, subject: Subject & Observable, reread: boolean): Assessment {
  const { policy } = inputs.facts;
  const { envelope } = subject;
  const observed = Boolean(subject.observed) && policy.observed.includes(envelope.agent);
  const listed = policy.allows(envelope.agent, envelope.tool);
  const allowed = listed || observed;
  // An MCP session may serve many conversations, so rules treat it as a run only if policy says so.
  const named = subject.run?.session && !policy.readsSessions(envelope.agent) ? null : subject.run;
  const { run, withRun } = runOf(inputs, named);
  const unread = callOf({ envelope, target: null }, inputs.now);
  const target = allowed ? withRun(unread, () => policy.target(unread)) : null;
  // Once an attempt may have taken effect, a change in the target may be its own.
  const seen = subject.attempts.some(({ effect }) => effect !== "none")
    ? { target: subject.target, bound: envelope.target, trouble: null }
    : seeTarget(inputs, subject, target, reread);
  const known = subject.ruled?.sensitive;
  const call = callOf({ envelope, target: seen.target, run: named }, inputs.now);
  if (known) call.sensitive = known;
  const ruling = withRun(call, () => (observed ? policy.ruleAsListed(call) : policy.rule(call)));
  const entry = allowed ? policy.tool(envelope.tool, caseOf(ruling)) : null;
  // Unless the call is permitted, its case may be unknown, so the sensitive paths of every case apply.
  const applying = ruling.kind === "permitted" && entry ? [entry] : policy.entries(envelope.tool);
  const sensitive = new Set(known);
  for (const one of applying) for (const path of one.sensitive) sensitive.add(path);
  return {
    ruling,
    entry,
    observed,
    unlisted: observed && !listed,
    sensitive: [...sensitive],
    found: run?.looks.length ? findingsOf(run.looks, call) : undefined,
    ...seen,
  };
}

const WITHOUT_RUN = { run: null, withRun: <T>(_: Call, work: () => T): T => work() };

/** `withRun` lets a call's rules read the run, and asks for what they turn out to need. */
function runOf(inputs: Inputs, named: Subject["run"]) {
  if (!named || inputs.facts.policy.readsOfRun.length === 0) return WITHOUT_RUN;
  const [run, { traceId }] = [new RunReader(), named];
  function withRun<T>(call: Call, work: () => T): T {
    call.run = run;
    return run.read(work, (question) => inputs.lookUp({ fact: "run", traceId, ...question }));
  }
  return { run, withRun };
}

export const caseOf = (ruling: Ruling): string | undefined =>
  ("case" in ruling ? ruling.case : null) ?? undefined;

function seeTarget(
  inputs: Inputs,
  { envelope, target: known }: Subject,
  terms: Target | null,
  reread: boolean,
): Pick<Assessment, "target" | "bound" | "trouble"> {
  if (!terms) return { target: null, bound: null, trouble: null };
  const unknown = (target: TargetRead | null, trouble: Stop) => ({
    target,
    bound: null,
    trouble,
  });

  const call = callOf({ envelope, target: null }, inputs.now);
  const url = terms.read.url(call);
  if (!url.ok) return unknown(null, inputMissing(url, "the target's URL: "));

  const { target: read } = inputs.facts;
  const turn = inputs.facts.known?.turn;
  // A read that began before the latest grant on the target was judged may not show its effect.
  const after = turn && !turn.busy ? (turn.latest ?? undefined) : read?.after;
  const fresh = read?.url === url.value && read.after === after ? read : null;
  const latest = fresh ?? (!reread && known?.url === url.value ? known : null);
  if (!latest) {
    inputs.question ??= { fact: "target", url: url.value, read: terms.read, call, after };
    return unknown(known, targetUnreadable("it has not been read"));
  }

  const target = { url: latest.url, reading: latest.reading, watched: null };
  const answer = readable(target.reading);
  if (typeof answer === "string") return unknown(target, targetUnreadable(answer));
  if (answer.age) return unknown(target, targetUnreadable(fromCache(answer.age)));

  const seen = callOf({ envelope, target }, inputs.now);
  const watched = terms.watch?.(seen);
  if (watched && !watched.ok) return unknown(target, inputMissing(watched));
  const content = watched ? watchedContent(terms, seen, answer, watched.value) : contentOf(answer);
  return {
    target: { ...target, watched: watched?.value ?? null },
    bound: digestOf(content),
    trouble: null,
  };
}

/** What an approval binds of the watched values. It includes the digits that parsing the answer would round away. */
function watchedContent(terms: Target, seen: Call, answer: Answered, values: JsonObject): string {
  const content = comparable(values);
  if (!isLossy(answer)) return content;
  const exact = terms.watch?.({ ...seen, target: exactEvidenceOf(answer) });
  if (!exact?.ok || content.includes("\uFFFD")) return contentOf(answer);
  const exactContent = comparable(exact.value);
  return exactContent === content ? content : `${content}\n${exactContent}`;
}

function inputMissing({ cause, argument }: Omit<Failed, "ok">, part = ""): Stop {
  const detail = argument
    ? `The call's argument ${argument}, so policy cannot rule on it.`
    : `Policy cannot be evaluated: ${part}${cause}.`;
  return { ...at("policy_unknown", "input_missing", detail), byCall: Boolean(argument) };
}

const targetUnreadable = (cause: string) =>
  at("policy_unknown", "target_unreadable", `The target cannot be read: ${cause}.`);

export function checkPolicy(
  { agent, tool }: Envelope,
  { ruling, trouble, unlisted }: Assessment,
): Stop | Permitted {
  if (unlisted || ruling.kind === "tool_not_allowed")
    return at(
      "blocked",
      "tool_not_allowed",
      `Policy does not list ${tool} for the agent ${agent}.`,
    );
  switch (ruling.kind) {
    case "tool_unclassified":
      return at("policy_unknown", "tool_unclassified", `Policy has no entry for ${tool}.`);
    case "denied":
      return { ...at("blocked", "policy_denied", denial(ruling.rule)), deniedBy: ruling.rule };
    case "unknown":
      return trouble ?? inputMissing(ruling);
    case "permitted":
      return trouble ?? ruling;
  }
}

export function sourceOf(entry: ToolEntry | null): EvidenceSource | null {
  const verify = entry?.verify ?? null;
  return verify === null || verify === "none" ? verify : verify.source.kind;
}

export function ruledBy(inputs: Inputs, assessment: Assessment): Ruled {
  const { ruling, entry, trouble, unlisted, sensitive = [], found } = assessment;
  const permitted = ruling.kind === "permitted" && !trouble && !unlisted ? ruling : null;
  return {
    policyVersion: inputs.facts.policyVersion,
    permitted: permitted !== null,
    asks: permitted && askedBecause(permitted),
    ...(permitted?.ask?.rule && { askedBy: permitted.ask.rule }),
    allowedBy: permitted?.allowedBy ?? null,
    ...(found && { found }),
    ...(entry?.repeats && { repeats: true }),
    ...(sensitive.length > 0 && { sensitive }),
    approval: entry?.approval ?? DEFAULT_APPROVAL,
    maxAttempts: (entry?.limits ?? DEFAULT_LIMITS).maxAttempts,
    source: sourceOf(entry),
  };
}

function askedBecause({ ask, impact, case: name }: Permitted): string | null {
  if (!ask) return null;
  if (ask.incomplete)
    return `"${ask.rule}" reads run.${ask.incomplete}, which is incomplete, so a person is needed.`;
  if (ask.rule !== null) return `The rule "${ask.rule}" asks for a person.`;
  const its = name === null ? "Its" : `In the case "${name}" its`;
  return `${its} impact is ${impact}, which needs a person.`;
}
