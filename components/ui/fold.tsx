import type { ReactNode } from "react";

/** What is one click away. */
export function Fold({ title, children }: { title: ReactNode; children: ReactNode }) {
  return (
    <details>
      <summary className="w-fit py-1 text-muted wrap-anywhere hover:text-ink">{title}</summary>
      <div className="flex flex-col gap-2 pt-1">{children}</div>
    </details>
  );
}
