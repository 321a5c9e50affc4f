// The campaign's policy, as numbers that the checker can hold the record against, and as YAML.
export const ATTEMPT_TIMEOUT_MS = 3000;
export const WITHIN_MS = 1000;
export const VALID_FOR_MS = 8000;
export const MAX_ATTEMPTS = 3;
export const CREDIT_BUDGET = 800;
/** What `coupon` and `voucher` may give in one run, together. */
export const GOODWILL_BUDGET = 100;
export const POOL_HOLDS = 150;
export const ALLOWANCE = { ms: 30_000, calls: 2, askedBelow: 10 };
export const CLOCK_STEP_MS = 5000;
/** The tools behind the gateways. The first needs nobody, and the second a person. */
export const GATEWAY_TOOLS = ["ship", "wire"];
export const GATEWAY_WAIT_MS = 2000;
/** Reviewers take their time over such a call, and its client goes away meanwhile. */
export const isLeftBehind = (tool: string, args: { order?: unknown }): boolean =>
  tool === "wire" && Number(args.order) % 3 > 0;

/** Its grace outlasts a late record together with several steps of the clock. */
export const WATCHED = { tools: ["refund", "credit", "email"], graceMs: 30_000 };

/** How long an attempt may take, a `reserve` may take to land, and an agent waits for a person. */
export const TIMING = { attemptMs: ATTEMPT_TIMEOUT_MS, reserveMs: WITHIN_MS, patienceMs: 10_000 };
export type Timing = typeof TIMING;

/** What publishes change while actions are in flight. Each edition tells the truth about the destination. */
export const EDITIONS = [
  { quorum: 1, denyAbove: 98, idempotent: true },
  { quorum: 2, denyAbove: 98, idempotent: true },
  { quorum: 1, denyAbove: 80, idempotent: true },
  { quorum: 1, denyAbove: 98, idempotent: false },
] as const;
export type Edition = (typeof EDITIONS)[number];

export function policySource(edition: Edition, destinationUrl: string, timing: Timing): string {
  const deny = `{ name: too-large, when: args.amount > ${edition.denyAbove}, then: deny }`;
  const limits = `deadline: 2m, attemptTimeout: ${timing.attemptMs / 1000}s, maxAttempts: ${MAX_ATTEMPTS}`;
  const readBack = (withinMs = WITHIN_MS) => `
      http: { url: "${destinationUrl}/\${action.id}" }
      expect: [evidence.body.amount == args.amount]
      within: ${withinMs / 1000}s`;
  const behindGateway = `
    rules: [${deny}]
    limits: { ${limits} }
    verify:
      mcp: { tool: look, args: { id: action.id } }
      expect: [evidence.body.json.amount == args.amount]
      absent: "!has(evidence.body.json.amount)"
      within: ${WITHIN_MS / 1000}s`;
  const sharing = `
    impact: reversible
    rules: [${deny}]
    limits: { ${limits}, draws: [{ budget: goodwill, sum: args.amount }] }
    verify:${readBack()}`;
  const excluding = (own: string, other: string) => `
    impact: reversible
    remember: { ${own}: args.order }
    rules: [${deny}, { name: second, when: size(run.${other}) > 0, then: deny }]
    limits: { ${limits} }
    verify:${readBack()}`;
  return `version: 1
agents: { clerk: { tools: ["*"] } }
retention: { actions: 4s }
connections: { bank: { url: "${destinationUrl}" } }
budgets: { goodwill: { max: ${GOODWILL_BUDGET}, per: run } }
watches:
  ledger:
    http: { connection: bank, path: "/ledger?from=\${int(since)}" }
    records: evidence.body.data
    next: 'evidence.body.more ? {"after": evidence.body.data[size(evidence.body.data) - 1].n} : null'
    at: record.at
    action: record.action
    tools: [${WATCHED.tools.join(", ")}]
    every: 1s
    grace: ${WATCHED.graceMs}ms
tools:
  browse:${excluding("browsed", "posted")}
  post:${excluding("posted", "browsed")}
  coupon:${sharing}
  voucher:${sharing}
  refund:
    impact: financial
    rules: [${deny}]
    approval: { quorum: ${edition.quorum}, validFor: ${VALID_FOR_MS / 1000}s }
    limits: { ${limits} }
    verify:${readBack()}
  credit:
    impact: financial
    rules: [${deny}, { name: standing, when: args.amount > 0, then: allow }]
    limits: { ${limits}, idempotent: ${edition.idempotent},
      budget: { sum: args.amount, by: args.account, max: ${CREDIT_BUDGET}, per: 1d } }
    verify:${readBack()}
  deploy:
    impact: destructive
    rules: [${deny}, { name: odd, when: args.amount < ${ALLOWANCE.askedBelow}, then: ask }]
    approval: { allowance: { for: ${ALLOWANCE.ms}ms, calls: ${ALLOWANCE.calls}, by: args.site } }
    limits: { ${limits} }
    verify:${readBack()}
  reserve:
    impact: reversible
    rules: [${deny}]
    limits: { ${limits}, concurrency: 8 }
    verify:${readBack(timing.reserveMs)}
      authoritative: true
  email:
    impact: reversible
    rules: [${deny}]
    limits: { ${limits} }
  withdraw:
    impact: reversible
    resource: pools/\${args.pool}
    target: { http: { url: "${destinationUrl}/pools/\${args.pool}" }, watch: [target.status] }
    rules: [${deny}, { name: overdraws, when: args.amount > target.body.left, then: deny }]
    limits: { ${limits} }
    verify:${readBack()}
  payout:
    impact: reversible
    rules: [${deny}]
    limits: { ${limits} }
    verify:
      http: { connection: bank, path: "/payouts/\${args.account}" }
      find: evidence.body.data.filter(it, it.action == action.id)
      next: 'evidence.body.more ? {"after": evidence.body.last} : null'
      pending: evidence.body.status == "pending"
      failed: evidence.body.status == "failed"
      expect: [evidence.body.amount == args.amount]
      within: ${WITHIN_MS / 1000}s
      recheckFor: 3s
  label:
    impact: reversible
    resource: shelves/\${args.shelf}
    rules: [${deny}]
    limits: { ${limits} }
    verify:
      http:
        url: "${destinationUrl}/shelves/\${args.shelf}"
        headers: { X-Request-Id: "\${action.id}" }
      expect: [evidence.body.amount == args.amount]
      within: ${WITHIN_MS / 1000}s
  look: { impact: read }
  ship:
    impact: reversible${behindGateway}
  wire:
    impact: financial${behindGateway}
  relabel:
    impact: reversible
    resource: shelves/\${args.shelf}
    rules: [${deny}]
    limits: { ${limits} }
`;
}
