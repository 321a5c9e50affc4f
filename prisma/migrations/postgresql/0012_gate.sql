CREATE TABLE "Probe" (
  "id" INTEGER PRIMARY KEY,
  "filling" TEXT NOT NULL
);
INSERT INTO "Probe" ("id", "filling") VALUES (1, '');

CREATE TABLE "ComingPolicy" (
  "id" INTEGER PRIMARY KEY,
  "digest" TEXT NOT NULL,
  "source" TEXT NOT NULL
);

ALTER TABLE "Halt" ADD COLUMN "unrecorded" BOOLEAN;
ALTER TABLE "Halt" ADD COLUMN "restoredTo" DOUBLE PRECISION;
ALTER TABLE "Halt" ADD COLUMN "run" TEXT;
CREATE UNIQUE INDEX "Halt_run_key" ON "Halt" ("run");

CREATE TABLE "Lineage" (
  "id" INTEGER PRIMARY KEY,
  "place" TEXT,
  "writtenBy" TEXT
);
INSERT INTO "Lineage" ("id") VALUES (1);

ALTER TABLE "Allowance" RENAME COLUMN "fingerprint" TO "covers";
DROP INDEX "Allowance_fingerprint";
CREATE INDEX "Allowance_covers" ON "Allowance" ("covers");

-- Finds a repeated read that waits. Writes are in "Action_twin", and a read that runs at once never enters this.
CREATE INDEX "Action_waiting_read" ON "Action" ("fingerprint") WHERE "twinAs" IS NULL AND "epoch" IS NOT NULL;

CREATE TABLE "Projection" (
  "name" TEXT PRIMARY KEY,
  "version" INTEGER NOT NULL,
  "build" INTEGER NOT NULL,
  "upTo" INTEGER NOT NULL,
  "isWhole" BOOLEAN NOT NULL
);
-- Spending also holds what removed actions spent, so it is kept as it is, and no stored action has
-- added to a list. The other projections are built at the first start.
INSERT INTO "Projection" VALUES ('spending', 1, 0, 0, TRUE), ('lists', 1, 0, 0, TRUE);

CREATE TABLE "Projected" ("seq" INTEGER PRIMARY KEY, "marks" TEXT NOT NULL);

CREATE TABLE "Unprojected" ("actionId" TEXT NOT NULL, "seq" INTEGER NOT NULL);
CREATE INDEX "Unprojected_actionId" ON "Unprojected" ("actionId");

CREATE TABLE "StrayTool" ("tool" TEXT PRIMARY KEY, "actions" INTEGER NOT NULL);
