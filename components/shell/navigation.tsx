import { clsx } from "clsx";
import {
  Activity,
  Ban,
  ChartColumn,
  CircleHelp,
  Inbox,
  LayoutDashboard,
  ScrollText,
  Search,
  Settings,
  Waypoints,
  type LucideIcon,
} from "lucide-react";
import { usePathname } from "next/navigation";
import { Link } from "@/components/ui/link";
import { formatCount } from "@/components/ui/text/format";
import type { WorkQueue } from "@/lib/contract/console/console";
import { useCounts } from "./queries";
import { useOnlyConfirms } from "./use-only-confirms";

interface Destination {
  href: string;
  label: string;
  icon: LucideIcon;
  queue?: WorkQueue;
  startsGroup?: boolean;
}

/** The number keys go to the first nine, in this order. */
export const DESTINATIONS: Destination[] = [
  { href: "/", label: "Overview", icon: LayoutDashboard },
  { href: "/approvals", label: "Approvals", icon: Inbox, queue: "approvals", startsGroup: true },
  { href: "/running", label: "Running", icon: Activity, queue: "running" },
  { href: "/blocked", label: "Blocked", icon: Ban, queue: "blocked" },
  { href: "/unverified", label: "Unverified", icon: CircleHelp, queue: "unverified" },
  { href: "/actions", label: "Actions", icon: Search, startsGroup: true },
  { href: "/runs", label: "Runs", icon: Waypoints },
  { href: "/insights", label: "Insights", icon: ChartColumn },
  { href: "/policy", label: "Policy", icon: ScrollText, startsGroup: true },
  { href: "/settings", label: "Settings", icon: Settings },
];

const CALLS_FOR_A_PERSON: Partial<Record<WorkQueue, string>> = {
  approvals: "bg-waiting-soft text-waiting",
  unverified: "bg-doubt-soft text-doubt",
};

/** Called once the counts are drawn, since they widen the bar. */
const reveal = (link: HTMLElement | null) => {
  const bar = link?.parentElement;
  if (link && bar) bar.scrollLeft = link.offsetLeft - (bar.clientWidth - link.clientWidth) / 2;
};

export function Navigation() {
  const section = `/${usePathname().split("/")[1] ?? ""}`;
  const counts = useCounts().data;
  const onlyConfirms = useOnlyConfirms();
  return (
    <nav
      aria-label="Main"
      className="relative order-last flex w-full gap-0.5 overflow-x-auto px-2 pb-2 md:order-none md:flex-1 md:flex-col md:pt-1"
    >
      {DESTINATIONS.map(({ href, label, icon: Icon, queue, startsGroup }) => (
        <Link
          key={href}
          href={href}
          ref={href === section && counts ? reveal : undefined}
          aria-current={href === section ? "page" : undefined}
          className={clsx(
            "flex h-9 shrink-0 items-center gap-2 rounded-md px-2 font-medium -outline-offset-2 md:h-8",
            href === section ? "bg-sunken text-ink" : "text-muted hover:bg-sunken hover:text-ink",
            startsGroup && "md:mt-3",
          )}
        >
          <Icon className="hidden size-4 md:block" />
          {href === "/" && onlyConfirms ? "Your calls" : label}
          {queue && counts && counts[queue] > 0 && (
            <span
              className={clsx(
                "ml-auto rounded px-1.5 text-xs leading-5",
                CALLS_FOR_A_PERSON[queue],
              )}
            >
              {formatCount(counts[queue])}
            </span>
          )}
        </Link>
      ))}
    </nav>
  );
}
