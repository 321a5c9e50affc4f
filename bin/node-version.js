// Loaded first, and written so that an old Node can parse it. The range is Prisma's.
const [major, minor] = process.versions.node.split(".").map(Number);
if (!((major === 20 && minor >= 19) || (major === 22 && minor >= 12) || major >= 24)) {
  console.error(
    `Countersign needs Node 20.19+, 22.12+ or 24 and later, and this is Node ${process.versions.node}.`,
  );
  process.exit(1);
}
