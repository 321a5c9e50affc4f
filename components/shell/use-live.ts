import { useQueryClient } from "@tanstack/react-query";
import { useEffect, useState, useSyncExternalStore } from "react";
import type { Change } from "@/lib/contract/stream";
import { createRefresher } from "./refresher";

export type Connection = "connecting" | "live" | "down";

const RECONNECT_MS = 1500;
const TOPICS: Change["topic"][] = ["actions", "runs", "policy", "halts", "settings"];

function onVisibilityChange(notify: () => void) {
  document.addEventListener("visibilitychange", notify);
  return () => document.removeEventListener("visibilitychange", notify);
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
    let stream: EventSource;
    let retry: ReturnType<typeof setTimeout>;

    function connect() {
      stream = new EventSource("/api/v1/stream");
      stream.addEventListener("change", (event: MessageEvent<string>) =>
        refresh(JSON.parse(event.data) as Change),
      );
      stream.onopen = () => {
        setConnection("live");
        for (const topic of TOPICS) refresh({ topic, ids: [] });
      };
      stream.onerror = () => {
        stream.close();
        setConnection("down");
        // The stream also ends with the session, which only asking who is signed in can tell.
        void client.invalidateQueries({ queryKey: ["settings", "me"] });
        retry = setTimeout(connect, RECONNECT_MS);
      };
    }

    connect();
    return () => {
      stream.close();
      clearTimeout(retry);
    };
  }, [client, hidden]);

  return connection;
}
