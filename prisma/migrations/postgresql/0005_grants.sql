CREATE TABLE "SigningKey" (
  "generation" INTEGER PRIMARY KEY,
  "jwk" TEXT NOT NULL,
  "createdAt" DOUBLE PRECISION NOT NULL
);
