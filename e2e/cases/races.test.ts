import { expect, it } from "vitest";
import { Process } from "../support/processes";
import { onBothStores } from "../support/stores";
import { refundArgs, refundScene } from "./refunds";

/** Says when it is ready, claims when its input ends, and refunds if it is granted. */
const CLAIMANT = `
  const { gate, billing, key, action } = JSON.parse(process.argv[1]);
  const send = (url, method, body) => new Promise((resolve) =>
    require("node:http").request(url, { method, headers: { authorization: "Bearer " + key } }, (answer) =>
      resolve(require("node:stream/consumers").json(answer))).end(JSON.stringify(body)));
  console.log("ready");
  process.stdin.resume().on("end", async () => {
    const { tool, args } = action.envelope;
    const { attempt } = await send(gate + "/api/v1/actions/" + action.id + "/attempts", "POST", { claimId: "p" + process.pid, tool, args });
    if (attempt) await send(billing + "/refunds/" + action.id, "PUT", { order: args.order_id, amount: args.amount });
    console.log(attempt ? "granted" : "refused");
  });`;

onBothStores("races", (newStore) => {
  const scene = refundScene(newStore);
  const { policy, propose, approved, claim, refund, report, ends } = scene;
  const fifty = (each) => Promise.all(Array.from({ length: 50 }, each));

  it("grants 10 of 50 refunds that race for a budget, which a publish does not reset", async () => {
    const budget = { sum: "args.amount", max: 100, per: "365d" };
    await policy({ limits: { budget } });
    const actions = await fifty(() => propose(refundArgs(10), { claimId: "c" }));
    const granted = actions.filter(({ state }) => state === "running");
    for (const action of granted) await refund(action);
    expect(actions.filter(({ reason }) => reason === "budget")).toHaveLength(40);
    expect(scene.billing.effects()).toBe(10);

    await policy({ limits: { budget: { ...budget, per: "730d", by: "agent" } } });
    await ends(await propose(refundArgs(10)), "exhausted/budget", { effects: 0 });
  });

  it("grants one of 50 processes that claim one approved action", async () => {
    await policy({ limits: { attemptTimeout: "5m" } });
    const action = await approved();
    const input = JSON.stringify({
      gate: scene.gate.url,
      billing: scene.billing.url,
      key: scene.agent.key,
      action,
    });
    const claimants = await fifty(() => new Process(["-e", CLAIMANT, input]));
    await Promise.all(claimants.map((claimant) => claimant.printed(/ready/)));
    for (const { child } of claimants) child.stdin.end();
    const answers = await Promise.all(
      claimants.map(async (claimant) => (await claimant.printed(/granted|refused/))[0]),
    );
    expect(answers.filter((answer) => answer === "granted")).toHaveLength(1);
    await report({ ...action, attempts: 1 }, "succeeded");
    expect((await ends(action, "verified", { effects: 1 })).attempts).toBe(1);
  });

  it("gives a repeated claim the same attempt, and racing proposals with one key the same action", async () => {
    await policy();
    const args = refundArgs(15);
    const proposals = await fifty(() => propose(args, { key: "one intent" }));
    expect(new Set(proposals.map(({ id }) => id)).size).toBe(1);
    const claims = await fifty(() => claim(proposals[0], "one claim"));
    expect(new Set(claims.map(({ attempt }) => JSON.stringify(attempt))).size).toBe(1);
    const other = await scene.agent.post("actions", {
      key: "one intent",
      tool: "issue_refund",
      args,
      onBehalfOf: "x",
    });
    expect([other.status, other.body.code]).toEqual([409, "key_conflict"]);
  });

  it("lets one of 50 racing twins run by itself", async () => {
    await policy();
    const args = refundArgs(15);
    const twins = await fifty(() => propose(args, { claimId: "c" }));
    expect(twins.filter(({ reason }) => reason === "possible_duplicate")).toHaveLength(49);
  });

  it("holds racing claims to the tool's concurrency", async () => {
    await policy({ tools: { deploy: { impact: "reversible", limits: { concurrency: 3 } } } });
    const deploys = await fifty((_, n) => propose({ n }, { tool: "deploy", claimId: "c" }));
    expect(deploys.filter(({ reason }) => reason === "at_capacity")).toHaveLength(47);
  });

  it("puts a racing approval, rejection and claim in one order", async () => {
    await policy();
    for (let round = 0; round < 12; round++) {
      const action = await propose();
      const decide = (reviewer, decision) =>
        reviewer.post(`actions/${action.id}/reviews`, { digest: action.digest, decision });
      const approveAndClaim = () => decide(scene.finance, "approve").then(() => claim(action));
      const lag = Array.from({ length: round % 4 }).reduce(
        (after) => after.then(() => scene.read(action)),
        Promise.resolve(),
      );
      const [{ attempt }, rejection] = await Promise.all([
        approveAndClaim(),
        lag.then(() => decide(scene.controller, "reject")),
      ]);
      if (attempt) await refund(action);

      const { items } = (await scene.finance.get(`actions/${action.id}/events`)).body;
      const decisive = items
        .map(({ type }) => type)
        .filter((type) => type === "granted" || type === "rejected");
      expect([decisive, rejection.status]).toEqual(
        attempt ? [["granted"], 409] : [["rejected"], 200],
      );
      await (attempt
        ? ends(action, "running", { next: "agent", effects: 1 })
        : ends(action, "blocked/rejected", { effects: 0 }));
    }
  });
});
