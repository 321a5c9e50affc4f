// Puts a little of everything into a store, through the API.
import type { Client } from "../../support/client";
import { startDestination } from "../../support/destination";
import { PASSWORD, review, startGate } from "../../support/gate";
import { fillGateway, fillRuns, fillWatch, WATCH_MS } from "./fill-around";
import { must } from "./must";

const TRACE_ID = "a1".repeat(16);
const CARD = "4242 4242 4242 4242";

const policy = (max: number) => `version: 1
agents:
  support:
    tools: [get_order, refund, send_mail, rename, unlisted, deploy, save_card, find_customer, greet, tag, untag]
    usableBy: [finance]
    keep: [request, results]
    scopes: [refunds:write]
  trainee: { mode: observe, visibleTo: [finance] }
tools:
  get_order: { impact: read }
  find_customer: { impact: read, remember: { customers: result.id } }
  greet: { impact: read, rules: [{ when: '!(args.customer in run.customers)', then: deny }] }
  tag: { impact: reversible, verify: none, undo: { tool: untag, args: { id: action.id } } }
  untag: { impact: reversible, verify: none }
  send_mail: { impact: reversible }
  rename: { impact: reversible, verify: none }
  save_card: { impact: reversible, verify: none, sensitive: [args.card] }
  deploy:
    impact: destructive
    verify: none
    approval: { allowance: { for: 1h, calls: 5 } }
    cases: [{ name: preview, when: has(args.preview), impact: reversible }]
  refund:
    impact: financial
    title: "Refund \${args.amount} on order \${args.order}"
    resource: "orders/\${args.order}"
    scopes: [refunds:write]
    rules:
      - { when: args.amount > 5000, then: deny }
      - { when: args.amount <= 20, then: allow }
    approval: { reviewers: [finance] }
    limits: { budget: { sum: args.amount, max: ${max} } }
    verify: { observer: ledger, expect: [evidence.body.amount == args.amount] }
`;

/** Only the first version has it, so that a test which opens the store reads from nowhere. */
const watchOf = (url: string) => `connections:
  billing: { url: "${url}" }
watches:
  refunds:
    http: { connection: billing, path: "/refunds?after=\${int(since)}" }
    at: record.created
    tools: [refund]
`;

function callsOf(agent: Client, count = 0) {
  async function propose(tool: string, args: object = {}) {
    const key = `ticket-${++count}`;
    const proposal = {
      key,
      tool,
      args: { order: `É${count}`, ...args },
      run: { traceId: TRACE_ID },
    };
    return (await must(agent.post("actions", proposal))).body.action.id;
  }
  async function attempt(id: string, outcome?: string) {
    const { tool, args } = (await agent.get(`actions/${id}`)).body.action.envelope;
    await must(agent.post(`actions/${id}/attempts`, { claimId: id, tool, args }));
    if (outcome) await must(agent.post(`actions/${id}/attempts/1/outcome`, { outcome }));
    return id;
  }
  return { propose, attempt };
}

const span = (id: string, name: string, parentSpanId?: string) => ({
  traceId: TRACE_ID,
  spanId: id.repeat(16),
  parentSpanId: parentSpanId?.repeat(16),
  name,
  startTimeUnixNano: `${Date.now() - 1000}000000`,
  endTimeUnixNano: `${Date.now()}000000`,
});

