import { useEffect, useMemo, useState } from "react";
import { api } from "@/components/api/api";
import { ImpactBadge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { FormDialog } from "@/components/ui/dialog";
import { Field, Input, Select, Textarea } from "@/components/ui/forms/field";
import { visibleJson } from "@/components/ui/text/hidden-characters";
import { ErrorNotice, Notice } from "@/components/ui/notice";
import { Section } from "@/components/ui/page";
import { SafeText } from "@/components/ui/text/safe-text";
import { TitleText } from "@/components/ui/text/title-text";
import { useSettled } from "@/components/ui/use-settled";
import type { ActionView } from "@/lib/contract/actions/action";
import type { AmendmentPreview } from "@/lib/contract/console/console";
import { digestOf } from "@/lib/contract/actions/digest";
import { MASKED } from "@/lib/contract/actions/masked";
import type { Amendment } from "@/lib/contract/actions/requests";
import type { Show } from "@/lib/contract/actions/views";
import { useAmendmentPreview } from "../queries";
import { Differences } from "../values/differences";
import { differencesOf, leavesOf, type Leaf } from "../values/leaves";
import { typeOf } from "../values/value";
import { fitsPage } from "../views/fill";
import { Views } from "../views/views";
import { ChangedMeanwhile, useChangeSince } from "./changed-meanwhile";
import { isPlainText, readDraft, textOf, type Draft } from "./draft";
import type { MoveDialogProps } from "./move-dialog";
import { answersOf, useActionChange } from "./moves";

const MOST_FIELDS = 40;

/** By the action's id, so that edits outlast Back, and are made again on a newer revision. */
const unsaved = new Map<string, Draft>();

export function AmendDialog({
  detail,
  latest,
  onLook,
  onDone,
  onClose,
}: MoveDialogProps & { onDone: (amended: ActionView) => void }) {
  const { action, show } = detail;
  const base = action.envelope.args;
  const leaves = useMemo(() => leavesOf(base), [base]);
  const [draft, setDraft] = useState<Draft>(() => {
    const kept = unsaved.get(action.id);
    if (kept) return "json" in kept ? kept : { base, typed: kept.typed };
    const asJson = leaves.length > MOST_FIELDS || leaves[0]?.path === "";
    return asJson ? { json: visibleJson(base) } : { base, typed: new Map() };
  });
  useEffect(() => {
    // Untouched JSON of an earlier revision would undo whatever changed since.
    if ("json" in draft && draft.json === visibleJson(base)) unsaved.delete(action.id);
    else unsaved.set(action.id, draft);
  }, [action.id, base, draft]);
  const { args, faults } = useMemo(() => readDraft(draft, leaves), [draft, leaves]);
  const changedJson = useMemo(
    () => (args && differencesOf(base, args).length > 0 ? JSON.stringify(args) : ""),
    [base, args],
  );
  const settledJson = useSettled(changedJson);
  const preview = useAmendmentPreview(action.id, settledJson);
  const isRuledOn = settledJson === changedJson && !preview.isPlaceholderData;
  const amendedShow = (isRuledOn && preview.data?.show) || unmarked(preview.data?.show ?? show);
  const amend = useActionChange((amendment: Omit<Amendment, "digest">) =>
    api.post("/api/v1/actions/:id/amendments", {
      params: { id: action.id },
      body: { digest: digestOf(action.envelope), ...amendment },
    }),
  );
  const change = useChangeSince("amend", detail, latest, amend.isPending || amend.isSuccess);

  return (
    <FormDialog
      wide
      title="Amend the arguments"
      submit="Save as a new revision"
      busy={amend.isPending}
      disabled={changedJson === "" || change !== undefined || preview.data?.acceptable === false}
      error={amend.error}
      footer={change && <ChangedMeanwhile change={change} onLook={onLook} />}
      onClose={() => {
        unsaved.delete(action.id);
        onClose();
      }}
      onSubmit={(form) =>
        args &&
        amend.mutate(
          { args, comment: answersOf(form).comment ?? "" },
          {
            onSuccess: (answer) => {
              unsaved.delete(action.id);
              onDone(answer.action);
            },
          },
        )
      }
    >
      <div className="grid gap-5 md:grid-cols-2">
        <div className="flex min-w-0 flex-col gap-3">
          {"json" in draft ? (
            <Field label="Arguments as JSON" error={faults?.get("")}>
              <Textarea
                rows={14}
                spellCheck={false}
                className="font-mono"
                value={draft.json}
                onChange={(event) => setDraft({ json: event.target.value })}
              />
            </Field>
          ) : (
            <>
              {leaves.map((leaf) => (
                <LeafField
                  key={leaf.path}
                  leaf={leaf}
                  text={draft.typed.get(leaf.path) ?? textOf(leaf.value)}
                  fault={faults?.get(leaf.path)}
                  isMasked={Boolean(action.masked) && textOf(leaf.value).includes(MASKED)}
                  onChange={(text) =>
                    setDraft({ base, typed: new Map(draft.typed).set(leaf.path, text) })
                  }
                />
              ))}
              <Button
                size="sm"
                className="self-start"
                disabled={!args}
                onClick={() => setDraft({ json: visibleJson(args) })}
              >
                Edit as JSON, to add or remove fields
              </Button>
            </>
          )}
        </div>
        <div className="flex min-w-0 flex-col gap-4">
          {args && show.views.length + amendedShow.views.length > 0 && fitsPage(show, args) && (
            <Section title="As it would run">
              <Views
                envelope={{ ...action.envelope, args }}
                show={changedJson === "" ? show : amendedShow}
              />
            </Section>
          )}
          <Section title="What changes">
            {args ? (
              <Differences before={base} after={args} />
            ) : (
              <p className="text-muted">Correct the marked field first.</p>
            )}
          </Section>
          {changedJson !== "" && (
            <Section title="What policy makes of it">
              {preview.data && <Ruling preview={preview.data} />}
              <ErrorNotice error={preview.error} />
            </Section>
          )}
        </div>
      </div>
      <Field
        label="Comment"
        hint="The agent is told that the arguments changed. Earlier approvals lapse, and the new revision needs its own."
      >
        <Input name="comment" required maxLength={4000} autoComplete="off" />
      </Field>
    </FormDialog>
  );
}

/** Steps and marks belong to the arguments that policy ruled on, not to what has been typed since. */
const unmarked = ({ views }: Show): Show => ({
  views: views.map((view) => ("steps" in view ? { ...view, steps: [] } : view)),
  asked: [],
});

interface LeafFieldProps {
  leaf: Leaf;
  text: string;
  fault?: string;
  isMasked: boolean;
  onChange: (text: string) => void;
}

function LeafField({ leaf: { path, value }, text, fault, isMasked, onChange }: LeafFieldProps) {
  const control = {
    value: text,
    className: "font-mono",
    disabled: isMasked,
    "aria-invalid": fault !== undefined,
    onChange: (event: { target: { value: string } }) => onChange(event.target.value),
  };
  const isTyped = isPlainText(value) || typeof value === "number" || typeof value === "boolean";
  const isLong = typeof value === "string" && (value.length > 60 || value.includes("\n"));
  const rows = Math.min(Math.max(text.split("\n").length, Math.ceil(text.length / 45), 3), 12);
  const label = (
    <span className="wrap-anywhere">
      <SafeText text={path} />{" "}
      <span className="text-xs font-normal text-muted">
        {isMasked ? "stays as it is" : isTyped ? typeOf(value) : "JSON"}
      </span>
    </span>
  );
  return (
    <Field label={label} error={fault}>
      {typeof value === "boolean" && (
        <Select {...control}>
          <option>true</option>
          <option>false</option>
        </Select>
      )}
      {typeof value !== "boolean" &&
        (isLong ? (
          <Textarea
            {...control}
            rows={rows}
            spellCheck={false}
            className="field-sizing-content max-h-72 min-h-20 font-mono"
          />
        ) : (
          <Input {...control} autoComplete="off" />
        ))}
    </Field>
  );
}

function Ruling({ preview }: { preview: AmendmentPreview }) {
  return (
    <Notice
      role="status"
      tone={preview.acceptable ? "neutral" : "stopped"}
      action={<ImpactBadge impact={preview.impact} />}
    >
      <p className="font-medium text-ink">
        <TitleText text={preview.title} />
      </p>
      {preview.acceptable && preview.case !== null && (
        <p>
          In the case “<SafeText text={preview.case} />
          ”.
        </p>
      )}
      {preview.resource && (
        <p className="font-mono text-xs">
          <SafeText text={preview.resource} />
        </p>
      )}
      <p>
        <SafeText text={preview.text} />
      </p>
    </Notice>
  );
}
