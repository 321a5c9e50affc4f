import { infiniteQueryOptions } from "@tanstack/react-query";
import type { Page } from "@/lib/contract/actions/action";

/** A list that is read a page at a time. Its data is the items of all the pages so far. */
export const paged = <T>(queryKey: unknown[], readPage: (cursor: string) => Promise<Page<T>>) =>
  infiniteQueryOptions({
    queryKey,
    queryFn: ({ pageParam }) => readPage(pageParam),
    initialPageParam: "",
    getNextPageParam: (page) => page.nextCursor,
    select: allItems<T>,
  });

// Defined once, so that the data keeps its identity between renders.
const allItems = <T>({ pages }: { pages: Page<T>[] }) => pages.flatMap(({ items }) => items);

/** The server works it out once for each body, and it is kept only while it is shown. */
export const workedOut = <Answer>(name: string, body: object, queryFn: () => Promise<Answer>) =>
  ({ queryKey: [`policy-${name}`, body], queryFn, staleTime: Infinity, gcTime: 0 }) as const;
