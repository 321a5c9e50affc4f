import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { SafeText } from "@/components/ui/text/safe-text";

/** Unlike a table's, these rows wrap on a phone and keep their buttons in sight. */
export function Rows({ label, children }: { label: string; children: ReactNode }) {
  return (
    <ul aria-label={label} className="card divide-y">
      {children}
    </ul>
  );
}

interface RowProps {
  title: string;
  badges?: ReactNode;
  detail?: ReactNode;
  /** Buttons or a time, at the end of the row. */
  children?: ReactNode;
}

export function Row({ title, badges, detail, children }: RowProps) {
  return (
    <li className="flex items-center gap-3 px-3 py-2.5">
      <div className="flex min-w-0 flex-1 flex-col gap-0.5 wrap-anywhere">
        <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
          <SafeText className="font-medium" text={title} />
          {badges}
        </div>
        {detail && <div className="text-xs text-muted">{detail}</div>}
      </div>
      <div className="flex shrink-0 items-center gap-1 text-muted">{children}</div>
    </li>
  );
}

export const GroupBadges = ({ groups }: { groups: string[] }) =>
  groups.map((group) => (
    <Badge key={group}>
      <span className="max-w-40 truncate" title={group}>
        <SafeText text={group} />
      </span>
    </Badge>
  ));
