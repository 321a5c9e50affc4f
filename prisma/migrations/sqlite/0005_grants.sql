CREATE TABLE "SigningKey" (
  "generation" INTEGER PRIMARY KEY,
  "jwk" TEXT NOT NULL,
  "createdAt" REAL NOT NULL
);
