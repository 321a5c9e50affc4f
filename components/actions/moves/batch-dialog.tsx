import { clsx } from "clsx";
import { useEffect, useRef, useState, type MouseEvent, type ReactNode } from "react";
import { ImpactBadge } from "@/components/ui/badge";
import { FormDialog } from "@/components/ui/dialog";
import { plural } from "@/components/ui/text/format";
import { Notice, Outdated } from "@/components/ui/notice";
import { TitleText } from "@/components/ui/text/title-text";
import { useOverflow } from "@/components/ui/use-overflow";
import { useSend } from "@/components/api/use-send";
import type { ActionView } from "@/lib/contract/actions/action";
import { Portion } from "../values/portion";
import { BatchResult } from "./batch-result";
import type { Resolving } from "./resolution-fields";
import { MoveFields } from "./move-fields";
import { answersOf, MOVES, type Answers } from "./moves";
import { sendEach, type BatchPlan } from "./send-each";

interface BatchDialogProps<Item extends ActionView> extends BatchPlan {
  actions: Item[];
  /** Draws an action's line of the list, in place of its title. */
  line?: (action: Item) => ReactNode;
  /** Sums up those that will be sent, above the buttons. */
  brief?: (actions: Item[], inView: boolean) => ReactNode;
  resolving?: Resolving[];
  /** Stands below the list. */
  children?: ReactNode;
  onClose: (sent: boolean) => void;
}

/** One confirmation and one comment, then one request for each action. Leaving stops those not yet sent. */
export function BatchDialog<Item extends ActionView>({
  move,
  resolving,
  line,
  brief,
  children,
  onClose,
  ...plan
}: BatchDialogProps<Item>) {
  const { verb, danger } = MOVES[move];
  const [answered, setAnswered] = useState(0);
  // Actions that leave the page as they are decided stay in the count.
  const [sending, setSending] = useState<Item[] | null>(null);
  // One that has changed holds the dialog up until it is left out, even if it changes back.
  const [changed, setChanged] = useState(new Map<string, string>());
  const [leftOut, setLeftOut] = useState(new Set<string>());
  const actions = sending ?? plan.actions.filter(({ id }) => !leftOut.has(id));
  const objections = actions.flatMap((action): [string, string][] => {
    const why = !sending && !changed.has(action.id) && plan.objection?.(action);
    return why ? [[action.id, why]] : [];
  });
  if (objections.length > 0) setChanged(new Map([...changed, ...objections]));
  const stale = actions.filter(({ id }) => changed.has(id));
  const label = `${verb} ${plural(actions.length, "action")}`;
  const masked = actions.filter((action) => action.masked).length;
  const impacts = [...new Set(actions.map(({ envelope }) => envelope.impact))];
  const { watch, isTooLong } = useOverflow();
  const isOpen = useRef(false);
  useEffect(() => {
    isOpen.current = true;
    return () => void (isOpen.current = false);
  }, []);

  function leaveOut({ currentTarget }: MouseEvent<HTMLButtonElement>) {
    // The button goes with its notice, and would take the focus with it.
    currentTarget.form?.querySelector<HTMLElement>("[name=comment]")?.focus();
    setLeftOut(new Set(changed.keys()));
  }

  const batch = useSend({
    what: label,
    topic: "actions",
    send: (answers: Answers) =>
      sendEach({ move, ...plan, actions }, answers, {
        isStopped: () => !isOpen.current,
        onAnswer: () => setAnswered((count) => count + 1),
      }),
    details: (outcomes) => ({
      label: "Show the result",
      dialog: (close) => <BatchResult move={move} outcomes={outcomes} onClose={close} />,
    }),
  });

  if (batch.data)
    return <BatchResult move={move} outcomes={batch.data} onClose={() => onClose(true)} />;
  return (
    <FormDialog
      title={`${label}?`}
      submit={batch.isPending ? `Answered ${answered} of ${actions.length}` : label}
      danger={danger}
      busy={batch.isPending}
      disabled={actions.length === 0 || stale.length > 0}
      footer={
        <>
          {brief?.(actions, !isTooLong)}
          {stale[0] && (
            <Outdated label={`Leave ${stale.length === 1 ? "it" : "them"} out`} onClick={leaveOut}>
              <strong>{plural(stale.length, "action")} changed after you opened this.</strong>{" "}
              <span className="line-clamp-3">
                <TitleText text={stale[0].title} />: {changed.get(stale[0].id)}
              </span>
            </Outdated>
          )}
        </>
      }
      leave="Stop and leave"
      progress={answered}
      onClose={() => onClose(false)}
      onSubmit={(form) => {
        setSending(actions);
        batch.mutate(answersOf(form));
      }}
    >
      {impacts.length === 1 && !actions.every(({ unexplained }) => unexplained) && (
        <p>
          <ImpactBadge impact={impacts[0] ?? null} />
        </p>
      )}
      <div
        role="group"
        aria-label="Actions"
        tabIndex={0}
        className="card max-h-[30dvh] overflow-y-auto"
      >
        <Portion items={actions} noun="action" first={200}>
          {(shown) => (
            <ul ref={watch} className="divide-y">
              {shown.map((action) => (
                <li
                  key={action.id}
                  className={clsx(
                    "flex justify-between gap-3 px-3 py-1.5 wrap-anywhere",
                    changed.has(action.id) && "text-muted line-through",
                  )}
                >
                  {line?.(action) ?? (
                    <span>
                      <TitleText text={action.title} />
                    </span>
                  )}
                  {impacts.length > 1 && <ImpactBadge impact={action.envelope.impact} />}
                </li>
              ))}
            </ul>
          )}
        </Portion>
      </div>
      {move === "approve" && masked > 0 && (
        <Notice>
          Part of {plural(masked, "action")} is masked. An approval covers the real values.
        </Notice>
      )}
      {children}
      <MoveFields
        move={move}
        resolving={resolving?.filter(({ action }) => !leftOut.has(action.id))}
      />
    </FormDialog>
  );
}
