// Posts a card for a call that may be approved in Slack, and updates it until the call is decided.
import { hash } from "node:crypto";
import type { ActionServices } from "../actions/action-services";
import { findAction } from "../actions/queries/actions.store";
import { Sight } from "../db/sight";
import { mayBeShown } from "../notices/audience";
import { leaseDue } from "../db/lease";
import { findChannel, type Channel } from "../notices/channels.store";
import { retryTime } from "../notices/deliveries";
import type { Failure } from "../notices/senders/message";
import { readActiveVersions } from "../policy/active-versions.store";
import { readVisibility } from "../policy/visibility.store";
import { cardOf, closedCard, type Card } from "./card";
import { forgetCard, insertCard, OUTDATED_CARDS, saveCard, type CardRow } from "./cards.store";
import type { SlackClient } from "./client";

/** Longer than an update takes. */
const LEASE_MS = 30_000;
const CARDS_A_ROUND = 20;

const hashOf = ({ message }: Card) => hash("sha256", JSON.stringify(message));

/**
 * A card stays with one revision, so that the call never changes under a reviewer who is about to
 * click.
 */
async function draw(services: ActionServices, { groups }: Channel, id: string, revision?: number) {
  const { store, inForceCache, publicUrl } = services;
  const url = `${publicUrl}/actions/${id}`;
  const { epoch } = await readActiveVersions(store.db);
  const stored = await findAction(store, Sight.whole, id);
  const agent = stored?.action.envelope.agent;
  if (!stored || !mayBeShown({ agent }, groups, await readVisibility(store.db)))
    return { card: closedCard("This action is no longer shown here.", url), at: null };

  const { action, version } = stored;
  const { envelope } = action;
  if (envelope.revision !== (revision ?? envelope.revision))
    return { card: closedCard("This call has changed since it was shown here.", url), at: null };
  const facts = await inForceCache.of(store.db, envelope, epoch);
  const awaiting = action.state === "awaiting_approval";
  const show = awaiting ? await services.actions.showWaiting(action, facts) : null;
  return {
    card: cardOf(action, show, facts.policy, url, services.name),
    at: { revision: envelope.revision, version, epoch },
  };
}

export async function postCard(
  services: ActionServices,
  client: SlackClient,
  to: { channel: Channel; slackId: string },
  actionId: string,
): Promise<Failure | null> {
  const { card, at } = await draw(services, to.channel, actionId);
  if (!at) return null;
  const posted = await client.post(to.slackId, card.message);
  if ("cause" in posted) return posted;
  const row = { channelId: to.channel.id, ts: posted.ts, actionId, shown: hashOf(card), ...at };
  if (!card.last) await insertCard(services.store.db, row);
  return null;
}

/** Returns how long Slack has asked to be left alone. */
export async function redrawCards(services: ActionServices, client: SlackClient): Promise<number> {
  const { store, clock, stopping } = services;
  for (let n = 0; n < CARDS_A_ROUND && !stopping.signal.aborted; n++) {
    const lease = { now: clock.now(), forMs: LEASE_MS };
    const [row] = await leaseDue<CardRow>(store, OUTDATED_CARDS, lease);
    if (!row) break;
    const failure = await redraw(services, client, row);
    if (failure?.pauseMs) return failure.pauseMs;
  }
  return 0;
}

async function redraw(services: ActionServices, client: SlackClient, row: CardRow) {
  const { store, clock, log } = services;
  const channel = await findChannel(store.db, row.channelId);
  if (channel?.target.kind !== "slack_app") return null;
  const { card, at } = await draw(services, channel, row.actionId, row.revision);
  const shown = hashOf(card);
  const where = { channel: channel.target.channel, ts: row.ts };
  const failure = shown === row.shown ? null : await client.update(where, card.message);

  if (failure) {
    log.warn({ channel: channel.name, cause: failure.cause }, "a message in Slack was not updated");
    const tries = row.tries + 1;
    const dueAt = retryTime(tries, failure, clock.now());
    await (dueAt === null ? forgetCard(store.db, row) : saveCard(store.db, row, { dueAt, tries }));
  } else if (card.last) await forgetCard(store.db, row);
  else await saveCard(store.db, row, { ...at, shown, dueAt: 0, tries: 0 });
  return failure;
}
