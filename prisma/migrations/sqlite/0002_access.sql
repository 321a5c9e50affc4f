CREATE TABLE "User" (
  "id" TEXT PRIMARY KEY,
  "name" TEXT NOT NULL,
  "email" TEXT NOT NULL UNIQUE,
  "emailVerified" BOOLEAN NOT NULL,
  "image" TEXT,
  "createdAt" DATETIME NOT NULL,
  "updatedAt" DATETIME NOT NULL,
  "role" TEXT NOT NULL,
  "groups" TEXT NOT NULL
);

CREATE TABLE "Session" (
  "id" TEXT PRIMARY KEY,
  "token" TEXT NOT NULL UNIQUE,
  "userId" TEXT NOT NULL REFERENCES "User" ("id") ON DELETE CASCADE,
  "expiresAt" DATETIME NOT NULL,
  "ipAddress" TEXT,
  "userAgent" TEXT,
  "createdAt" DATETIME NOT NULL,
  "updatedAt" DATETIME NOT NULL
);
CREATE INDEX "Session_userId" ON "Session" ("userId");

CREATE TABLE "Account" (
  "id" TEXT PRIMARY KEY,
  "providerId" TEXT NOT NULL,
  "accountId" TEXT NOT NULL,
  "userId" TEXT NOT NULL REFERENCES "User" ("id") ON DELETE CASCADE,
  "password" TEXT,
  "accessToken" TEXT,
  "refreshToken" TEXT,
  "idToken" TEXT,
  "accessTokenExpiresAt" DATETIME,
  "refreshTokenExpiresAt" DATETIME,
  "scope" TEXT,
  "createdAt" DATETIME NOT NULL,
  "updatedAt" DATETIME NOT NULL,
  UNIQUE ("providerId", "accountId")
);
CREATE INDEX "Account_userId" ON "Account" ("userId");

CREATE TABLE "Verification" (
  "id" TEXT PRIMARY KEY,
  "identifier" TEXT NOT NULL,
  "value" TEXT NOT NULL,
  "expiresAt" DATETIME NOT NULL,
  "createdAt" DATETIME NOT NULL,
  "updatedAt" DATETIME NOT NULL
);
CREATE INDEX "Verification_identifier" ON "Verification" ("identifier");

CREATE TABLE "Group" (
  "name" TEXT PRIMARY KEY
);

CREATE TABLE "Link" (
  "hash" TEXT PRIMARY KEY,
  "personId" TEXT,
  "expiresAt" REAL NOT NULL
);

CREATE TABLE "Key" (
  "id" TEXT PRIMARY KEY,
  "hash" TEXT NOT NULL UNIQUE,
  "kind" TEXT NOT NULL,
  "name" TEXT NOT NULL,
  "ending" TEXT NOT NULL,
  "createdAt" REAL NOT NULL,
  "lastUsedAt" REAL,
  "revokedAt" REAL
);

CREATE TABLE "Secret" (
  "name" TEXT PRIMARY KEY,
  "value" TEXT NOT NULL
);
