/** As JSON.stringify, but it throws where that would quietly write something else. */
export const toJson = (value: unknown): string =>
  JSON.stringify(value ?? null, (key, item: unknown) => {
    const lost =
      (typeof item === "number" && !Number.isFinite(item)) ||
      typeof item === "bigint" ||
      item instanceof Map ||
      item instanceof Set;
    if (lost) throw new TypeError(`JSON cannot hold the value of "${key}": ${String(item)}.`);
    return item;
  });

export function fitsAsJson(value: unknown, maxBytes: number): boolean {
  try {
    return Buffer.byteLength(toJson(value)) <= maxBytes;
  } catch {
    return false;
  }
}
