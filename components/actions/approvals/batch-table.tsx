import { clsx } from "clsx";
import { useMemo } from "react";
import { Link } from "@/components/ui/link";
import { Table } from "@/components/ui/lists/table";
import { Pane } from "@/components/ui/pane";
import { Time } from "@/components/ui/text/time";
import { TitleText } from "@/components/ui/text/title-text";
import type { ActionView } from "@/lib/contract/actions/action";
import { Tick } from "../queues/tick";
import type { Selection } from "../queues/use-selection";
import { compareFields, fieldOf } from "../values/leaves";
import { LongText, Uncut } from "../values/portion";
import { Fields, Value } from "../values/value";
import { fillViews, withoutDrawn } from "../views/fill";
import { Views } from "../views/views";
import { Marks } from "./batch-brief";
import { termsOf, type Ranked } from "./standing-out";

/** Past this many, the arguments share one column. */
const MOST_COLUMNS = 12;

function compare(actions: Ranked[]) {
  const undrawn = ({ envelope: { args }, show }: Ranked) =>
    withoutDrawn(fillViews(show, args), args);
  const args = compareFields(actions.map(undrawn));
  const terms = compareFields(actions.map(termsOf));
  const columns = [
    ...(args.differing.length > MOST_COLUMNS
      ? [{ name: "arguments", read: undrawn }]
      : args.differing.map((name) => ({
          name,
          read: (action: ActionView) => fieldOf(action.envelope.args, name),
        }))),
    ...terms.differing.map((name) => ({
      name: `${name} (envelope)`,
      read: (action: ActionView) => termsOf(action)[name],
    })),
  ];
  return {
    columns,
    shared: { "Arguments they share": args.shared, "Terms they share": terms.shared },
  };
}

interface BatchTableProps {
  actions: Ranked[];
  /** Those that have not changed since they were drawn. */
  current: ActionView[];
  selection: Selection;
  objection: (action: ActionView) => string | undefined;
}

export function BatchTable({ actions, current, selection, objection }: BatchTableProps) {
  const { columns, shared } = useMemo(() => compare(actions), [actions]);
  return (
    <Uncut value>
      <h2 className="sr-only">What they share and how they differ</h2>
      <div className="grid grid-cols-1 items-start gap-3 md:grid-cols-2">
        {Object.entries(shared).map(
          ([title, fields]) =>
            Object.keys(fields).length > 0 && (
              <Pane key={title} title={title}>
                <Fields value={fields} />
              </Pane>
            ),
        )}
      </div>
      <Table label="Similar actions">
        <thead>
          <tr>
            <td className="w-8 border-0! p-0!">
              <Tick
                label="Select all"
                checked={selection.hasAll(current)}
                onChange={() => selection.toggleAll(current)}
              />
            </td>
            <th scope="col">Action</th>
            {columns.map(({ name }, index) => (
              <th scope="col" key={index} className="min-w-28">
                <LongText text={name} />
              </th>
            ))}
            <th scope="col">Deadline</th>
          </tr>
        </thead>
        <tbody className="align-top">
          {actions.map((action) => (
            <tr
              key={action.id}
              className={clsx(
                "has-focus-visible:bg-sunken",
                selection.has(action.id) && "bg-accent-soft",
              )}
            >
              <td className="p-0! pt-0.5!">
                <Tick
                  label={`Select ${action.title}`}
                  checked={selection.has(action.id)}
                  disabled={objection(action) !== undefined}
                  onChange={() => selection.toggle(action)}
                />
              </td>
              <td className="min-w-56 wrap-anywhere">
                <Title action={action} objection={objection(action)} />
                <div className="mt-1.5 flex flex-col gap-2 empty:hidden">
                  <Views envelope={action.envelope} show={action.show} />
                </div>
              </td>
              {columns.map(({ read }, index) => (
                <td key={index}>
                  <Value value={read(action)} />
                </td>
              ))}
              <td className="text-muted">
                <Time at={action.envelope.deadline} />
              </td>
            </tr>
          ))}
        </tbody>
      </Table>
    </Uncut>
  );
}

function Title({ action, objection }: { action: Ranked; objection?: string }) {
  const { id, title } = action;
  return (
    <div className="flex flex-wrap items-center gap-x-2">
      <Link
        data-row={id}
        href={`/actions/${id}`}
        title={objection}
        className={clsx(
          "line-clamp-2 scroll-my-36 font-medium hover:underline",
          objection && "text-muted line-through",
        )}
      >
        <TitleText text={title} />
      </Link>
      {objection && <span className="sr-only">{objection}</span>}
      <Marks action={action} />
    </div>
  );
}
