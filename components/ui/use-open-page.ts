import { useRouter } from "next/navigation";
import { useQueryStates } from "nuqs";

const NO_PARAMS = {};

/** For a key that opens a page. The last key's view may not be in the URL yet, and writing it would cancel the navigation. */
export function useOpenPage(): (href: string) => void {
  const router = useRouter();
  const [, write] = useQueryStates(NO_PARAMS);
  return (href) => void write({}).then(() => router.push(href));
}
