import { useMutation, useQueryClient, type MutateOptions } from "@tanstack/react-query";
import {
  createContext,
  use,
  useEffect,
  useEffectEvent,
  useRef,
  useState,
  type ReactNode,
} from "react";
import { useHold } from "@/components/ui/use-hold";
import type { Change } from "@/lib/contract/console/stream";

const OVERDUE_MS = 2000;
const REDRAW_MS = 100;

/** A change whose dialog or page was left before its answer came. */
export interface LeftSend {
  what: string;
  sentAt: number;
  answer: Promise<Details | undefined>;
  holds?: boolean;
}

/** A dialog with what an answer holds that must not be missed. */
export interface Details {
  label: string;
  dialog: (close: () => void) => ReactNode;
  /** Names what it holds, if the server will never give that again: "The key". */
  once?: string;
}

export const LeaveContext = createContext<(send: LeftSend) => void>(() => undefined);

export interface Sending<Input, Answer> {
  /** Names the change, for someone who has moved on: "Creating a key". */
  what: string | ((input: Input) => string);
  send: (input: Input) => Promise<Answer>;
  /** What to read again afterwards, whether or not the event stream is up. */
  topic?: Change["topic"];
  details?: (answer: Answer) => Details | undefined;
  /** Its reply brings a secret or a new session, so the page is held until that comes. */
  holds?: boolean;
}

/**
 * The one way that the console makes a change. It is sent once however often it is asked for
 * meanwhile, and if its component is left first, the shell reports how it ended.
 */
export function useSend<Input = void, Answer = unknown>(sending: Sending<Input, Answer>) {
  const { what, send, topic, details, holds } = sending;
  const client = useQueryClient();
  const leave = use(LeaveContext);
  const underWay = useRef<LeftSend>(null);
  // Reading again can take away the row whose dialog shows a refusal, before anyone has seen it.
  const justRefused = useRef<LeftSend>(null);
  async function readAgain(error: Error | null) {
    justRefused.current = error && underWay.current;
    if (topic) await client.invalidateQueries({ queryKey: [topic] });
    setTimeout(() => (justRefused.current = null), REDRAW_MS);
  }
  const mutation = useMutation({
    mutationFn: send,
    onSettled: (_, error) => void readAgain(error),
  });

  useHold(holds === true && mutation.isPending);

  const onLeft = useEffectEvent(() => {
    const unseen = underWay.current ?? justRefused.current;
    if (unseen) leave(unseen);
  });
  useEffect(() => () => void onLeft(), []);

  function mutate(input: Input, callbacks?: MutateOptions<Answer, Error, Input>) {
    if (underWay.current) return;
    const release = () => void (underWay.current = null);
    const answer = mutation
      .mutateAsync(input, {
        ...callbacks,
        onSuccess(...result) {
          release();
          callbacks?.onSuccess?.(...result);
        },
      })
      .then((answer) => details?.(answer));
    const name = typeof what === "string" ? what : what(input);
    underWay.current = { what: name, sentAt: Date.now(), answer, holds };
    answer.then(release, release);
  }
  return { ...mutation, mutate };
}

/** Whether work has gone on for too long with no `progress`. */
export function useOverdue(busy: boolean, progress = 0): boolean {
  const [stalledAt, setStalledAt] = useState<number | null>(null);
  useEffect(() => {
    if (!busy) return;
    const timer = setTimeout(() => setStalledAt(progress), OVERDUE_MS);
    return () => {
      clearTimeout(timer);
      setStalledAt(null);
    };
  }, [busy, progress]);
  return busy && stalledAt === progress;
}
