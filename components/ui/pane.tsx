import type { ReactNode } from "react";

/** One of several cards that stand side by side to be compared. */
export function Pane({
  title,
  note,
  children,
}: {
  title: string;
  note?: ReactNode;
  children: ReactNode;
}) {
  return (
    <div role="group" aria-label={title} className="card min-w-0 overflow-hidden">
      <div className="flex flex-wrap items-baseline justify-between gap-x-3 border-b bg-sunken/60 px-3 py-1.5">
        <h3 className="font-medium">{title}</h3>
        {note && <p className="text-xs text-muted wrap-anywhere">{note}</p>}
      </div>
      {children}
    </div>
  );
}
