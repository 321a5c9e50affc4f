import { useState } from "react";
import { api } from "@/components/api/api";
import { FormDialog } from "@/components/ui/dialog";
import { Choice, Choices, Field, Select } from "@/components/ui/forms/field";
import { optionalTextOf, textOf } from "@/components/ui/forms/form-text";
import { useNames } from "@/components/api/names";
import { useSend } from "@/components/api/use-send";
import type { CreatedKey, NewKey } from "@/lib/contract/people/access";
import { ABILITIES, type Ability } from "@/lib/contract/people/roles";
import { NameField } from "./name-field";
import { useKeys, useTeam } from "./queries";
import { offer, ShownOnce, type Secret } from "./shown-once";

const KINDS: { kind: NewKey["kind"]; label: string; hint: string }[] = [
  {
    kind: "agent",
    label: "An agent",
    hint: "Proposes and runs its own actions, and sends traces.",
  },
  { kind: "observer", label: "An observer", hint: "Posts evidence for the tools that name it." },
  {
    kind: "gateway",
    label: "A gateway",
    hint: "Runs MCP tools for agents, so that they never hold the credentials.",
  },
  {
    kind: "token",
    label: "A pipeline",
    hint: "A token for the policy and audit commands. Any token can read and check a policy.",
  },
];

const ABILITY_WORDS: Record<Ability, { label: string; hint: string }> = {
  "policy:write": {
    label: "Publish the policy",
    hint: "policy:write. A policy can let anything run, so guard this as an admin's password.",
  },
  "actions:read": {
    label: "Read and replay actions",
    hint: "actions:read. Those of every agent.",
  },
  "audit:read": { label: "Check and export the history", hint: "audit:read. All of it." },
};

function howToUse({ kind, via }: CreatedKey): [words: string, name: string] {
  if (kind === "token") return ["Give it to the pipeline as", "COUNTERSIGN_TOKEN"];
  if (via) return ["The agent sends it to the gateway as", "Authorization: Bearer KEY"];
  return [`Give it to the ${kind} as`, "COUNTERSIGN_KEY"];
}

function secretOf(created: CreatedKey): Secret {
  const [words, name] = howToUse(created);
  const advice = (
    <>
      {words} <code className="text-xs">{name}</code>.
    </>
  );
  return { what: "key", text: created.key, advice };
}

export function KeyDialog({ onClose }: { onClose: () => void }) {
  const [kind, setKind] = useState<NewKey["kind"]>("agent");
  const [can, setCan] = useState<Ability[]>([]);
  const names = useNames().data;
  const people = useTeam().data?.people ?? [];
  const live = useKeys().data?.filter((key) => key.kind === "gateway" && !key.revokedAt) ?? [];
  const gateways = [...new Set(live.map(({ name }) => name))];
  const create = useSend({
    what: ({ name }) => `Creating a key for ${name}`,
    topic: "settings",
    send: (body: NewKey) => api.post("/api/console/keys", { body }),
    details: (created) => offer(secretOf(created)),
    holds: true,
  });
  if (create.data) return <ShownOnce secret={secretOf(create.data)} onClose={onClose} />;
  const submit = (form: FormData) =>
    create.mutate({
      kind,
      name: textOf(form, "name"),
      via: optionalTextOf(form, "via"),
      for: optionalTextOf(form, "for"),
      ...(kind === "token" && { can }),
    });
  return (
    <FormDialog
      title="Create a key"
      submit="Create key"
      busy={create.isPending}
      error={create.error}
      onClose={onClose}
      onSubmit={submit}
    >
      <NameField
        kind={kind}
        names={kind === "token" || kind === "gateway" ? null : names?.[`${kind}s`]}
      />
      <Choices legend="For">
        {KINDS.map((it) => (
          <Choice
            key={it.kind}
            type="radio"
            name="kind"
            label={it.label}
            hint={it.hint}
            checked={it.kind === kind}
            onChange={() => setKind(it.kind)}
          />
        ))}
      </Choices>
      {kind === "agent" && gateways.length > 0 && (
        <Field label="It works">
          <Select name="via">
            <option value="">Directly, at the gate</option>
            {gateways.map((name) => (
              <option key={name} value={name}>
                Only through the gateway {name}
              </option>
            ))}
          </Select>
        </Field>
      )}
      {kind === "agent" && (
        <Field label="On behalf of">
          <Select name="for">
            <option value="">Whoever the agent says</option>
            {people.map(({ id, email }) => (
              <option key={id}>{email}</option>
            ))}
          </Select>
        </Field>
      )}
      {kind === "token" && (
        <Choices legend="It can also" hint="Choose at least one.">
          {ABILITIES.map((ability) => (
            <Choice
              key={ability}
              {...ABILITY_WORDS[ability]}
              required={can.length === 0}
              checked={can.includes(ability)}
              onChange={({ target }) =>
                setCan(
                  ABILITIES.filter((it) => (it === ability ? target.checked : can.includes(it))),
                )
              }
            />
          ))}
        </Choices>
      )}
    </FormDialog>
  );
}
