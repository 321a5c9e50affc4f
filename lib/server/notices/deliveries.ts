import { MASKED } from "../../contract/actions/masked";
import type { DeliveryView, NoticeDraft } from "../../contract/people/notices";
import { withoutKnownSecrets } from "../../policy/sensitive/known-secrets";
import { findPerson } from "../access/people.store";
import { readMasking } from "../policy/later-masks.store";
import { readVisibility } from "../policy/visibility.store";
import { asShownIn, seenBy } from "./audience";
import {
  channelsWithWork,
  deleteChannel,
  holdChannel,
  type PushQueue,
  type Receiver,
} from "./channels.store";
import {
  insertDeliveries,
  leaseDelivery,
  listDeliveries,
  recordTry,
  type Delivery,
} from "./deliveries.store";
import { gather } from "./gather";
import { composeMessage, retitled, type Failure } from "./senders/message";
import { send, type Sending } from "./senders/send";

const HOUR_MS = 3_600_000;
const MAX_TRIES = 10;
const OUT_OF_SIGHT: Failure = {
  cause: "Not sent: its recipient no longer sees the action",
  final: true,
};

/** Each channel is tended on its own, so a receiver that hangs delays no other. */
export function createDeliverer(context: Sending) {
  const { store, log, clock } = context;
  const tending = new Map<string, Promise<unknown>>();
  return {
    async tendChannels(): Promise<void> {
      for (const channel of await channelsWithWork(store.db, clock.now())) {
        if (tending.has(channel.id)) continue;
        const work = tend(context, channel)
          .catch((err: unknown) => log.error({ err }, "cannot deliver notices, and will try again"))
          .finally(() => tending.delete(channel.id));
        tending.set(channel.id, work);
      }
    },
    finish: () => Promise.all(tending.values()),
  };
}

async function tend(context: Sending, tended: Receiver | PushQueue): Promise<void> {
  await gather(context, tended);
  const { target } = tended;
  if (target.kind === "push_queue") return;
  const channel = { ...tended, target };
  while (!context.stopping.signal.aborted) {
    const delivery = await leaseDelivery(context.store, channel.id, context.clock.now());
    if (!delivery) return;
    await tryDelivery(context, channel, delivery);
    if (channel.target.kind === "slack" || channel.target.kind === "slack_app") return;
  }
}

/** Answers why the test failed, or a null cause. */
export async function sendTest(context: Sending, channel: Receiver, recipient: string | null) {
  const test = { channelId: channel.id, recipient, drafts: [] };
  const begun = { createdAt: context.clock.now(), dueAt: null, tries: 1 };
  const [delivery] = await insertDeliveries(context.store.db, [test], begun);
  return { cause: delivery ? await tryDelivery(context, channel, delivery) : null };
}

/** A retry can come hours later, so masking and visibility are as they are now. */
async function asOfNow(
  { store, actions }: Sending,
  { groups }: Receiver,
  { drafts, recipient }: Delivery,
): Promise<NoticeDraft[]> {
  const titles = await actions.laterTitles(
    drafts.flatMap((it) => (it.withheld ? [] : it.actionId)),
  );
  const titled = drafts.map((it) => ({
    ...it,
    // A notice that was queued before an upgrade may still have a key in its title.
    title: (!it.withheld && titles.get(it.actionId)) || withoutKnownSecrets(it.title),
  }));
  const visibility = await readVisibility(store.db);
  return recipient === null
    ? asShownIn(groups, titled, visibility)
    : seenBy(await findPerson(store.db, { email: recipient }), titled, visibility);
}

/** Sends once and records how it went. Returns the cause if it failed. */
async function tryDelivery(
  context: Sending,
  channel: Receiver,
  delivery: Delivery,
): Promise<string | null> {
  const { store, clock, log, changes } = context;
  const isTest = delivery.drafts.length === 0;
  const drafts = await asOfNow(context, channel, delivery);
  const failure =
    isTest || drafts.length > 0
      ? await send(
          context,
          channel,
          composeMessage(delivery.id, drafts, context),
          delivery.recipient,
        )
      : OUT_OF_SIGHT;
  const cause = failure?.cause ?? null;
  if (cause) log.warn({ channel: channel.name, cause }, "a notice was not delivered");

  await recordTry(store.db, delivery, {
    cause,
    retryAt: failure && !isTest ? retryTime(delivery.tries, failure, clock.now()) : null,
  });
  if (failure?.pauseMs) {
    await holdChannel(store.db, channel.id, clock.now() + Math.min(failure.pauseMs, HOUR_MS));
  }
  if (failure?.unsubscribed) await deleteChannel(store.db, channel.id);
  changes.publish({ topic: "settings", ids: failure?.unsubscribed ? [] : [delivery.id] });
  return cause;
}

/**
 * Newest first. Deliveries from before 0.3.0 name no action, so their titles are all masked once
 * any sensitive path has been published.
 */
export async function latestDeliveries(context: Sending, limit: number): Promise<DeliveryView[]> {
  const rows = await listDeliveries(context.store.db, limit);
  const titles = await context.actions.laterTitles(rows.flatMap(({ actionId }) => actionId ?? []));
  if ((await readMasking(context.store.db)).latest > 0) titles.set("", MASKED);
  return rows.map(({ actionId, ...delivery }) => {
    const title = actionId === null ? undefined : titles.get(actionId);
    return title ? { ...delivery, summary: retitled(delivery.summary, title) } : delivery;
  });
}

/** After 2 s, 6 s, 18 s and so on, up to an hour. */
export function retryTime(tries: number, failure: Failure, now: number): number | null {
  if (failure.final || tries >= MAX_TRIES) return null;
  return now + Math.min(2000 * 3 ** (tries - 1), HOUR_MS);
}
