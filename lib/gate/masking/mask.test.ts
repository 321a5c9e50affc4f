import { describe, expect, it } from "vitest";
import { digestOf } from "../../contract/actions/digest";
import { sensitiveInUndo } from "../commands/undo";
import {
  approve,
  BY_ORDER,
  claim,
  given,
  pass,
  propose,
  readBack,
  REFUND,
  report,
  send,
  startUndo,
  target,
  WITHIN,
} from "../simulation/story.fixture";
import { admin, first, World } from "../simulation/world.fixture";
import { maskedValuesOf } from "./differences";
import { decisionsIn } from "./fields";
import { masked, maskOf } from "./mask";
import { showsRows } from "./rows";

const M = "(masked)";
const IBAN = "DE02120300000000202051";
const ARGS = { ...REFUND, iban: IBAN, payees: [{ iban: IBAN }], memo: `to ${IBAN}` };
const TERMS = { sensitive: ["args.iban"], title: "Pay ${args.iban}" };

const shown = ({ action }) => masked(action);
const asShown = (type, field, fields) => (world, id) => {
  const { digest, envelope } = masked(world.actions.get(id));
  return world.run(id, { type, person: first, [field]: { digest, ...fields(envelope) } });
};
const approveAsShown = () => asShown("review", "review", () => ({ decision: "approve" }));
const amendAsShown = (change) =>
  asShown("amend", "amendment", ({ args }) => ({ args: { ...args, ...change }, comment: "less" }));
const running = (more) => [propose(ARGS, more), approveAsShown(), claim()];

describe("what people are shown", () => {
  it("masks the same arguments anew when other paths, or another context, are sensitive", () => {
    const action = new World().propose(ARGS);
    const under = (sensitive, context?) => {
      const [ruled, envelope] = [
        { ...action.ruled, sensitive },
        { ...action.envelope, context },
      ];
      return masked({ ...action, ruled, envelope }).envelope.args;
    };
    expect(under(["args.iban"])).toMatchObject({ iban: M, amount: REFUND.amount });
    expect(under(["args.amount"])).toMatchObject({ iban: IBAN, amount: M });
    expect(under(["context.to"], { to: "another" })).toMatchObject({ iban: IBAN });
    expect(under(["context.to"], { to: IBAN })).toMatchObject({ iban: M });
  });

  it("lacks the value, its echoes and what it could be guessed from", () =>
    given(TERMS)
      .when(propose(ARGS, { rationale: `They gave ${IBAN}`, onBehalfOf: IBAN }))
      .thenShows(shown, {
        id: "act_1",
        key: M,
        fingerprint: M,
        title: `Pay ${M}`,
        rationale: `They gave ${M}`,
        state: "awaiting_approval",
        envelope: {
          args: { amount: 120, iban: M, payees: [{ iban: M }], memo: `to ${M}` },
          onBehalfOf: M,
          resource: "orders/A1",
        },
      }));

  it("has the digest of the envelope that they see, and only that one is approved", () => {
    const { world, when } = given(TERMS, propose(ARGS));
    const { digest, envelope } = masked(world.actions.get("act_1"));
    expect(digest).toBe(digestOf(envelope));
    when(approve()).then({ refused: "digest_mismatch" });
    when(approveAsShown()).then({ at: "ready", envelope: { args: ARGS } });
  });

  it("lacks the context's values and their echoes", () =>
    given({ sensitive: ["context.token"] })
      .when(propose({ ...REFUND, memo: "s3cr3t-one" }, { context: { token: "s3cr3t-one", n: 1 } }))
      .thenShows(shown, { envelope: { args: { memo: M }, context: { token: M, n: 1 } } }));

  it("lacks what policy works out from the value", () => {
    const limits = { budget: { sum: "args.amount", max: 200, by: "args.order_id" } };
    const terms = { sensitive: ["args.amount", "args.order_id"], limits };
    const scene = given(terms, running());
    scene.when(pass(1)).thenShows(shown, {
      envelope: { resource: M },
      reservation: { amount: M, split: M },
    });
    scene
      .when(propose({ ...REFUND, amount: 81 }), approveAsShown())
      .thenShows(shown, { detail: "It needs more of its budget than is left." });
  });

  it("keeps a budget's figures where they tell nothing", () =>
    given({ ...TERMS, limits: { budget: { sum: "args.amount", max: 200 } } }, running())
      .when(pass(1))
      .thenShows(shown, { reservation: { amount: 120 } }));

  it("lacks a result's value wherever it turns up later, but the call reads as before", () => {
    const result = { receipt: "orders/A1", fee: 2 };
    given({ sensitive: ["result.receipt"] }, running())
      .when(report("succeeded", { result, error: { message: "slow for orders/A1" } }))
      .thenShows(shown, {
        envelope: { resource: "orders/A1" },
        attempts: [{ result: { receipt: M, fee: 2 }, error: { message: `slow for ${M}` } }],
      });
  });

  it.each([
    [{ iban: "other-account", amount: 1 }, `{"iban":"${M}","amount":1}`],
    [`No account ${IBAN}`, `No account ${M}`],
  ])("lacks it in the evidence %j", (body, text) =>
    given(TERMS, running(), report("succeeded"))
      .when(readBack(404, body))
      .thenShows(shown, { attempts: [{ evidence: { text } }] }),
  );

  it("lacks a target's value, its address and what is computed from it", () => {
    const watch = ["target.body.address", "target.body.tier", "size(target.body.address)"];
    const terms = { sensitive: ["target.body.address"], target: { http: BY_ORDER, watch } };
    given(terms, target({ address: "12 Rue Haute", tier: "gold", label: "At 12 Rue Haute" }))
      .when(propose())
      .thenShows(shown, {
        target: {
          url: M,
          reading: { text: `{"address":"${M}","tier":"gold","label":"At ${M}"}` },
          watched: { [watch[0]]: M, [watch[1]]: "gold", [watch[2]]: M },
        },
      });
  });

  it("lacks a value that only an earlier event holds", () =>
    given({ sensitive: ["result"] }, running())
      .when(pass(1))
      .thenShows(
        ({ action }) => maskOf(action, [{ result: "receipt-77" }]).scrub("Got receipt-77"),
        `Got ${M}`,
      ));

  it.each([{}, { sensitive: ["args.iban"] }])(
    "lacks a card number in its title, under %j",
    (terms) =>
      given({ ...terms, title: "Charge ${args.card}" })
        .when(propose({ ...ARGS, card: "4242424242424242" }))
        .thenShows(shown, {
          title: `Charge ${M}`,
          envelope: { args: { card: "4242424242424242" } },
        }),
  );

  it("is the action itself where nothing is sensitive", () =>
    given({})
      .when(propose())
      .thenShows(({ action }) => [masked(action) === action, maskOf(action)], [true, null]));
});

