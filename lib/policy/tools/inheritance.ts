// What a case keeps of a section of its tool when it writes that section too.
import type { VerifyDocument } from "../reads/schema";
import type { ToolDocument } from "../file/schema";

/** A key that `restricts` is inherited. One that `relaxes` holds only where it is written. */
type Effects<Section, Also = never> = Record<
  keyof NonNullable<Section>,
  "restricts" | "relaxes" | Also
>;

const APPROVAL: Effects<ToolDocument["approval"]> = {
  reviewers: "restricts",
  quorum: "restricts",
  requester: "restricts",
  validFor: "restricts",
  remind: "restricts",
  selfApproval: "relaxes",
  chat: "relaxes",
  terminal: "relaxes",
  escalate: "relaxes",
  allowance: "relaxes",
};

const LIMITS: Effects<ToolDocument["limits"]> = {
  deadline: "restricts",
  attemptTimeout: "restricts",
  maxAttempts: "restricts",
  concurrency: "restricts",
  budget: "restricts",
  draws: "restricts",
  idempotent: "relaxes",
};

const VERIFY: Effects<VerifyDocument, "source"> = {
  http: "source",
  sql: "source",
  rows: "source",
  observer: "source",
  mcp: "source",
  executor: "source",
  find: "restricts",
  next: "restricts",
  predict: "restricts",
  expect: "restricts",
  absent: "restricts",
  pending: "restricts",
  failed: "restricts",
  within: "restricts",
  pendingFor: "restricts",
  recheckFor: "restricts",
  authoritative: "relaxes",
};

function over<Section extends object>(
  tool: Section | undefined,
  own: Section | undefined,
  effects: Effects<Section, "source">,
): Section | undefined {
  if (!tool || !own) return own ?? tool;
  const kept = Object.entries(tool).filter(([key]) => effects[key as keyof Section] !== "relaxes");
  return { ...Object.fromEntries(kept), ...own };
}

const sourceIn = (verify: VerifyDocument) =>
  (Object.keys(verify) as (keyof VerifyDocument)[]).find(
    (key) => VERIFY[key] === "source" && verify[key],
  );

/** A case with another kind of source inherits nothing, since the expressions would not fit its answers. */
function verifyOver(tool: ToolDocument["verify"], own: ToolDocument["verify"]) {
  if (typeof tool !== "object" || typeof own !== "object") return own ?? tool;
  const source = sourceIn(own);
  return source && source !== sourceIn(tool) ? own : over(tool, own, VERIFY);
}

/** A case can take another amount from one of its tool's shared budgets, but cannot leave that out. */
function limitsOver(tool: ToolDocument["limits"], own: ToolDocument["limits"]) {
  const limits = over(tool, own, LIMITS);
  if (!tool?.draws || !own?.draws) return limits;
  const named = own.draws.map(({ budget }) => budget);
  const inherited = tool.draws.filter(({ budget }) => !named.includes(budget));
  return { ...limits, draws: [...own.draws, ...inherited] };
}

type Sections = Pick<ToolDocument, "approval" | "limits" | "verify">;

export const inheritedSections = (tool: Sections, own: Sections): Sections => ({
  approval: over(tool.approval, own.approval, APPROVAL),
  limits: limitsOver(tool.limits, own.limits),
  verify: verifyOver(tool.verify, own.verify),
});
