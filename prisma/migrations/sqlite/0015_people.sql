ALTER TABLE "Action" ADD COLUMN "personId" TEXT;

ALTER TABLE "Key" ADD COLUMN "personId" TEXT;
ALTER TABLE "Key" ADD COLUMN "email" TEXT;
ALTER TABLE "Key" ADD COLUMN "client" TEXT;
ALTER TABLE "Key" ADD COLUMN "expiresAt" REAL;
CREATE INDEX "Key_personId_idx" ON "Key" ("personId");

ALTER TABLE "Channel" ADD COLUMN "personId" TEXT REFERENCES "User" ("id") ON DELETE CASCADE;
ALTER TABLE "Channel" ADD COLUMN "troubles" TEXT NOT NULL DEFAULT '[]';

ALTER TABLE "Notice" ADD COLUMN "trouble" TEXT;

ALTER TABLE "Address" ADD COLUMN "passwordless" BOOLEAN NOT NULL DEFAULT FALSE;

-- The sweeper then asks whether each owner may still resolve theirs.
UPDATE "Action" SET "epoch" = 0 WHERE "state" = 'unverified' AND "owner" IS NOT NULL;
