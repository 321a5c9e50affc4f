CREATE TABLE "Action" (
  "seq" SERIAL PRIMARY KEY,
  "id" TEXT NOT NULL UNIQUE,
  "intent" TEXT NOT NULL UNIQUE,
  "agent" TEXT NOT NULL,
  "tool" TEXT NOT NULL,
  "state" TEXT NOT NULL,
  "reason" TEXT,
  "traceId" TEXT,
  "taskId" TEXT,
  "observer" TEXT,
  "undoOf" TEXT,
  "fingerprint" TEXT NOT NULL,
  "twinAs" TEXT,
  "twinUntil" DOUBLE PRECISION,
  "subject" TEXT,
  "grantedAt" DOUBLE PRECISION,
  "resource" TEXT,
  "deadline" DOUBLE PRECISION NOT NULL,
  "createdAt" DOUBLE PRECISION NOT NULL,
  "since" DOUBLE PRECISION NOT NULL,
  "dueAt" DOUBLE PRECISION,
  "epoch" INTEGER,
  "agentSeenAt" DOUBLE PRECISION,
  "version" INTEGER NOT NULL,
  "head" TEXT NOT NULL,
  "envelope" TEXT NOT NULL,
  "data" TEXT NOT NULL
-- A usual row is just over the default of 2 kB, and would be compressed again at every change.
) WITH (toast_tuple_target = 8160);
CREATE INDEX "Action_state" ON "Action" ("state", "seq");
CREATE INDEX "Action_tool" ON "Action" ("tool", "state", "seq", "agent");
CREATE INDEX "Action_agent" ON "Action" ("agent", "state", "seq");
CREATE INDEX "Action_reason" ON "Action" ("reason", "tool", "seq") WHERE "reason" IS NOT NULL;
CREATE INDEX "Action_trace" ON "Action" ("traceId", "seq") WHERE "traceId" IS NOT NULL;
CREATE INDEX "Action_task" ON "Action" ("taskId") WHERE "taskId" IS NOT NULL;
CREATE INDEX "Action_observer" ON "Action" ("observer", "state", "seq") WHERE "observer" IS NOT NULL;
CREATE INDEX "Action_twin" ON "Action" ("fingerprint", "twinAs", "twinUntil") WHERE "twinAs" IS NOT NULL;
CREATE INDEX "Action_subject" ON "Action" ("subject", "grantedAt") WHERE "subject" IS NOT NULL;
CREATE INDEX "Action_resource" ON "Action" ("resource", "seq") WHERE "resource" IS NOT NULL;
CREATE INDEX "Action_deadline" ON "Action" ("deadline", "seq") WHERE "state" = 'awaiting_approval';
CREATE INDEX "Action_undo" ON "Action" ("undoOf") WHERE "undoOf" IS NOT NULL;
CREATE INDEX "Action_due" ON "Action" ("dueAt") WHERE "dueAt" IS NOT NULL;
CREATE INDEX "Action_epoch" ON "Action" ("epoch") WHERE "epoch" IS NOT NULL;

-- Apart from the action, so that its changes of state do not rewrite the word index.
CREATE TABLE "ActionWords" ("seq" INTEGER PRIMARY KEY, "words" TSVECTOR NOT NULL);
CREATE INDEX "ActionWords_words" ON "ActionWords" USING GIN ("words");

CREATE TABLE "Event" (
  "actionId" TEXT NOT NULL,
  "seq" INTEGER NOT NULL,
  "v" INTEGER NOT NULL,
  "type" TEXT NOT NULL,
  "at" DOUBLE PRECISION NOT NULL,
  "actor" TEXT NOT NULL,
  "data" TEXT NOT NULL,
  "hash" TEXT NOT NULL,
  PRIMARY KEY ("actionId", "seq")
);

CREATE TABLE "Tally" (
  "hour" DOUBLE PRECISION NOT NULL,
  "tool" TEXT NOT NULL,
  "metric" TEXT NOT NULL,
  "count" DOUBLE PRECISION NOT NULL,
  PRIMARY KEY ("hour", "tool", "metric")
);

CREATE TABLE "Spend" (
  "tool" TEXT NOT NULL,
  "split" TEXT NOT NULL,
  "start" DOUBLE PRECISION NOT NULL,
  "amount" DOUBLE PRECISION NOT NULL,
  PRIMARY KEY ("tool", "split", "start")
);

CREATE TABLE "Control" (
  "id" INTEGER PRIMARY KEY,
  "epoch" INTEGER NOT NULL,
  "policyVersion" INTEGER,
  "canaryVersion" INTEGER,
  "canaryAgents" TEXT
);
INSERT INTO "Control" ("id", "epoch") VALUES (1, 0);

CREATE TABLE "PolicyVersion" (
  "version" INTEGER PRIMARY KEY,
  "source" TEXT NOT NULL,
  "author" TEXT NOT NULL,
  "createdAt" DOUBLE PRECISION NOT NULL
);

CREATE TABLE "Halt" (
  "id" TEXT PRIMARY KEY,
  "agent" TEXT,
  "tool" TEXT,
  "comment" TEXT NOT NULL,
  "by" TEXT NOT NULL,
  "at" DOUBLE PRECISION NOT NULL
);

CREATE TABLE "ChangeRecord" (
  "seq" SERIAL PRIMARY KEY,
  "at" DOUBLE PRECISION NOT NULL,
  "actor" TEXT NOT NULL,
  "topic" TEXT NOT NULL,
  "text" TEXT NOT NULL
);
