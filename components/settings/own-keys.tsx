import { Section } from "@/components/ui/page";
import { Time } from "@/components/ui/text/time";
import type { KeyView } from "@/lib/contract/people/access";
import { LastUsed, WordBadges } from "./keys";
import { remove, useOwnKeys } from "./queries";
import { Removal } from "./removal";
import { Row, Rows } from "./rows";

export function OwnKeys() {
  const keys = useOwnKeys();
  if (!keys.data?.length) return null;
  return (
    <Section title="Your connections" description="Each lets an agent make calls on your behalf.">
      <Rows label="Your connections">
        {keys.data.map((key) => (
          <OwnKey key={key.id} view={key} />
        ))}
      </Rows>
    </Section>
  );
}

function OwnKey({ view }: { view: KeyView }) {
  const { id, name, client, via, ending, createdAt, lastUsedAt, expiresAt } = view;
  const title = client ?? `An admin's key ending ${ending}`;
  return (
    <Row
      title={title}
      badges={<WordBadges words={[name, via && `via ${via}`]} />}
      detail={
        <>
          Made <Time at={createdAt} /> · <LastUsed at={lastUsedAt} />
          {expiresAt && (
            <>
              {" "}
              · <Time at={expiresAt} as="left" />
            </>
          )}
        </>
      }
    >
      <Removal
        verb="End"
        what={client ? `the connection of ${client}` : `the key ending ${ending}`}
        send={() => remove.ownKey(id)}
        consequence={`It can no longer use ${name} for you. Calls that it has made already are not cancelled.`}
      />
    </Row>
  );
}
