// People who approve, reject, amend, cancel, resolve and give allowances, through the same lossy balancer as the agents.
import { setTimeout as sleep } from "node:timers/promises";
import type { ActionView } from "../../lib/contract/actions/action";
import type { Client } from "../support/client";
import type { Destination } from "./destination";
import type { Dice } from "./dice";
import type { Decision } from "./record";
import { GATEWAY_TOOLS, GATEWAY_WAIT_MS, isLeftBehind } from "./terms";

const LOOK_EVERY_MS = 400;
const REVIEWS = { approve: 88, reject: 4, cancel: 3, amend: 3, ignore: 2 };
const GIVE_ALLOWANCE = 0.9;
const REVOKE = 0.1;
const RESOLUTIONS = { retry: 3, close: 2, ignore: 5 };
/** A doubt is ignored only so long. Each restore reopens them all, so a growing heap would slow the campaign. */
const IGNORED_MS = 60_000;
const DOUBTS = "state=unverified&limit=20";

interface Reviewer {
  email: string;
  api: Client;
}

export function startReviewers(dice: Dice, reviewers: Reviewer[], destination: Destination) {
  const decisions: Decision[] = [];
  const firstSeen = new Map<string, number>();
  let working = true;
  let comments = 0;

  /** No two are alike, so the checker can tell which write is in the store. */
  const newComment = () => `Note ${++comments}.`;

  function hasWaited(what: string, ms: number): boolean {
    const since = firstSeen.get(what) ?? performance.now();
    firstSeen.set(what, since);
    return performance.now() >= since + ms;
  }

  function ranBeforeRestore({ id, key, flags, envelope: { tool, args } }: ActionView): boolean {
    const known = GATEWAY_TOOLS.includes(tool) ? `order-${Number(args.order)}` : key;
    return flags.includes("restored") && destination.voidForgottenAndLook(known, id);
  }

  function review({ email: by, api }: Reviewer, action: ActionView) {
    const { id, key, digest, envelope, reason } = action;
    if (isLeftBehind(envelope.tool, envelope.args) && !hasWaited(id, 2 * GATEWAY_WAIT_MS)) return;
    const comment = newComment();
    // The campaign's MCP client never means a call twice.
    const isRepeat =
      (reason === "possible_duplicate" && GATEWAY_TOOLS.includes(envelope.tool)) ||
      ranBeforeRestore(action);
    const choice = isRepeat ? "reject" : dice.pick(`review ${key} ${envelope.revision}`, REVIEWS);
    if (choice === "ignore") return;
    if (choice === "cancel") return api.post(`actions/${id}/cancel`, {});
    // An amender cannot approve, so the same person always amends, which leaves a quorum of others.
    if (choice === "amend") {
      const amendment = { digest, args: { ...envelope.args, amount: 10 }, comment };
      return reviewers[0]?.api.post(`actions/${id}/amendments`, amendment);
    }
    const offered = choice === "approve" && envelope.tool === "deploy";
    const allowance = offered && dice.roll(`allowance ${key}`) < GIVE_ALLOWANCE;
    if (choice === "approve") decisions.push({ kind: "approve", id, by, digest, allowance });
    return api.post(`actions/${id}/reviews`, { digest, decision: choice, allowance, comment });
  }

  async function revokeOne({ api }: Reviewer, round: number) {
    if (dice.roll(`revoke ${round}`) >= REVOKE) return;
    const oldest = (await api.get("allowances")).body.items.at(-1);
    if (oldest) await api.delete(`allowances/${oldest.id}`, {});
  }

  function resolve({ email: by, api }: Reviewer, action: ActionView) {
    const { id, key, attempts, unexplained } = action;
    // The checker reads the records of an item for many, which retention would remove with it.
    if (unexplained?.records) return;
    if (unexplained) {
      decisions.push({ kind: "resolve", id, by, reason: "handled" });
      const resolution = { attempts, reason: "handled", comment: newComment() };
      return api.post(`actions/${id}/resolution`, resolution);
    }
    const choice = dice.pick(`resolution ${key} ${attempts}`, RESOLUTIONS);
    if (choice === "ignore" && !hasWaited(`doubt ${id}`, IGNORED_MS)) return;
    const happened = [destination.voidAndLook(id, attempts), ranBeforeRestore(action)].includes(
      true,
    );
    const reason = happened ? "happened" : "did_not_happen";
    const retry = !happened && choice === "retry";
    decisions.push({ kind: "resolve", id, by, reason });
    const saw = { reason: action.reason, effect: action.effect };
    return api.post(`actions/${id}/resolution`, {
      attempts,
      saw,
      reason,
      retry,
      comment: newComment(),
    });
  }

  async function look(reviewer: Reviewer, query: string, decide: typeof review) {
    const { items = [], nextCursor } = (await reviewer.api.get(`actions?${query}`)).body;
    await Promise.allSettled(items.map((action) => decide(reviewer, action)));
    return nextCursor as string | null;
  }

  /** The next page of the doubts that newer ones have pushed off the first. */
  let older: string | null = null;
  async function lookAtDoubts(reviewer: Reviewer) {
    const second = await look(reviewer, DOUBTS, resolve);
    older = second && (await look(reviewer, `${DOUBTS}&cursor=${older ?? second}`, resolve));
  }

  const finished = (async () => {
    for (let round = 0; working; round++) {
      const reviewer = reviewers[round % reviewers.length] as Reviewer;
      // Whatever the balancer or an outage loses is seen again in the next round.
      await Promise.allSettled([
        look(reviewer, "state=awaiting_approval&limit=100", review),
        lookAtDoubts(reviewer),
        revokeOne(reviewer, round),
        sleep(LOOK_EVERY_MS),
      ]);
    }
  })();

  return {
    decisions,
    stop() {
      working = false;
      return finished;
    },
  };
}
