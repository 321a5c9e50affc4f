/** Work that falls due at later times, done in the order of those times. */
export class Schedule {
  /** The latest first, so that the next is taken from the end. */
  private readonly queue: { at: number; work: () => void }[] = [];

  add(at: number, work: () => void): void {
    let [low, high] = [0, this.queue.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.queue[middle]?.at ?? 0) > at) low = middle + 1;
      else high = middle;
    }
    this.queue.splice(low, 0, { at, work });
  }

  runUntil(now: number): void {
    while ((this.queue.at(-1)?.at ?? NaN) <= now) this.queue.pop()?.work();
  }
}
