import { Badge } from "@/components/ui/badge";
import { Link } from "@/components/ui/link";
import { Code } from "@/components/ui/text/code";
import { Dialog } from "@/components/ui/dialog";
import { Loaded, NothingYet } from "@/components/ui/empty";
import { withMarks } from "@/components/ui/text/hidden-characters";
import { Opener } from "@/components/ui/opener";
import { Section } from "@/components/ui/page";
import { SafeText } from "@/components/ui/text/safe-text";
import { Time } from "@/components/ui/text/time";
import { useConnections } from "./queries";
import { Row, Rows } from "./rows";

type Connection = NonNullable<ReturnType<typeof useConnections>["data"]>[number];

const KINDS: Record<Connection["kind"], string> = {
  http: "HTTP",
  postgresql: "PostgreSQL",
  sqlite: "SQLite",
};

export function Connections() {
  return (
    <Section title="Connections" description="The destinations that the policy has the gate read.">
      <Loaded query={useConnections()}>
        {(connections) =>
          connections.length === 0 ? (
            <NothingYet title="No connections yet">
              <span>
                Name one under <code>connections</code> in{" "}
                <Link className="link" href="/policy">
                  the policy
                </Link>
                .
              </span>
            </NothingYet>
          ) : (
            <Rows label="Connections">
              {connections.map((connection) => (
                <ConnectionRow key={connection.name} {...connection} />
              ))}
            </Rows>
          )
        }
      </Loaded>
    </Section>
  );
}

function Health({ misconfigured, latest }: Connection) {
  if (misconfigured) return <Badge tone="stopped">Not set up</Badge>;
  if (!latest) return <Badge>Not read yet</Badge>;
  return latest.cause ? (
    <Badge tone="stopped">Failing</Badge>
  ) : (
    <Badge tone="good">Answering</Badge>
  );
}

function ConnectionRow(connection: Connection) {
  const { name, kind, misconfigured, latest, nudgeUrl } = connection;
  const cause = misconfigured ? `${misconfigured} on this server` : latest?.cause;
  return (
    <Row
      title={name}
      badges={<Health {...connection} />}
      detail={
        <>
          {KINDS[kind]}
          {latest && !misconfigured && (
            <>
              {" "}
              · last read <Time at={latest.at} />
            </>
          )}
          {cause && <SafeText text={` · ${cause}`} />}
        </>
      }
    >
      <Opener
        size="sm"
        aria-label={`Nudge address of ${withMarks(name)}`}
        dialog={(close) => (
          <Dialog title={`Nudge address of ${withMarks(name)}`} onClose={close}>
            <div className="flex flex-col gap-3">
              <p className="text-muted">
                Have the destination send its webhooks here. The gate believes nothing in them: it
                only reads again each action whose id they hold.
              </p>
              <Code text={nudgeUrl} label="the address" />
            </div>
          </Dialog>
        )}
      >
        Nudge address
      </Opener>
    </Row>
  );
}
