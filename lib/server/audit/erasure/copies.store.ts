// Erases the copies of an action's values that are outside its own row and events.
import type { Json } from "../../../contract/values/json";
import { ERASED } from "../../../contract/actions/masked";
import { NOTICE_LABELS, type NoticeDraft } from "../../../contract/people/notices";
import type { Action } from "../../../gate/action";
import { Echoes, type Scrub } from "../../../gate/masking/echoes";
import { rewritten } from "../../../gate/masking/fields";
import { bodyOf } from "../../../gate/evidence/reading";
import { withoutKnownSecrets } from "../../../policy/sensitive/known-secrets";
import { eventOf, type EventRow } from "../../actions/records/event-chain";
import type { Db } from "../../db/store";
import { noticeSummary, retitled } from "../../notices/senders/message";
import { inTurns } from "../../runtime/turns";

/** `action` and `events` are as they were before the erasure. */
export async function eraseCopies(tx: Db, action: Action, events: EventRow[]) {
  await eraseFromNotices(tx, action.id, events);
  await tx.send.updateMany({ where: { actionId: action.id }, data: { answer: null } });
}

async function eraseFromNotices(tx: Db, id: string, events: EventRow[]): Promise<void> {
  // Locks every channel, so that no notice moves into a delivery while both are being cleared.
  await tx.$executeRaw`UPDATE "Channel" SET "quietUntil" = "quietUntil"`;
  const naming = { contains: `"actionId":"${id}"` };
  await tx.notice.deleteMany({ where: { draft: naming } });
  const channels = await tx.channel.findMany({ select: { id: true } });
  const unsent = await tx.delivery.findMany({
    where: { channelId: { in: channels.map((it) => it.id) }, dueAt: { gte: 0 }, drafts: naming },
  });
  for (const delivery of unsent) {
    const drafts = (JSON.parse(delivery.drafts) as NoticeDraft[]).map((draft) =>
      draft.actionId === id ? { ...draft, title: ERASED } : draft,
    );
    await tx.delivery.update({
      where: { id: delivery.id },
      data: { drafts: JSON.stringify(drafts) },
    });
  }

  // Deliveries from before 0.3.0 name no action, so they are matched by their summary.
  const titles = events.map(eventOf).flatMap((event) => ("title" in event ? event.title : []));
  const summaries = (Object.keys(NOTICE_LABELS) as NoticeDraft["kind"][]).flatMap((kind) =>
    [...new Set([...titles, ...titles.map(withoutKnownSecrets)])].map((title) =>
      JSON.stringify(noticeSummary({ kind, title })),
    ),
  );
  const where = { OR: [{ actionId: id }, { actionId: "", summary: { in: summaries } }] };
  for (const line of await tx.delivery.findMany({ where })) {
    const summary = JSON.stringify(retitled(JSON.parse(line.summary) as string, ERASED));
    await tx.delivery.update({ where: { id: line.id }, data: { summary } });
  }
}

/** Returns a function that removes every value of these events from a text. */
export async function scrubOf(events: EventRow[]): Promise<Scrub> {
  const values: Json[] = [];
  rewritten(events.map(eventOf), {
    content(value) {
      values.push(value);
      return value;
    },
    text(text, path) {
      values.push((path.at(-1) === "text" && bodyOf({ text })) || text);
      return text;
    },
  });
  const echoes = new Echoes(ERASED);
  await inTurns(echoes.adding(values));
  return echoes.scrub;
}
