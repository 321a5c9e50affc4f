import { causeOf } from "./causes";
import { writerSettings } from "./durability";
import type { Prisma, PrismaClient } from "./generated/sqlite/client";
import { describeLocation, locate, type Dialect, type Location } from "./location";
import { migratePostgres, migrateSqlite } from "./migrate";
import { poolConfig } from "./postgres";
import type { Prepared } from "./prepared";
import type { Turn } from "./prepared-sqlite";
import { StoreError } from "./store-error";
import { atMost } from "./turns";
import { commitFault } from "./unknown-commit";

/** Of Prisma's ten connections. Transactions can wait for locks, and must leave some to single queries. */
const TRANSACTIONS_AT_ONCE = 7;
const MAX_WAIT_MS = 10_000;

/**
 * The two generated clients have the same models, so SQLite's types stand for both. Those left out
 * belong to agents, and are read through a Sight.
 */
export type Db = Omit<Prisma.TransactionClient, "action" | "run" | "runAgent" | "tally">;

export interface Store {
  dialect: Dialect;
  location: Location;
  /** For single queries. Inside `transaction`, use its `tx`: on SQLite this would wait for ever. */
  db: Db;
  /** Resolves once the commit is durable, and throws UnknownCommit if it may be. No network call belongs inside. */
  transaction<T>(work: (tx: Db) => Promise<T>): Promise<T>;
  /** For what every action pays for. Inside a transaction of either kind, this too would wait for ever. */
  prepared: Prepared;
  close(): Promise<void>;
}

export interface StoreOptions {
  /** How long a PostgreSQL connection may be silent before it counts as lost. By default, for ever. */
  silenceMs?: number;
  /** SQLite does not wait for the disk. Only for a store that goes when its process does. */
  throwaway?: boolean;
  /** Awaited before each query of `db`. */
  beforeQuery?: () => Promise<void>;
}

export async function openStore(url: string, options: StoreOptions = {}): Promise<Store> {
  const location = locate(url);
  try {
    return await assemble(location, await connect(location, options), options);
  } catch (error) {
    throw new StoreError(
      `Cannot open the store at ${describeLocation(location)}: ${causeOf(error)}.`,
    );
  }
}

async function connect(
  location: Location,
  { silenceMs, throwaway }: StoreOptions,
): Promise<PrismaClient> {
  const transactionOptions = { maxWait: MAX_WAIT_MS, timeout: 60_000 };
  if (location.dialect === "sqlite") {
    await migrateSqlite(location.path);
    const { PrismaBetterSqlite3 } = await import("@prisma/adapter-better-sqlite3");
    const { PrismaClient } = await import("./generated/sqlite/client");
    const adapter = new PrismaBetterSqlite3({ url: location.path });
    const client = new PrismaClient({ adapter, transactionOptions });
    for (const pragma of writerSettings(throwaway)) await client.$queryRawUnsafe(pragma);
    return client;
  }
  const schema = await migratePostgres(location.url);
  const { PrismaPg } = await import("@prisma/adapter-pg");
  const { PrismaClient: PostgresClient } = await import("./generated/postgresql/client");
  const adapter = new PrismaPg(poolConfig(location.url, silenceMs), { schema });
  return new PostgresClient({ adapter, transactionOptions }) as unknown as PrismaClient;
}

async function assemble(
  location: Location,
  client: PrismaClient,
  { silenceMs, throwaway, beforeQuery }: StoreOptions,
): Promise<Store> {
  const { dialect } = location;
  // SQLite's adapter has one connection: a query that did not wait its turn would run inside
  // whichever transaction is open, and vanish if that one rolled back.
  const inTurn: Turn = dialect === "sqlite" ? oneAtATime(client) : (job) => job();
  const prepared =
    location.dialect === "sqlite"
      ? (await import("./prepared-sqlite")).openPrepared(
          location.path,
          inTurn,
          writerSettings(throwaway),
        )
      : (await import("./prepared-postgres")).openPrepared(location.url, silenceMs);
  const fault = () => new StoreError("too many transactions are waiting for the store");
  const inPlace = dialect === "sqlite" ? inTurn : atMost(TRANSACTIONS_AT_ONCE, MAX_WAIT_MS, fault);
  const transactional = through(client, (job) => job());

  async function transact<T>(work: (tx: Db) => Promise<T>): Promise<T> {
    let faultInWork: unknown;
    let committing = false;
    try {
      return await transactional.$transaction(async (tx) => {
        // SQLite's BEGIN is deferred. Writing first takes the lock while it can still be waited for.
        if (dialect === "sqlite") await tx.$executeRaw`DELETE FROM "Control" WHERE FALSE`;
        const result = await work(tx).catch((error: unknown) => {
          faultInWork = error;
          throw error;
        });
        committing = true;
        return result;
      });
    } catch (error) {
      if (committing) throw commitFault(error);
      throw error === faultInWork ? error : StoreError.from(error);
    }
  }

  return {
    dialect,
    location,
    db: through(client, async (job) => {
      await beforeQuery?.();
      return inTurn(job);
    }),
    transaction: (work) => inPlace(() => transact(work)),
    prepared,
    async close() {
      await inTurn(() => client.$disconnect());
      await prepared.close();
    },
  };
}

/** The client, with every query passed through `turn` and every failure made a StoreError. */
function through(client: PrismaClient, turn: Turn): PrismaClient {
  return client.$extends({
    query: {
      $allOperations: ({ args, query }) =>
        turn<unknown>(() => query(args)).catch((error: unknown) => {
          throw StoreError.from(error);
        }),
    },
  }) as unknown as PrismaClient;
}

function oneAtATime(client: PrismaClient): Turn {
  let last: Promise<unknown> = Promise.resolve();
  // A COMMIT that fails can leave its transaction open, and Prisma does not roll it back.
  // Usually none is open, and this fails harmlessly.
  const rollBack = () => Promise.allSettled([client.$executeRaw`ROLLBACK`]);
  return (job) => {
    const turn = last.then(job);
    last = turn.then(() => undefined, rollBack);
    return turn;
  };
}
