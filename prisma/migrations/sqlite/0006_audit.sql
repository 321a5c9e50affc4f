CREATE TABLE "Tombstone" (
  "seq" INTEGER PRIMARY KEY,
  "id" TEXT NOT NULL,
  "version" INTEGER NOT NULL,
  "head" TEXT NOT NULL,
  "finishedAt" REAL NOT NULL,
  "removedAt" REAL NOT NULL
);
