import { withQuery } from "@/components/api/api";
import { Badge } from "@/components/ui/badge";
import { Loaded, NothingYet } from "@/components/ui/empty";
import { Link } from "@/components/ui/link";
import { Section } from "@/components/ui/page";
import { plural } from "@/components/ui/text/format";
import { withMarks } from "@/components/ui/text/hidden-characters";
import { SafeText } from "@/components/ui/text/safe-text";
import { Time } from "@/components/ui/text/time";
import type { GatewayStatus } from "@/lib/contract/actions/servers";
import { useGateways } from "./queries";
import { Row, Rows } from "./rows";
import { ToolChanges } from "./tool-changes";

type Server = GatewayStatus["servers"][number];

const TOOLS_SHOWN = 30;

export function Gateways() {
  const query = useGateways();
  return (
    <>
      {query.data && <ToolChanges {...query.data.changes} />}
      <Section title="Gateways" description="Each reports on its MCP servers twice a minute.">
        <Loaded query={query}>
          {({ gateways }) =>
            gateways.length === 0 ? (
              <NothingYet title="No gateways yet">
                <span>
                  Make{" "}
                  <Link className="link" href="/settings?tab=keys">
                    a key
                  </Link>{" "}
                  for one, and start it with <code>countersign gateway servers.json</code>.
                </span>
              </NothingYet>
            ) : (
              <div className="flex flex-col gap-4">
                {gateways.map((gateway) => (
                  <Gateway key={gateway.name} {...gateway} />
                ))}
              </div>
            )
          }
        </Loaded>
      </Section>
    </>
  );
}

function Gateway({ name, seenAt, isPresent, servers }: GatewayStatus) {
  const absence = seenAt ? <Badge tone="stopped">Silent</Badge> : <Badge>Not seen yet</Badge>;
  return (
    <Rows label={`Gateway ${withMarks(name)}`}>
      <Row
        title={name}
        badges={isPresent ? <Badge tone="good">Running</Badge> : absence}
        detail={
          seenAt ? (
            <>
              Gateway · last seen <Time at={seenAt} />
            </>
          ) : (
            <>
              Start it with its key and <code>countersign gateway servers.json</code>.
            </>
          )
        }
      />
      {servers.map((server) => (
        <ServerRow key={server.name} {...server} isCurrent={isPresent} />
      ))}
    </Rows>
  );
}

function ServerRow({
  isCurrent,
  name,
  problem,
  tools,
  unclassified,
}: Server & { isCurrent: boolean }) {
  const health = problem ? (
    <Badge tone="stopped">Failing</Badge>
  ) : (
    <Badge tone="good">Answering</Badge>
  );
  const said = problem && (isCurrent ? ` · ${problem}` : ` · When last seen: ${problem}`);
  return (
    <Row
      title={name}
      badges={isCurrent ? health : <Badge>Unknown</Badge>}
      detail={
        <>
          Server{(tools > 0 || !problem) && ` · ${plural(tools, "tool")}`}
          {said && <SafeText text={said} />}
          {unclassified.length > 0 && <Unclassified tools={unclassified} />}
        </>
      }
    />
  );
}

const Unclassified = ({ tools }: { tools: string[] }) => (
  <div className="mt-1 flex flex-wrap items-center gap-x-3">
    <span className="text-waiting">The policy has no entry for {tools.length}. Classify:</span>
    {tools.slice(0, TOOLS_SHOWN).map((tool) => (
      <Link
        key={tool}
        className="link py-1 font-mono"
        aria-label={`Classify ${withMarks(tool)}`}
        href={withQuery("/policy", { classify: tool })}
      >
        <SafeText text={tool} />
      </Link>
    ))}
    {tools.length > TOOLS_SHOWN && <span>and {tools.length - TOOLS_SHOWN} more</span>}
  </div>
);
