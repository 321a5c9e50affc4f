CREATE TABLE "Run" (
  "traceId" TEXT PRIMARY KEY,
  "sender" TEXT,
  "heading" TEXT,
  "spanCount" INTEGER NOT NULL DEFAULT 0,
  "createdAt" DOUBLE PRECISION NOT NULL,
  "seenAt" DOUBLE PRECISION,
  "summary" TEXT,
  "taskId" TEXT,
  "findings" TEXT,
  "words" TEXT,
  "policyVersion" INTEGER,
  "restsUntil" DOUBLE PRECISION NOT NULL DEFAULT 0
);
CREATE INDEX "Run_created" ON "Run" ("createdAt", "traceId");
CREATE INDEX "Run_findings" ON "Run" ("createdAt", "traceId") WHERE "findings" IS NOT NULL;
CREATE INDEX "Run_task" ON "Run" ("taskId") WHERE "taskId" IS NOT NULL;
CREATE INDEX "Run_policy" ON "Run" ("policyVersion") WHERE "policyVersion" IS NOT NULL;

CREATE TABLE "Span" (
  "traceId" TEXT NOT NULL,
  "id" TEXT NOT NULL,
  "sender" TEXT NOT NULL,
  "ended" INTEGER NOT NULL,
  "data" TEXT NOT NULL,
  "attributes" TEXT,
  PRIMARY KEY ("traceId", "id")
);

CREATE TABLE "StaleRun" ("seq" BIGSERIAL PRIMARY KEY, "traceId" TEXT NOT NULL);
CREATE INDEX "StaleRun_trace" ON "StaleRun" ("traceId");

-- A run's findings depend on its actions' states. Marking it in their own transaction survives a crash.
CREATE FUNCTION "markRunStale"() RETURNS TRIGGER LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO "StaleRun" ("traceId") VALUES (COALESCE(NEW."traceId", OLD."traceId"));
  RETURN NULL;
END $$;
CREATE TRIGGER "Action_joined_run" AFTER INSERT ON "Action" FOR EACH ROW
WHEN (NEW."traceId" IS NOT NULL) EXECUTE FUNCTION "markRunStale"();
CREATE TRIGGER "Action_moved_in_run" AFTER UPDATE OF "state" ON "Action" FOR EACH ROW
WHEN (NEW."traceId" IS NOT NULL AND NEW."state" <> OLD."state") EXECUTE FUNCTION "markRunStale"();
CREATE TRIGGER "Action_left_run" AFTER DELETE ON "Action" FOR EACH ROW
WHEN (OLD."traceId" IS NOT NULL) EXECUTE FUNCTION "markRunStale"();
