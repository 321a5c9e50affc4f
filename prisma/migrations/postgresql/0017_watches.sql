CREATE TABLE "Watch" (
  "id" TEXT NOT NULL PRIMARY KEY,
  "name" TEXT NOT NULL,
  "naming" TEXT NOT NULL,
  "terms" TEXT NOT NULL,
  "begunAt" DOUBLE PRECISION NOT NULL,
  "endedAt" DOUBLE PRECISION,
  "countsFrom" DOUBLE PRECISION NOT NULL,
  "upTo" DOUBLE PRECISION NOT NULL,
  "readAt" DOUBLE PRECISION,
  "cause" TEXT,
  "toldAt" DOUBLE PRECISION,
  "groupId" TEXT,
  "dueAt" DOUBLE PRECISION,
  "turn" TEXT
);

CREATE TABLE "WatchRecord" (
  "watchId" TEXT NOT NULL,
  "key" TEXT NOT NULL,
  "at" DOUBLE PRECISION,
  "waitsFrom" DOUBLE PRECISION,
  "actionId" TEXT,
  "itemId" TEXT,
  "data" TEXT,
  PRIMARY KEY ("watchId", "key")
);
CREATE INDEX "WatchRecord_waiting" ON "WatchRecord" ("watchId", "waitsFrom", "key") WHERE "waitsFrom" IS NOT NULL;
CREATE INDEX "WatchRecord_action" ON "WatchRecord" ("actionId", "watchId") WHERE "actionId" IS NOT NULL;
CREATE INDEX "WatchRecord_item" ON "WatchRecord" ("itemId", "key") WHERE "itemId" IS NOT NULL;
CREATE INDEX "WatchRecord_at" ON "WatchRecord" ("at") WHERE "itemId" IS NULL AND "waitsFrom" IS NULL;

CREATE TABLE "WatchTally" (
  "watchId" TEXT NOT NULL,
  "hour" DOUBLE PRECISION NOT NULL,
  "kind" TEXT NOT NULL,
  "count" DOUBLE PRECISION NOT NULL,
  PRIMARY KEY ("watchId", "hour", "kind")
);
