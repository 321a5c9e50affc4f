import { api } from "@/components/api/api";
import { Badge } from "@/components/ui/badge";
import { Loaded, NothingYet } from "@/components/ui/empty";
import { Link } from "@/components/ui/link";
import { Section } from "@/components/ui/page";
import { SafeText } from "@/components/ui/text/safe-text";
import { Time } from "@/components/ui/text/time";
import type { ChannelView, DeliveryView } from "@/lib/contract/people/notices";
import { CHANNEL_KINDS, ChannelDialog } from "./channel-dialog";
import { Opener } from "@/components/ui/opener";
import { remove, useChannels, useDeliveries } from "./queries";
import { Removal } from "./removal";
import { GroupBadges, Row, Rows } from "./rows";
import { useTest } from "./use-test";

export function Notices() {
  return (
    <>
      <Section
        title="Channels"
        description={
          <>
            Where notices go. Each person turns on push under{" "}
            <Link href="/settings?tab=account" className="link">
              You
            </Link>
            .
          </>
        }
        actions={
          <Opener variant="primary" dialog={(close) => <ChannelDialog onClose={close} />}>
            Add a channel
          </Opener>
        }
      >
        <Loaded query={useChannels()}>
          {(channels) =>
            channels.length === 0 ? (
              <NothingYet title="No channels yet">
                Add Slack, e-mail or a webhook to hear when an action needs a person.
              </NothingYet>
            ) : (
              <Rows label="Channels">
                {channels.map((channel) => (
                  <ChannelRow key={channel.id} channel={channel} />
                ))}
              </Rows>
            )
          }
        </Loaded>
      </Section>
      <Loaded query={useDeliveries()}>
        {(deliveries) =>
          deliveries.length > 0 && (
            <Section title="Latest deliveries">
              <Rows label="Deliveries">
                {deliveries.map((delivery) => (
                  <DeliveryRow key={delivery.id} delivery={delivery} />
                ))}
              </Rows>
            </Section>
          )
        }
      </Loaded>
    </>
  );
}

function ChannelRow({ channel }: { channel: ChannelView }) {
  const test = useTest(channel.name, "The test was delivered.", () =>
    api.post("/api/console/channels/:id/tests", { params: { id: channel.id } }),
  );
  return (
    <Row
      title={channel.name}
      badges={<GroupBadges groups={channel.groups} />}
      detail={
        <>
          {CHANNEL_KINDS[channel.kind]} · {channel.host}
          {test.result}
        </>
      }
    >
      {test.button}
      <Removal
        what={channel.name}
        send={() => remove.channel(channel.id)}
        consequence="Notices that it has yet to send are dropped, and so is its delivery log."
      />
    </Row>
  );
}

function DeliveryBadge({ state, cause }: DeliveryView) {
  if (state === "delivered") return <Badge tone="good">Delivered</Badge>;
  if (state === "failed") return <Badge tone="stopped">Failed</Badge>;
  return <Badge tone="waiting">{cause ? "Retrying" : "Sending"}</Badge>;
}

function DeliveryRow({ delivery }: { delivery: DeliveryView }) {
  const { summary, channel, recipient, tries, cause, nextTryAt, createdAt } = delivery;
  const facts = [channel, recipient, tries > 1 && `${tries} tries`, cause];
  return (
    <Row
      title={summary}
      badges={<DeliveryBadge {...delivery} />}
      detail={
        <>
          <SafeText text={facts.filter(Boolean).join(" · ")} />
          {cause && nextTryAt && (
            <>
              {" "}
              · next try <Time at={nextTryAt} />
            </>
          )}
        </>
      }
    >
      <Time at={createdAt} />
    </Row>
  );
}
