import { useState } from "react";
import { useSignInOptions } from "@/components/sign-in/queries";
import { ApiError } from "@/components/api/api";
import { SendDialog } from "@/components/ui/dialog";
import { Choice, Choices, Field, Input } from "@/components/ui/forms/field";
import { optionalTextOf, textOf, textsOf } from "@/components/ui/forms/form-text";
import type { Group } from "@/lib/contract/people/access";
import { ROLES, roleSchema, type Person, type Role } from "@/lib/contract/people/roles";
import { GroupChoices, NewPasswordField } from "./fields";
import { useAddPerson, useChangePerson } from "./queries";

export const ROLE_WORDS: Record<Role, { label: string; hint: string }> = {
  viewer: { label: "Viewer", hint: "Sees actions, runs and the policy." },
  reviewer: { label: "Reviewer", hint: "Also approves, amends, resolves and halts." },
  admin: { label: "Admin", hint: "Also publishes policy and changes these settings." },
};

interface Props {
  groups: Group[];
  onClose: () => void;
}

function PersonFields({ person, groups }: { person?: Person; groups: Group[] }) {
  return (
    <>
      <Field label="Name">
        <Input name="name" autoComplete="off" placeholder="Optional" defaultValue={person?.name} />
      </Field>
      <Choices legend="Role">
        {ROLES.map((role) => (
          <Choice
            key={role}
            type="radio"
            name="role"
            value={role}
            defaultChecked={role === (person?.role ?? "reviewer")}
            {...ROLE_WORDS[role]}
          />
        ))}
      </Choices>
      <GroupChoices legend="Groups" groups={groups} chosen={person?.groups} />
    </>
  );
}

const readPerson = (form: FormData) => ({
  name: optionalTextOf(form, "name"),
  role: roleSchema.parse(form.get("role")),
  groups: textsOf(form, "groups"),
  password: optionalTextOf(form, "password"),
});

export function AddPersonDialog({ groups, onClose }: Props) {
  const add = useAddPerson();
  const singleSignOn = useSignInOptions().data?.singleSignOn;
  return (
    <SendDialog
      title="Add a person"
      submit="Add person"
      change={add}
      onClose={onClose}
      input={(form) => ({ email: textOf(form, "email"), ...readPerson(form) })}
    >
      <Field label="Email">
        <Input name="email" type="email" autoComplete="off" required />
      </Field>
      <PersonFields groups={groups} />
      <NewPasswordField
        label="Password"
        required={!singleSignOn}
        hint={singleSignOn ? "Leave it empty for single sign-on only." : ""}
      />
    </SendDialog>
  );
}

export function EditPersonDialog({ groups, onClose, ...props }: Props & { person: Person }) {
  const [opened] = useState(props.person);
  const person = { ...opened, groups: props.person.groups };
  const change = useChangePerson(person);

  // Only what was edited is sent, with what it was, so this cannot undo another admin's change unseen.
  function editsIn(form: FormData) {
    const edited = Object.entries(readPerson(form)).filter(
      ([field, value]) => JSON.stringify(value) !== JSON.stringify(person[field as keyof Person]),
    );
    const wasTold = change.error instanceof ApiError && change.error.code === "conflict";
    const { name, role, groups } = wasTold ? props.person : person;
    return { ...Object.fromEntries(edited), was: { name, role, groups } };
  }

  return (
    <SendDialog
      title={`Edit ${person.email}`}
      submit="Save"
      change={change}
      onClose={onClose}
      input={editsIn}
    >
      <PersonFields person={person} groups={groups} />
      <NewPasswordField
        label="New password"
        hint="Setting one ends their sessions, and push to their devices."
      />
    </SendDialog>
  );
}
