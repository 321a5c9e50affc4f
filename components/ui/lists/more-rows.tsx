import type { ComponentProps } from "react";
import { Button } from "../button";

interface Paging {
  pages: { hasNextPage: boolean; isFetchingNextPage: boolean; fetchNextPage: () => unknown };
}

/** Reads a list's next page, if it has one. */
export const MoreButton = ({ pages, ...button }: Paging & ComponentProps<typeof Button>) =>
  pages.hasNextPage && (
    <Button
      {...button}
      busy={pages.isFetchingNextPage}
      onClick={() => void pages.fetchNextPage()}
    />
  );

/** The same, as the foot of the list's card. */
export const MoreRows = ({ pages }: Paging) =>
  pages.hasNextPage && (
    <div className="flex justify-center border-t p-2">
      <MoreButton pages={pages} variant="ghost" size="sm">
        Show more
      </MoreButton>
    </div>
  );
