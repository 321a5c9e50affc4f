/** Fewer than a browser's six connections, so that the page stays live meanwhile. */
const AT_ONCE = 4;

export interface LeftOut<T> {
  item: T;
  cause: string;
}

/** Sends every item. One that is refused does not stop the rest, and comes back with its cause. */
export async function sendEach<T>(
  items: T[],
  send: (item: T) => Promise<unknown>,
  onProgress: (sent: number) => void,
): Promise<LeftOut<T>[]> {
  const leftOut: LeftOut<T>[] = [];
  const queue = items.values();
  let sent = 0;
  async function work() {
    for (const item of queue) {
      await send(item).catch((error: Error) => leftOut.push({ item, cause: error.message }));
      onProgress(++sent);
    }
  }
  await Promise.all(Array.from({ length: AT_ONCE }, work));
  return leftOut;
}
