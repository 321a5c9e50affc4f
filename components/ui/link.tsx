import NextLink from "next/link";
import type { ComponentProps } from "react";
import type { ActionLink } from "@/lib/contract/console/console";
import { StateBadge } from "./badge";
import { TitleText } from "./text/title-text";

/** A page is fetched when it is opened, and not for each link that scrolls into view. */
export const Link = (props: ComponentProps<typeof NextLink>) => (
  <NextLink prefetch={false} {...props} />
);

type TitleLinkProps = Pick<ActionLink, "id" | "title"> & { className?: string };

/** An action's title, which leads to its page. */
export const TitleLink = ({ id, title, className = "link" }: TitleLinkProps) => (
  <Link href={`/actions/${id}`} className={className}>
    <TitleText text={title} />
  </Link>
);

/** Another action and how it stands, after any `label`. */
export const OtherAction = ({ label, to }: { label?: string; to: ActionLink | null }) =>
  to && (
    <p className="flex flex-wrap items-center gap-x-2 gap-y-1 wrap-anywhere">
      {label}
      <TitleLink id={to.id} title={to.title} />
      <StateBadge state={to.state} reason={to.reason} />
    </p>
  );
