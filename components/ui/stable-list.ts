export interface StableRow<T> {
  id: string;
  item: T;
  /** It has left the list. It keeps its place, as last seen, until the list is next refreshed. */
  gone: boolean;
}

/**
 * Brings the rows on screen up to date without moving any. An item that sorts after all of them
 * joins at the end; one that would push others down is counted as `waiting`. In a list that only
 * `grows`, a missing row has not gone: newer ones pushed it off the page that was fetched.
 */
export function mergeRows<T>(shown: StableRow<T>[], latest: StableRow<T>[], grows = false) {
  if (shown.length === 0) return { rows: latest, waiting: 0 };

  const latestById = new Map(latest.map((row) => [row.id, row]));
  const shownIds = new Set(shown.map((row) => row.id));
  const end = latest.findLastIndex((row) => shownIds.has(row.id)) + 1 || latest.length;
  const kept = shown.map((row) => latestById.get(row.id) ?? { ...row, gone: !grows });
  return {
    rows: [...kept, ...latest.slice(end)],
    waiting: latest.slice(0, end).filter((row) => !shownIds.has(row.id)).length,
  };
}
