import { useHotkeys } from "./use-hotkeys";

function moveFocus(step: 1 | -1) {
  const rows = [...document.querySelectorAll<HTMLElement>("main [data-row]")];
  const focused = document.activeElement;
  const at = rows.findIndex((row) => row === focused || row.closest("li, tr")?.contains(focused));
  rows[at === -1 ? 0 : at + step]?.focus();
}

/** `j` and `k` move the focus through the page's `data-row` links, so Enter opens the current one. */
export function useCursor(): void {
  useHotkeys({ j: () => moveFocus(1), k: () => moveFocus(-1) });
}
