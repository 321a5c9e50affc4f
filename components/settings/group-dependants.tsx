import { Loaded } from "@/components/ui/empty";
import { useNames } from "@/components/api/names";
import { Notice } from "@/components/ui/notice";
import { SafeText } from "@/components/ui/text/safe-text";
import { useChannels } from "./queries";

/** What names a group, and would be left naming nobody. */
export function GroupDependants({ group }: { group: string }) {
  const [names, channels] = [useNames(), useChannels()];
  const entryIn = (data: NonNullable<typeof names.data>) =>
    data.groups.find(({ name }) => name === group);
  return (
    <Loaded query={names}>
      {(named) => (
        <Loaded query={channels}>
          {(all) => (
            <Dependants
              tools={entryIn(named)?.tools ?? []}
              agents={entryIn(named)?.agents ?? []}
              channels={all.filter(({ groups }) => groups.includes(group)).map(({ name }) => name)}
            />
          )}
        </Loaded>
      )}
    </Loaded>
  );
}

function Dependants({
  tools,
  agents,
  channels,
}: Record<"tools" | "agents" | "channels", string[]>) {
  if (tools.length + agents.length + channels.length === 0)
    return <p>No tool, agent or channel names it.</p>;
  return (
    <Notice tone="waiting">
      <Listed names={tools} before="The policy names it as reviewers of">
        Where it is the only group named, nobody can approve until the policy changes.
      </Listed>
      <Listed names={agents} before="It lets its members see the actions and runs of" />
      <Listed names={channels} before="Its notices go to" />
    </Notice>
  );
}

const Listed = (props: { names: string[]; before: string; children?: string }) =>
  props.names.length > 0 && (
    <p>
      {props.before}{" "}
      <strong>
        <SafeText text={props.names.join(", ")} />
      </strong>
      . {props.children}
    </p>
  );
