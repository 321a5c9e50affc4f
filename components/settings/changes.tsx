import { Loaded } from "@/components/ui/empty";
import { MoreButton } from "@/components/ui/lists/more-rows";
import { Section } from "@/components/ui/page";
import { Time } from "@/components/ui/text/time";
import { useChanges } from "./queries";
import { Row, Rows } from "./rows";

export function Changes() {
  const changes = useChanges();
  return (
    <Section
      title="Changes"
      description="To people, keys, policy, halts and notices, newest first."
    >
      <Loaded query={changes}>
        {(all) => (
          <Rows label="Changes">
            {all.map(({ seq, text, topic, actor, at }) => (
              <Row
                key={seq}
                title={text}
                detail={
                  <>
                    <span className="capitalize">{topic}</span> · by {actor}
                  </>
                }
              >
                <Time at={at} />
              </Row>
            ))}
          </Rows>
        )}
      </Loaded>
      <MoreButton pages={changes} className="self-center">
        Show older changes
      </MoreButton>
    </Section>
  );
}
