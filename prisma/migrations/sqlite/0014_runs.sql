CREATE TABLE "Resumption" (
  "actionId" TEXT NOT NULL REFERENCES "Action" ("id") ON DELETE CASCADE,
  "traceId" TEXT NOT NULL,
  "spanId" TEXT NOT NULL,
  "agent" TEXT NOT NULL,
  "at" REAL NOT NULL,
  "attempts" INTEGER NOT NULL,
  PRIMARY KEY ("actionId", "traceId", "spanId")
) WITHOUT ROWID;
CREATE INDEX "Resumption_trace" ON "Resumption" ("traceId");

-- An action counts in each run that has sent it.
CREATE TRIGGER "Action_resumed" AFTER INSERT ON "Resumption"
BEGIN INSERT INTO "StaleRun" ("traceId")
  SELECT "traceId" FROM "Resumption" WHERE "actionId" = NEW."actionId"
  UNION SELECT "traceId" FROM "Action" WHERE "id" = NEW."actionId" AND "traceId" IS NOT NULL;
END;
CREATE TRIGGER "Action_moved_in_later_runs" AFTER UPDATE OF "state" ON "Action" WHEN NEW."state" <> OLD."state"
BEGIN INSERT INTO "StaleRun" ("traceId") SELECT "traceId" FROM "Resumption" WHERE "actionId" = NEW."id"; END;
CREATE TRIGGER "Action_left_later_run" AFTER DELETE ON "Resumption"
BEGIN INSERT INTO "StaleRun" ("traceId") VALUES (OLD."traceId"); END;

-- Earlier than any policy, so every summary is worked out again.
UPDATE "Run" SET "policyVersion" = -1;

CREATE TABLE "RunList" (
  "traceId" TEXT NOT NULL,
  "list" TEXT NOT NULL,
  "texts" INTEGER NOT NULL,
  "numbers" INTEGER NOT NULL,
  "gaps" INTEGER NOT NULL,
  "removed" INTEGER NOT NULL,
  PRIMARY KEY ("traceId", "list")
) WITHOUT ROWID;

CREATE TABLE "RunValue" (
  "traceId" TEXT NOT NULL,
  "list" TEXT NOT NULL,
  "key" TEXT NOT NULL,
  "value" TEXT NOT NULL,
  "holders" INTEGER NOT NULL,
  "actionId" TEXT NOT NULL,
  "at" REAL NOT NULL,
  PRIMARY KEY ("traceId", "list", "key")
) WITHOUT ROWID;

CREATE TABLE "RunRequest" (
  "traceId" TEXT NOT NULL,
  "key" TEXT NOT NULL,
  "n" INTEGER NOT NULL,
  "agent" TEXT NOT NULL,
  "at" REAL,
  "text" TEXT NOT NULL,
  "cut" INTEGER NOT NULL,
  "kept" INTEGER NOT NULL,
  PRIMARY KEY ("traceId", "key")
);
CREATE INDEX "RunRequest_at" ON "RunRequest" ("at");

CREATE TABLE "KeptResult" (
  "actionId" TEXT PRIMARY KEY REFERENCES "Action" ("id") ON DELETE CASCADE,
  "traceId" TEXT NOT NULL,
  "attempt" INTEGER NOT NULL,
  "at" REAL NOT NULL,
  "cut" INTEGER NOT NULL,
  "text" TEXT NOT NULL
);
CREATE INDEX "KeptResult_run" ON "KeptResult" ("traceId", "at", "actionId");
CREATE INDEX "KeptResult_at" ON "KeptResult" ("at");

CREATE TABLE "RunUndo" (
  "haltId" TEXT NOT NULL PRIMARY KEY,
  "personId" TEXT NOT NULL,
  "comment" TEXT NOT NULL,
  "at" REAL NOT NULL,
  "steps" TEXT NOT NULL,
  "passed" INTEGER NOT NULL
);

CREATE TABLE "Worker" (
  "agent" TEXT NOT NULL,
  "tool" TEXT NOT NULL,
  "seenAt" REAL NOT NULL,
  PRIMARY KEY ("agent", "tool")
);
