import type { ChannelTarget, PushTarget } from "../../contract/people/notices";
import type { Channel as Row } from "../db/generated/sqlite/client";
import type { Db } from "../db/store";
import type { Trouble } from "./troubles";

export interface Channel<Target = ChannelTarget> {
  id: string;
  name: string;
  target: Target;
  groups: string[];
}

/** What deliveries go to. */
export type Receiver = Channel<ChannelTarget | PushTarget>;

interface Device extends Channel<PushTarget> {
  personId: string;
}

/** Notices for devices wait in this one channel, so that the gate's commit does not grow with their number. */
const PUSH_QUEUE = {
  id: "push",
  name: "Push",
  target: { kind: "push_queue" as const },
  groups: [],
};
export type PushQueue = Channel<typeof PUSH_QUEUE.target>;

const ADDED_BY_AN_ADMIN = { personId: null, NOT: { id: PUSH_QUEUE.id } };

const toChannel = <Target>({ id, name, target, groups }: Row): Channel<Target> => ({
  id,
  name,
  target: JSON.parse(target) as Target,
  groups: JSON.parse(groups) as string[],
});

export async function insertChannel(
  tx: Db,
  channel: Channel | Device | PushQueue,
  now: number,
): Promise<void> {
  const json = { target: JSON.stringify(channel.target), groups: JSON.stringify(channel.groups) };
  await tx.channel.create({ data: { ...channel, ...json, quietUntil: 0, createdAt: now } });
}

/** A browser has one subscription, so it passes to whoever turned it on last. */
export async function saveDevice(tx: Db, device: Device, now: number): Promise<void> {
  if (!(await tx.channel.count({ where: { id: PUSH_QUEUE.id } })))
    await insertChannel(tx, PUSH_QUEUE, now);
  await deleteChannel(tx, device.id);
  await insertChannel(tx, device, now);
}

/** One person's, or everyone's. */
export async function listDevices(db: Db, personId?: string): Promise<Device[]> {
  const rows = await db.channel.findMany({
    where: { personId: personId ?? { not: null } },
    orderBy: { createdAt: "asc" },
  });
  return rows.map((row) => ({ ...toChannel<PushTarget>(row), personId: row.personId ?? "" }));
}

export async function listChannels(db: Db): Promise<Channel[]> {
  return (
    await db.channel.findMany({ where: ADDED_BY_AN_ADMIN, orderBy: { createdAt: "asc" } })
  ).map(toChannel<ChannelTarget>);
}

export async function findChannel(db: Db, id: string): Promise<Channel | null> {
  const row = await db.channel.findFirst({ where: { id, ...ADDED_BY_AN_ADMIN } });
  return row && toChannel<ChannelTarget>(row);
}

export async function deleteChannel(tx: Db, id: string): Promise<void> {
  await tx.channel.deleteMany({ where: { id } });
  await tx.notice.deleteMany({ where: { channelId: id } });
}

const readyToGather = (now: number) => ({ quietUntil: { lte: now }, notices: { some: {} } });

export async function channelsWithWork(db: Db, now: number): Promise<(Receiver | PushQueue)[]> {
  const hasDueDelivery = { deliveries: { some: { dueAt: { lte: now } } } };
  const rows = await db.channel.findMany({ where: { OR: [readyToGather(now), hasDueDelivery] } });
  return rows.map((row) =>
    row.id === PUSH_QUEUE.id ? PUSH_QUEUE : toChannel<Receiver["target"]>(row),
  );
}

/**
 * Locks the channel's row and returns its ongoing troubles. Null if it has nothing to gather, or
 * another server got there first.
 */
export async function beginGathering(tx: Db, id: string, now: number): Promise<Trouble[] | null> {
  const [row] = await tx.channel.updateManyAndReturn({
    where: { id, ...readyToGather(now) },
    data: { quietUntil: now },
  });
  return row ? (JSON.parse(row.troubles) as Trouble[]) : null;
}

export async function endGathering(
  tx: Db,
  id: string,
  troubles: Trouble[],
  quietUntil: number,
): Promise<void> {
  await tx.channel.update({
    where: { id },
    data: { troubles: JSON.stringify(troubles), quietUntil },
  });
}

/** Nothing more goes to the channel before `until`. */
export async function holdChannel(db: Db, id: string, until: number): Promise<void> {
  await db.channel.updateMany({ where: { id }, data: { quietUntil: until } });
  await db.delivery.updateMany({
    where: { channelId: id, dueAt: { lt: until } },
    data: { dueAt: until },
  });
}