/** Returns what a later version must still find. */
export async function fill(databaseUrl: string) {
  const clock = { behind: WATCH_MS, now: () => Date.now() - clock.behind };
  const [gate, billing] = [
    await startGate(databaseUrl, undefined, clock),
    await startDestination(),
  ];
  const reviewer = await gate.person("reviewer", "reviewer", ["finance"]);
  await gate.person("viewer", "viewer");
  await gate.publish(policy(100) + watchOf(billing.url));
  await fillWatch(gate, billing, clock);
  const [agent, ledger] = [await gate.agent(), await gate.observer("ledger")];
  const { propose, attempt } = callsOf(agent);

  const overBudget = await propose("refund", { amount: 200 });
  await must(review(reviewer, overBudget));
  await gate.publish(policy(10_000));
  await billing.close();

  const verified = await propose("refund", { amount: 120 });
  await must(review(reviewer, verified, "approve", "The parcel was lost."));
  await attempt(verified, "succeeded");
  const evidence = { attempt: 1, status: 200, body: { amount: 120 }, observedAt: new Date() };
  await must(ledger.post(`actions/${verified}/evidence`, evidence));

  const amended = await propose("refund", { amount: 300 });
  const { digest, envelope } = (await agent.get(`actions/${amended}`)).body.action;
  const amendment = { digest, args: { ...envelope.args, amount: 30 }, comment: "A tenth." };
  await must(reviewer.post(`actions/${amended}/amendments`, amendment));

  const resolved = await attempt(await propose("send_mail"), "ambiguous");
  const resolution = { attempts: 1, reason: "happened", comment: "It is in the outbox." };
  await must(reviewer.post(`actions/${resolved}/resolution`, resolution));

  await must(review(reviewer, await propose("refund", { amount: 900 }), "reject", "Too much."));
  await must(agent.post(`actions/${await propose("rename")}/cancel`, {}));
  await attempt(await propose("get_order"), "succeeded");
  await attempt(await propose("rename"), "failed");
  const unverified = await attempt(await propose("send_mail"), "succeeded");
  await attempt(await propose("refund", { amount: 10 }), "succeeded");
  await attempt(await propose("rename"));
  await propose("refund", { amount: 9000 });
  await propose("unlisted");
  await propose("rename");
  const waiting = await propose("refund", { amount: 45 });

  const inConsole = (id: string, part: string) => `/api/console/actions/${id}/${part}`;
  await must(reviewer.put(inConsole(unverified, "owner"), { owner: reviewer.email, from: null }));
  await must(reviewer.post(inConsole(unverified, "notes"), { comment: "I asked the relay." }));

  const allowed = (await agent.get(`actions/${await propose("deploy")}`)).body.action;
  const allowing = { digest: allowed.digest, decision: "approve", allowance: true };
  await must(reviewer.post(`actions/${allowed.id}/reviews`, allowing));
  await attempt(await propose("deploy"), "succeeded");
  await attempt(await propose("deploy", { preview: true }), "succeeded");

  const masked = await attempt(await propose("save_card", { card: CARD }), "succeeded");
  await must(reviewer.post(`actions/${masked}/reveals`));
  const erased = await attempt(await propose("get_order"), "succeeded");
  await must(gate.admin.post(inConsole(erased, "erasure"), { reason: "They asked." }));

  const trainee = callsOf(await gate.agent("trainee"), 100);
  await trainee.attempt(await trainee.propose("refund", { amount: 70 }), "ambiguous");
  const runs = await fillRuns(gate, agent);
  const forPerson = await fillGateway(gate, reviewer);
  await Promise.all([gate.token("audit:read"), gate.agent("support", "edge")]);

  await must(reviewer.post("halts", { tool: "send_mail", comment: "The relay is down." }));
  const spans = [span("1", "Support ticket"), span("2", "refund", "1")];
  await must(agent.post("/v1/traces", { resourceSpans: [{ scopeSpans: [{ spans }] }] }));

  const { items } = (await gate.admin.get("actions")).body;
  await gate.close();
  return {
    madeAt: new Date().toISOString(),
    password: PASSWORD,
    keys: { agent: agent.key, observer: ledger.key },
    traceId: TRACE_ID,
    waiting,
    runs,
    forPerson,
    actions: items.map(({ id, state, digest, case: name, flags, masked, erased, observed }) => ({
      id,
      state,
      digest,
      case: name,
      flags,
      masked,
      erased,
      observed,
    })),
  };
}