describe("an amendment", () => {
  it("keeps the real values that it sends back as shown", () =>
    given(TERMS, propose(ARGS))
      .when(amendAsShown({ amount: 80 }))
      .then({ envelope: { revision: 2, args: { ...ARGS, amount: 80 } } }));

  it.each([
    [{ iban: IBAN }, /^args\.iban is masked, so it cannot be changed\. Leave it/],
    [{ payees: [] }, /^args\.payees\[0\]\.iban is masked/],
  ])("cannot send %j", (change, why) =>
    given(TERMS, propose(ARGS))
      .when(amendAsShown(change))
      .then({ refused: "amendment_refused", why }),
  );
});

describe("a reveal", () => {
  const reveal = (person = first) => send({ type: "reveal", person });
  const revealed = (reveals) => (world, id) => void (world.actions.get(id).reveals = reveals);

  it("is recorded with who asked", () =>
    given(TERMS, propose(ARGS), revealed(999))
      .when(reveal())
      .then({ reveals: 1000, recorded: [{ type: "revealed", actor: /^person:first/ }] }));

  it.each([
    [TERMS, 0, admin, { refused: "not_a_reviewer" }],
    [{}, 0, first, { refused: "wrong_state", why: /Nothing in this action is masked/ }],
    [TERMS, 1000, first, { refused: "too_large", why: /1000 times at most/ }],
  ])("is refused under %j after %d", (terms, before, person, refusal) =>
    given(terms, propose(ARGS), revealed(before))
      .when(reveal(person))
      .then({ ...refusal, events: [] }),
  );

  it("gives each masked value by its path", () => {
    const terms = {
      sensitive: ["args.iban", "result", "target.body.pin"],
      target: { http: BY_ORDER },
    };
    const ran = report("succeeded", { result: { id: "r-77" }, error: { message: IBAN } });
    given(terms, target({ pin: 7319, tier: 1 }), running({ context: { at: IBAN } }), ran)
      .when(readBack(404, `No ${IBAN}`))
      .thenShows(
        ({ action }) => maskedValuesOf(action).map(({ path, value }) => [path, value]),
        [
          ["args.iban", IBAN],
          ["args.payees[0].iban", IBAN],
          ["args.memo", ARGS.memo],
          ["context.at", IBAN],
          ["target.body.pin", 7319],
          ["result", { id: "r-77" }],
          ["error.message", IBAN],
          ["evidence.body", `No ${IBAN}`],
        ],
      );
  });
});

describe("an undo", () => {
  const terms = (args) => ({
    sensitive: ["args.iban", "context.token"],
    undo: { tool: "reverse_refund", args },
  });
  const differing = () => [running(), report("succeeded"), pass(WITHIN), readBack(200, {})];

  it("keeps sensitive what it carries over", () =>
    given(terms({ to: "args.iban", amount: "args.amount" }), running())
      .when(pass(1))
      .thenShows(
        ({ action, facts }) => sensitiveInUndo(action, facts),
        ["args.to", "context.token"],
      ));

  it("does not quote the value when it cannot be worked out", () =>
    given(terms({ to: "evidence.body[args.iban]" }), differing())
      .when(startUndo())
      .then({ refused: "wrong_state", why: /cannot be worked out: .*\(masked\)/ }));
});

it("rows are drawn while masking takes only their cells", () => {
  const drawn = (sensitive, rowsOf = "accounts") => {
    const preview = { table: "accounts", rows: [{ before: { iban: IBAN }, after: null }] };
    const { world } = given({ sensitive, target: { http: BY_ORDER } }, target(preview), propose());
    const action = world.actions.get("act_1");
    const reading = { ...action.target.reading, rowsOf };
    return showsRows({ ...action, target: { ...action.target, reading } });
  };
  expect(drawn(undefined)).toBe(true);
  expect(drawn(["args.iban"])).toBe(true);
  expect(drawn(["target.body.rows"])).toBe(false);
  expect(drawn(undefined, null)).toBe(false);
});

it("the decisions in a record keep who and when, and nothing of the call", () => {
  const event = { type: "revised", at: 5, actor: "gate", cause: "target", detail: "", title: "T" };
  const envelope = { tool: "pay", args: ARGS, context: { a: 1 }, scopes: ["s"], resource: null };
  const check = { cause: "It is 4", result: [1], amount: 7, detail: "D", comment: "" };
  const E = "(erased)";
  expect(decisionsIn({ ...event, envelope, check })).toEqual({
    ...event,
    title: E,
    envelope: { tool: "pay", args: {}, context: {}, scopes: [E], resource: null },
    check: { cause: E, result: null, amount: 0, detail: E, comment: E },
  });
});
