import { Badge } from "@/components/ui/badge";
import { SendDialog } from "@/components/ui/dialog";
import { Loaded, NothingYet } from "@/components/ui/empty";
import { Choice, Choices } from "@/components/ui/forms/field";
import { textOf, textsOf } from "@/components/ui/forms/form-text";
import { withMarks } from "@/components/ui/text/hidden-characters";
import { useNames } from "@/components/api/names";
import { Section } from "@/components/ui/page";
import { SafeText } from "@/components/ui/text/safe-text";
import type { Group } from "@/lib/contract/people/access";
import { canReview, type Person } from "@/lib/contract/people/roles";
import { Opener } from "@/components/ui/opener";
import { GroupDependants } from "./group-dependants";
import { NameField } from "./name-field";
import { describePerson } from "./people";
import { remove, useSaveGroup, useTeam } from "./queries";
import { Removal } from "./removal";
import { Row, Rows } from "./rows";

export function Groups() {
  return (
    <Loaded query={useTeam()}>
      {({ people, groups }) => (
        <Section
          title="Groups"
          description="Policy names them as a tool's reviewers."
          actions={
            <Opener
              variant="primary"
              dialog={(close) => <GroupDialog people={people} onClose={close} />}
            >
              Add a group
            </Opener>
          }
        >
          {groups.length === 0 ? (
            <NothingYet title="No groups yet">
              <p>
                Add one, then send a tool&apos;s approvals to it with{" "}
                <code className="text-xs">{"approval: { reviewers: [finance] }"}</code>.
              </p>
            </NothingYet>
          ) : (
            <Rows label="Groups">
              {groups.map((group) => (
                <GroupRow key={group.name} group={group} people={people} />
              ))}
            </Rows>
          )}
        </Section>
      )}
    </Loaded>
  );
}

function GroupRow({ group, people }: { group: Group; people: Person[] }) {
  const members = people.filter(({ id }) => group.members.includes(id));
  return (
    <Row
      title={group.name}
      badges={!members.some(canReview) && <Badge tone="waiting">Nobody in it can review</Badge>}
      detail={<SafeText text={members.map(({ name }) => name).join(", ") || "No members"} />}
    >
      <Opener
        size="sm"
        aria-label={`Edit ${withMarks(group.name)}`}
        dialog={(close) => <GroupDialog group={group} people={people} onClose={close} />}
      >
        Edit
      </Opener>
      <Removal
        what={group.name}
        send={() => remove.group(group.name)}
        consequence="Approvals that rest on it lapse, unless an agent has claimed them."
      >
        <GroupDependants group={group.name} />
      </Removal>
    </Row>
  );
}

interface GroupDialogProps {
  group?: Group;
  people: Person[];
  onClose: () => void;
}

function GroupDialog({ group, people, onClose }: GroupDialogProps) {
  const save = useSaveGroup(!group);
  const named = useNames().data?.groups;
  return (
    <SendDialog
      title={group ? `Edit ${withMarks(group.name)}` : "Add a group"}
      submit={group ? "Save" : "Add group"}
      change={save}
      onClose={onClose}
      input={(form) => ({
        name: group?.name ?? textOf(form, "name"),
        members: textsOf(form, "members"),
        was: group?.members,
      })}
    >
      {!group && <NameField kind="group" names={named?.map(({ name }) => name)} />}
      <Choices legend="Members">
        {people.map((person) => {
          const belongs = group?.members.includes(person.id);
          return (
            <Choice
              // A tick follows what another admin changes while this is open.
              key={`${person.id} ${belongs}`}
              name="members"
              value={person.id}
              label={<SafeText text={person.name} />}
              hint={describePerson(person)}
              defaultChecked={belongs}
            />
          );
        })}
      </Choices>
    </SendDialog>
  );
}
