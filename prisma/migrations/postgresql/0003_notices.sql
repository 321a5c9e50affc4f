CREATE TABLE "Channel" (
  "id" TEXT PRIMARY KEY,
  "name" TEXT NOT NULL,
  "target" TEXT NOT NULL,
  "groups" TEXT NOT NULL,
  "quietUntil" DOUBLE PRECISION NOT NULL,
  "createdAt" DOUBLE PRECISION NOT NULL
);

CREATE TABLE "Notice" (
  "seq" SERIAL PRIMARY KEY,
  "channelId" TEXT NOT NULL,
  "draft" TEXT NOT NULL
);
CREATE INDEX "Notice_channelId_seq" ON "Notice" ("channelId", "seq");

CREATE TABLE "Delivery" (
  "id" TEXT PRIMARY KEY,
  "channelId" TEXT NOT NULL REFERENCES "Channel" ("id") ON DELETE CASCADE,
  "recipient" TEXT,
  "drafts" TEXT NOT NULL,
  "summary" TEXT NOT NULL,
  "state" TEXT NOT NULL,
  "tries" INTEGER NOT NULL,
  "dueAt" DOUBLE PRECISION,
  "cause" TEXT,
  "createdAt" DOUBLE PRECISION NOT NULL
);
CREATE INDEX "Delivery_channelId_dueAt" ON "Delivery" ("channelId", "dueAt");
CREATE INDEX "Delivery_createdAt" ON "Delivery" ("createdAt");
