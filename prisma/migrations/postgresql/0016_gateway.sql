CREATE TABLE "GatewayAddress" (
  "origin" TEXT NOT NULL PRIMARY KEY,
  "gateway" TEXT NOT NULL,
  "since" DOUBLE PRECISION NOT NULL
);

CREATE TABLE "GatewayServer" (
  "gateway" TEXT NOT NULL,
  "name" TEXT NOT NULL,
  "seenAt" DOUBLE PRECISION NOT NULL,
  "problem" TEXT NOT NULL,
  "tools" TEXT NOT NULL,
  PRIMARY KEY ("gateway", "name")
);

CREATE TABLE "ToolDefinition" (
  "kind" TEXT NOT NULL,
  "source" TEXT NOT NULL,
  "tool" TEXT NOT NULL,
  "digest" TEXT NOT NULL,
  "text" TEXT NOT NULL,
  "hints" TEXT NOT NULL,
  "seenDigest" TEXT NOT NULL,
  "seenText" TEXT NOT NULL,
  "changedAt" DOUBLE PRECISION NOT NULL,
  PRIMARY KEY ("kind", "source", "tool")
);
