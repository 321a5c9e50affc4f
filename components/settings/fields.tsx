import { Choice, Choices, Field, Input } from "@/components/ui/forms/field";
import { SafeText } from "@/components/ui/text/safe-text";
import { PASSWORD_LENGTH, type Group } from "@/lib/contract/people/access";

interface PasswordProps {
  label: string;
  hint?: string;
  required?: boolean;
}

export function NewPasswordField({ label, hint = "", required }: PasswordProps) {
  return (
    <Field label={label} hint={`At least ${PASSWORD_LENGTH.min} characters. ${hint}`}>
      <Input
        name="password"
        type="password"
        autoComplete="new-password"
        minLength={PASSWORD_LENGTH.min}
        required={required}
      />
    </Field>
  );
}

interface GroupChoicesProps {
  legend: string;
  hint?: string;
  groups: Group[];
  chosen?: string[];
}

/** Its ticks are the form's `groups`. */
export function GroupChoices({ groups, chosen = [], ...labels }: GroupChoicesProps) {
  if (groups.length === 0) return null;
  return (
    <Choices {...labels}>
      <div className="flex flex-wrap gap-x-5">
        {groups.map(({ name }) => (
          <Choice
            // A tick follows what another admin changes while this is open.
            key={`${name} ${chosen.includes(name)}`}
            name="groups"
            value={name}
            label={<SafeText text={name} />}
            defaultChecked={chosen.includes(name)}
          />
        ))}
      </div>
    </Choices>
  );
}
