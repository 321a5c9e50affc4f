import { TicketCheck } from "lucide-react";
import { Link } from "@/components/ui/link";
import { plural } from "@/components/ui/text/format";
import { useAllowances } from "./queries";

/** An empty queue must not hide that calls are going by without anyone. */
export function LiveAllowances() {
  const { data = [], hasNextPage } = useAllowances();
  if (data.length === 0) return null;
  return (
    <Link
      href="/allowances"
      className="mt-auto flex shrink-0 items-center gap-2 border-t px-4 py-2.5 -outline-offset-2 hover:bg-sunken"
    >
      <TicketCheck className="size-4 text-muted" />
      <span className="link">
        {hasNextPage && "More than "}
        {plural(data.length, "live allowance")}
      </span>
    </Link>
  );
}
