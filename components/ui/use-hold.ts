import { useEffect } from "react";

const holds = new Set<object>();

export const isHeld = (): boolean => holds.size > 0;

/**
 * While `active`, the page holds something that leaving it would lose. It does not give way to
 * sign-in, and the browser asks before it is closed or reloaded.
 */
export function useHold(active = true): void {
  useEffect(() => {
    if (!active) return;
    const ask = (event: Event) => event.preventDefault();
    holds.add(ask);
    addEventListener("beforeunload", ask);
    return () => {
      holds.delete(ask);
      removeEventListener("beforeunload", ask);
    };
  }, [active]);
}
