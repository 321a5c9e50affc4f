// A call in brief: its worst parts, and how much there is in all.
import { plural } from "@/components/ui/text/format";
import type { RowsPreview } from "@/lib/contract/actions/rows";
import { briefOfViews, joinBriefs, shortened, type Brief } from "@/lib/contract/actions/worst";
import { briefOfRows } from "../rows/worst-rows";
import { changedRows, type Row } from "../values/line-diff";
import { fillViews, leftOver, linesOf, moneyOf, sizeOfDiff, type Filled } from "./fill";
import type { Shown } from "./views";

/** How much of a changed line stands before the change. */
const LEAD = 40;

function fromItsChange({ pieces }: Row): string {
  const at = Math.max(
    0,
    pieces.findIndex(({ changed }) => changed),
  );
  const textOf = (some: Row["pieces"]) => some.map(({ text }) => text).join("");
  const before = textOf(pieces.slice(0, at)).trimStart();
  const lead = before.length > LEAD ? `…${before.slice(-LEAD).toWellFormed()}` : before;
  return shortened(lead + textOf(pieces.slice(at)));
}

function ofFilled(view: Filled): Brief {
  switch (view.kind) {
    case "diff": {
      const rows = changedRows(view.stretches());
      const first = (sign: string, label: string) => {
        const row = rows.find(
          (one) => one.sign === sign && one.pieces.some(({ text }) => text.trim()),
        );
        return row ? [{ label, text: fromItsChange(row) }] : [];
      };
      return { parts: [...first("-", "Out"), ...first("+", "In")], sizes: [sizeOfDiff(view)] };
    }
    case "code":
      return {
        parts: view.path ? [{ label: "File", text: shortened(view.path.value) }] : [],
        sizes: [plural(linesOf(view).length, "line")],
      };
    case "money":
      return { parts: [{ label: "Amount", text: moneyOf(view) }], sizes: [] };
    case "shell":
    case "sql":
    case "message":
      return { parts: [], sizes: [] };
  }
}

export function briefOf({ envelope: { args }, show }: Shown, rows?: RowsPreview): Brief {
  const views = fillViews(show, args);
  const ranked = briefOfViews(show, args);
  const { parts, sizes } = joinBriefs([
    // Rows say more than their statement does, unless that does harm.
    rows ? briefOfRows(rows) : { parts: [], sizes: [] },
    rows ? { parts: ranked.parts.filter(({ harm }) => harm !== "none"), sizes: [] } : ranked,
    ...views.map(ofFilled),
  ]);
  const others = leftOver(views, args, show);
  const asking = others
    .filter(({ asks }) => asks)
    .slice(0, 2)
    .map(({ path, value }) => ({
      label: shortened(path, 30),
      text: shortened(JSON.stringify(value)),
    }));
  const noun = views.length > 0 ? "other field" : "field";
  return {
    parts: parts.toSpliced(1, 0, ...asking),
    sizes: [
      ...(sizes.length > 4 ? [plural(views.length, "part")] : sizes),
      ...(others.length > 0 ? [plural(others.length, noun)] : []),
    ],
  };
}
