import { useState } from "react";
import type { ActionView } from "@/lib/contract/action";

/** The row that `j` and `k` have reached, or whose checkbox has the focus. */
export const focusedRowId = (): string | undefined =>
  document.activeElement?.closest("li, tr")?.querySelector<HTMLElement>("[data-row]")?.dataset.row;

/**
 * Keeps each ticked action as it was drawn, so that a decision names what the person saw. It is not
 * kept in the URL, where a link from someone else could tick actions unseen.
 */
export function useSelection() {
  const [chosen, setChosen] = useState(new Map<string, ActionView>());
  const set = (actions: ActionView[]) =>
    setChosen(new Map(actions.map((action) => [action.id, action])));

  function toggle(action: ActionView) {
    const next = new Map(chosen);
    if (!next.delete(action.id)) next.set(action.id, action);
    setChosen(next);
  }

  const hasAll = (actions: ActionView[]) =>
    actions.length > 0 && actions.every(({ id }) => chosen.has(id));
  return {
    actions: [...chosen.values()],
    has: (id: string) => chosen.has(id),
    hasAll,
    toggle,
    toggleAll: (actions: ActionView[]) => set(hasAll(actions) ? [] : actions),
    clear: () => set([]),
  };
}
export type Selection = ReturnType<typeof useSelection>;
