export interface StableRow<T> {
  id: string;
  item: T;
  /** It has left the list. It keeps its place, as last seen, until the list is next refreshed. */
  gone: boolean;
}

/**
 * Brings the rows on screen up to date without moving any. An item that sorts after all of them
 * joins at the end; one that would push others down is counted as `waiting`.
 */
export function mergeRows<T>(shown: StableRow<T>[], latest: StableRow<T>[]) {
  const latestById = new Map(latest.map((row) => [row.id, row]));
  if (!shown.some((row) => latestById.has(row.id))) return { rows: latest, waiting: 0 };

  const shownIds = new Set(shown.map((row) => row.id));
  const end = latest.findLastIndex((row) => shownIds.has(row.id)) + 1;
  const kept = shown.map((row) => latestById.get(row.id) ?? { ...row, gone: true });
  return {
    rows: [...kept, ...latest.slice(end)],
    waiting: latest.slice(0, end).filter((row) => !shownIds.has(row.id)).length,
  };
}
