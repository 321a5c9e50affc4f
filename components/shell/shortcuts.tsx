import { Keyboard } from "lucide-react";
import { useState } from "react";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { useHotkeys } from "@/components/ui/use-hotkeys";
import { useOpenPage } from "@/components/ui/use-open-page";
import { DESTINATIONS } from "./navigation";

const SHORTCUTS = [
  [["j", "k"], "Next and previous row"],
  [["Enter"], "Open the row; confirm a dialog"],
  [["a", "r"], "Approve, reject"],
  [["e"], "Amend the arguments"],
  [["r", "c", "u"], "Resolve, check again, undo"],
  [["b"], "Review similar actions together"],
  [["x", "*"], "Select the row, select all"],
  [["←", "→"], "Collapse and expand a span"],
  [["+", "-", "z", "0"], "Zoom a run in, out, to the span, and back"],
  [["/"], "Search"],
  [["1", "…", "9"], "Go to a page, in the order of the menu"],
  [["Esc"], "Close a dialog"],
  [["?"], "Show this list"],
] as const;

export function Shortcuts() {
  const openPage = useOpenPage();
  const [open, setOpen] = useState(false);

  function search() {
    const box = document.querySelector<HTMLInputElement>("main input[type=search]");
    if (box) box.focus();
    else openPage("/actions#search");
  }

  useHotkeys({
    ...Object.fromEntries(
      DESTINATIONS.slice(0, 9).map(({ href }, index) => [index + 1, () => openPage(href)]),
    ),
    "/": search,
    "?": () => setOpen(true),
  });

  return (
    <>
      <Button
        variant="ghost"
        size="sm"
        className="max-md:hidden"
        aria-label="Keyboard shortcuts"
        title="Keyboard shortcuts (?)"
        onClick={() => setOpen(true)}
      >
        <Keyboard />
      </Button>
      {open && (
        <Dialog title="Keyboard shortcuts" onClose={() => setOpen(false)}>
          <dl className="divide-y">
            {SHORTCUTS.map(([keys, meaning]) => (
              <div key={meaning} className="flex items-center justify-between gap-4 py-1.5">
                <dt>{meaning}</dt>
                <dd className="flex gap-1">
                  {keys.map((key) => (
                    <kbd
                      key={key}
                      className="min-w-6 rounded border bg-sunken px-1.5 text-center font-sans text-xs leading-5"
                    >
                      {key}
                    </kbd>
                  ))}
                </dd>
              </div>
            ))}
          </dl>
        </Dialog>
      )}
    </>
  );
}
