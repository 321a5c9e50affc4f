CREATE TABLE "Action" (
  "seq" INTEGER PRIMARY KEY AUTOINCREMENT,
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
  "twinUntil" REAL,
  "subject" TEXT,
  "grantedAt" REAL,
  "resource" TEXT,
  "deadline" REAL NOT NULL,
  "createdAt" REAL NOT NULL,
  "since" REAL NOT NULL,
  "dueAt" REAL,
  "epoch" INTEGER,
  "agentSeenAt" REAL,
  "version" INTEGER NOT NULL,
  "head" TEXT NOT NULL,
  "envelope" TEXT NOT NULL,
  "data" TEXT NOT NULL
);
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

-- Its rowid is the action's seq. The words arrive already split and in lower case.
CREATE VIRTUAL TABLE "ActionWords" USING fts5(
  "words", content = '', contentless_delete = 1, detail = none, tokenize = 'ascii'
);

CREATE TABLE "Event" (
  "actionId" TEXT NOT NULL,
  "seq" INTEGER NOT NULL,
  "v" INTEGER NOT NULL,
  "type" TEXT NOT NULL,
  "at" REAL NOT NULL,
  "actor" TEXT NOT NULL,
  "data" TEXT NOT NULL,
  "hash" TEXT NOT NULL,
  PRIMARY KEY ("actionId", "seq")
);

CREATE TABLE "Tally" (
  "hour" REAL NOT NULL,
  "tool" TEXT NOT NULL,
  "metric" TEXT NOT NULL,
  "count" REAL NOT NULL,
  PRIMARY KEY ("hour", "tool", "metric")
) WITHOUT ROWID;

CREATE TABLE "Spend" (
  "tool" TEXT NOT NULL,
  "split" TEXT NOT NULL,
  "start" REAL NOT NULL,
  "amount" REAL NOT NULL,
  PRIMARY KEY ("tool", "split", "start")
) WITHOUT ROWID;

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
  "createdAt" REAL NOT NULL
);

CREATE TABLE "Halt" (
  "id" TEXT PRIMARY KEY,
  "agent" TEXT,
  "tool" TEXT,
  "comment" TEXT NOT NULL,
  "by" TEXT NOT NULL,
  "at" REAL NOT NULL
);

CREATE TABLE "ChangeRecord" (
  "seq" INTEGER PRIMARY KEY AUTOINCREMENT,
  "at" REAL NOT NULL,
  "actor" TEXT NOT NULL,
  "topic" TEXT NOT NULL,
  "text" TEXT NOT NULL
);
