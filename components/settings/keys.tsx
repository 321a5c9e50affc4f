import { Badge } from "@/components/ui/badge";
import { Loaded, NothingYet } from "@/components/ui/empty";
import { Opener } from "@/components/ui/opener";
import { Section } from "@/components/ui/page";
import { SafeText } from "@/components/ui/text/safe-text";
import { Time, useClock } from "@/components/ui/text/time";
import { isLive, type KeyView } from "@/lib/contract/people/access";
import { KeyDialog } from "./key-dialog";
import { remove, useKeys } from "./queries";
import { Removal } from "./removal";
import { Row, Rows } from "./rows";

export function Keys() {
  return (
    <Section
      title="Keys"
      description="No key or token can review or resolve."
      actions={
        <Opener variant="primary" dialog={(close) => <KeyDialog onClose={close} />}>
          Create a key
        </Opener>
      }
    >
      <Loaded query={useKeys()}>
        {(keys) =>
          keys.length === 0 ? (
            <NothingYet title="No keys yet">
              An agent needs a key to propose actions and send traces.
            </NothingYet>
          ) : (
            <Rows label="Keys">
              {keys.map((key) => (
                <KeyRow key={key.id} view={key} />
              ))}
            </Rows>
          )
        }
      </Loaded>
    </Section>
  );
}

function KeyRow({ view }: { view: KeyView }) {
  const { name, kind, can = [], via, ending, createdAt, lastUsedAt, revokedAt } = view;
  const works = useClock((now) => isLive(view, now));
  return (
    <Row
      title={name}
      badges={
        <WordBadges words={[kind, ...can, via && `via ${via}`, view.for && `for ${view.for}`]} />
      }
      detail={
        <>
          <span className="font-mono">cs_…{ending}</span>
          {view.client && (
            <>
              {" "}
              · <SafeText text={view.client} />
            </>
          )}{" "}
          · created <Time at={createdAt} /> · <LastUsed at={lastUsedAt} />
        </>
      }
    >
      {revokedAt ? (
        <Badge tone="stopped">
          Revoked <Time at={revokedAt} />
        </Badge>
      ) : !works ? (
        <Badge>Expired</Badge>
      ) : (
        <Removal
          verb="Revoke"
          what={`the key of ${name} ending ${ending}`}
          send={() => remove.key(view.id)}
          consequence="Whatever uses it is refused from now on, even to report an attempt that is under way. This cannot be undone."
        />
      )}
    </Row>
  );
}

export const LastUsed = ({ at }: { at: string | null }) =>
  at ? (
    <>
      last used <Time at={at} />
    </>
  ) : (
    "never used"
  );

export const WordBadges = ({ words }: { words: (string | null | undefined)[] }) =>
  words.map(
    (word) =>
      word && (
        <Badge key={word}>
          <SafeText text={word} />
        </Badge>
      ),
  );
