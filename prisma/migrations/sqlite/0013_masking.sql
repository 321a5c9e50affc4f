CREATE TABLE "LaterMask" (
  "id" INTEGER PRIMARY KEY,
  "name" TEXT NOT NULL,
  "upTo" INTEGER NOT NULL,
  "fromVersion" INTEGER NOT NULL,
  "forSome" BOOLEAN NOT NULL,
  "at" REAL NOT NULL,
  "published" TEXT NOT NULL
);
CREATE INDEX "LaterMask_name" ON "LaterMask" ("name");

CREATE TABLE "Masking" (
  "id" INTEGER PRIMARY KEY,
  "versions" TEXT,
  "latest" INTEGER NOT NULL
);
INSERT INTO "Masking" VALUES (1, NULL, 0);

ALTER TABLE "Run" ADD COLUMN "taskIds" TEXT;
ALTER TABLE "Run" ADD COLUMN "maskedUpTo" INTEGER NOT NULL DEFAULT 0;
UPDATE "Run" SET "maskedUpTo" = -1
WHERE "traceId" IN (SELECT "traceId" FROM "Action" WHERE "taskId" IS NOT NULL);

ALTER TABLE "Delivery" ADD COLUMN "actionId" TEXT;
UPDATE "Delivery" SET "actionId" = '';
CREATE INDEX "Delivery_actionId" ON "Delivery" ("actionId");

CREATE TABLE "Erasing" (
  "actionId" TEXT PRIMARY KEY,
  "traceId" TEXT,
  "dueAt" REAL NOT NULL
);

ALTER TABLE "Run" ADD COLUMN "erased" INTEGER NOT NULL DEFAULT 0;
UPDATE "Run" SET "erased" = 1 WHERE "traceId" IN (
  SELECT a."traceId" FROM "Event" e JOIN "Action" a ON a."id" = e."actionId" WHERE e."type" = 'erased'
);
-- An earlier release kept whatever arrived after an erasure.
INSERT INTO "Erasing" SELECT a."id", r."traceId", 0 FROM "Run" r
JOIN "Action" a ON a."traceId" = r."traceId"
JOIN "Event" e ON e."actionId" = a."id"
WHERE r."erased" = 1 AND e."type" = 'erased' AND r."seenAt" > e."at";

ALTER TABLE "Send" ADD COLUMN "actionId" TEXT;
