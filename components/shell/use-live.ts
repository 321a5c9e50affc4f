import { useQueryClient } from "@tanstack/react-query";
import { useCallback, useEffect, useState, useSyncExternalStore } from "react";
import type { Path } from "@/components/api/calls";
import { linesOf, request } from "@/components/api/request";
import { HEARTBEAT_MS, TOPICS, type Change } from "@/lib/contract/console/stream";
import { createRefresher, isOutOfDate } from "./refresher";

export type Connection = "connecting" | "live" | "down";

const STREAM: Path<"get"> = "/api/v1/stream";
const RECONNECT_MS = 1500;
const LONGEST_SILENCE_MS = HEARTBEAT_MS + 5000;

function onVisibilityChange(notify: () => void) {
  document.addEventListener("visibilitychange", notify);
  return () => document.removeEventListener("visibilitychange", notify);
}

/**
 * Reads the stream until it ends or falls silent. `EventSource` hides the heartbeat, and so takes a
 * connection that died without a word for a quiet one.
 */
async function listen(
  stop: AbortController,
  onOpen: () => void,
  onChange: (change: Change) => void,
) {
  const watch = () => setTimeout(() => stop.abort(), LONGEST_SILENCE_MS);
  let silence = watch();
  try {
    const response = await request("get", STREAM, { signal: stop.signal });
    onOpen();
    for await (const line of linesOf(response)) {
      clearTimeout(silence);
      silence = watch();
      if (line.startsWith("data: ")) onChange(JSON.parse(line.slice("data: ".length)) as Change);
    }
  } finally {
    clearTimeout(silence);
  }
}

/** Whether something on the page could not be read again. */
function useOutOfDate(): boolean {
  const cache = useQueryClient().getQueryCache();
  // A query joins the cache while its component renders, which is no time to update another.
  const subscribe = useCallback(
    (notify: () => void) => cache.subscribe(() => queueMicrotask(notify)),
    [cache],
  );
  const read = () => cache.getAll().some(isOutOfDate);
  return useSyncExternalStore(subscribe, read, read);
}

/** Keeps every query fresh from the event stream. */
export function useLive(): Connection {
  const client = useQueryClient();
  const [connection, setConnection] = useState<Connection>("connecting");
  const hidden = useSyncExternalStore(
    onVisibilityChange,
    () => document.hidden,
    () => true,
  );

  useEffect(() => {
    // A browser allows six connections to a server, so streams in background tabs would stall it.
    if (hidden) return;
    const refresh = createRefresher(client);
    let stream: AbortController;
    let retry: ReturnType<typeof setTimeout>;
    let left = false;

    function onOpen() {
      setConnection("live");
      for (const topic of TOPICS) refresh({ topic, ids: [] });
    }

    function onEnd() {
      if (left) return;
      setConnection("down");
      // The stream also ends with the session, which only asking who is signed in can tell.
      void client.invalidateQueries({ queryKey: ["settings", "me"] });
      retry = setTimeout(connect, RECONNECT_MS);
    }

    function connect() {
      stream = new AbortController();
      listen(stream, onOpen, refresh).then(onEnd, onEnd);
    }

    connect();
    return () => {
      left = true;
      stream.abort();
      clearTimeout(retry);
    };
  }, [client, hidden]);

  return useOutOfDate() ? "down" : connection;
}
