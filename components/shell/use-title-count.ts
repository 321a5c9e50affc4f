import { useEffect } from "react";
import { useCounts } from "./queries";

/** Puts the number of waiting approvals in front of the tab's title. */
export function useTitleCount(): void {
  const waiting = useCounts().data?.approvals ?? 0;

  useEffect(() => {
    function label() {
      const bare = document.title.replace(/^\(\d+\) /, "");
      const title = waiting > 0 ? `(${waiting}) ${bare}` : bare;
      if (bare !== "" && document.title !== title) document.title = title;
    }
    label();
    // Next.js writes a new title on each navigation, some time after the page has rendered.
    const observer = new MutationObserver(label);
    observer.observe(document.head, { childList: true, characterData: true, subtree: true });
    return () => observer.disconnect();
  }, [waiting]);
}
