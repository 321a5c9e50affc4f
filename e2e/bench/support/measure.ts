export interface Rate {
  clients: number;
  perSecond: number;
  medianMs: number;
  p95Ms: number;
}

export interface Load {
  clients: number[];
  seconds: number;
}

export function percentile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1] ?? NaN;
}

export async function timed(job: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await job();
  return performance.now() - start;
}

/** Runs jobs 0 to `count - 1`, so many at a time. */
export async function inParallel<T>(
  count: number,
  width: number,
  job: (n: number) => Promise<T>,
): Promise<T[]> {
  const results: T[] = [];
  let next = 0;
  const worker = async () => {
    for (let n = next++; n < count; n = next++) results[n] = await job(n);
  };
  await Promise.all(Array.from({ length: width }, worker));
  return results;
}

/** Each client starts its next lifecycle when its last one ends. `total` includes the warm-up. */
export async function measureRates(load: Load, lifecycle: (n: number) => Promise<unknown>) {
  let total = 0;
  async function round(clients: number): Promise<Rate> {
    const times: number[] = [];
    const until = performance.now() + load.seconds * 1000;
    const client = async () => {
      while (performance.now() < until) times.push(await timed(() => lifecycle(total++)));
    };
    const ms = await timed(() => Promise.all(Array.from({ length: clients }, client)));
    const perSecond = (times.length * 1000) / ms;
    return { clients, perSecond, medianMs: percentile(times, 0.5), p95Ms: percentile(times, 0.95) };
  }

  await round(Math.max(...load.clients));
  const rates: Rate[] = [];
  for (const clients of load.clients) rates.push(await round(clients));
  return { rates, total };
}
