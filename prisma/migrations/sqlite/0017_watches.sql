CREATE TABLE "Watch" (
  "id" TEXT NOT NULL PRIMARY KEY,
  "name" TEXT NOT NULL,
  "naming" TEXT NOT NULL,
  "terms" TEXT NOT NULL,
  "begunAt" REAL NOT NULL,
  "endedAt" REAL,
  "countsFrom" REAL NOT NULL,
  "upTo" REAL NOT NULL,
  "readAt" REAL,
  "cause" TEXT,
  "toldAt" REAL,
  "groupId" TEXT,
  "dueAt" REAL,
  "turn" TEXT
);

CREATE TABLE "WatchRecord" (
  "watchId" TEXT NOT NULL,
  "key" TEXT NOT NULL,
  "at" REAL,
  "waitsFrom" REAL,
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
  "hour" REAL NOT NULL,
  "kind" TEXT NOT NULL,
  "count" REAL NOT NULL,
  PRIMARY KEY ("watchId", "hour", "kind")
);
