import { useQuery, useQueryClient } from "@tanstack/react-query";
import { usePathname, useSearchParams } from "next/navigation";
import { useEffect } from "react";
import { turnOffHere } from "@/components/settings/push/subscription";
import { localPath } from "@/components/sign-in/local-path";
import { api, ApiError, withQuery } from "@/components/api/api";
import { useSend } from "@/components/api/use-send";
import { isHeld } from "@/components/ui/use-hold";

const SIGN_IN = "/sign-in";
const SIGNED_OUT_POLL_MS = 2000;

/** Null once nobody is signed in. A page that is held keeps its person, with an error. */
async function whoIsSignedIn() {
  const wasHeld = isHeld();
  try {
    return (await api.get("/api/console/me")).person;
  } catch (error) {
    if (error instanceof ApiError && error.status === 401 && !wasHeld && !isHeld()) return null;
    throw error;
  }
}

/**
 * Who is signed in. The address follows that without loading a page, which would cut short one that
 * the person is opening. It is `settled` once it has.
 */
export function useSession() {
  const client = useQueryClient();
  const me = useQuery({
    queryKey: ["settings", "me"],
    queryFn: whoIsSignedIn,
    // They may sign in from another window, or get a new session there.
    refetchInterval: ({ state }) => state.data === null && SIGNED_OUT_POLL_MS,
  });
  const signedOut = me.data === null;
  const settled = signedOut === (usePathname() === SIGN_IN);
  const next = localPath(useSearchParams().get("next"));

  useEffect(() => {
    if (settled || signedOut === (location.pathname === SIGN_IN)) return;
    const here = location.pathname + location.search;
    history.replaceState(null, "", signedOut ? withQuery(SIGN_IN, { next: here }) : next);
  }, [settled, signedOut, next]);

  // Whoever comes next must not be shown what this person read.
  useEffect(() => {
    if (signedOut) client.removeQueries({ type: "inactive" });
  }, [client, signedOut]);

  return { me, settled };
}

export const useSignOut = () =>
  useSend({
    what: "Signing out",
    async send() {
      await turnOffHere();
      await api.ask("/api/auth/sign-out");
      location.assign(SIGN_IN);
    },
  });
