// Where the policy commands act: on a server if there is a token, and otherwise on the store.
import { COMMAND_LINE } from "../../contract/people/roles";
import type {
  PolicyCheck,
  PolicyState,
  Publication,
  Published,
  ReplayMessage,
} from "../../contract/policy/policy";
import type { Trial } from "../../contract/policy/trial";
import { Sight } from "../../server/db/sight";
import { checkDraft } from "../../server/authoring/advice";
import { replayDraft } from "../../server/authoring/replay";
import { tryDraft } from "../../server/authoring/trial";
import { publishPolicy, readPolicyState } from "../../server/policy/versions";
import type { Services } from "../../server/services";
import { unlessRefused } from "../checked";
import { configuredRemote, type Remote } from "../remote";
import { withServices } from "../with-services";

interface PolicyKeeper {
  /** Ends a sentence such as "Published it". */
  where: string;
  state(): Promise<PolicyState>;
  check(source: string): Promise<PolicyCheck>;
  publish(publication: Publication): Promise<Published>;
  replay(source: string): AsyncIterable<ReplayMessage>;
  try(source: string, actionId: string): Promise<Trial>;
}

const POLICY = "/api/console/policy";

const onServer = (remote: Remote): PolicyKeeper => ({
  where: ` at ${remote.url}`,
  state: () => remote.json("GET", POLICY),
  check: (source) => remote.json("POST", `${POLICY}/checks`, { source }),
  publish: (publication) => remote.json("PUT", "/api/v1/policy", publication),
  replay: (source) => remote.lines("POST", `${POLICY}/replays`, { source }),
  try: (source, actionId) => remote.json("POST", `${POLICY}/trials`, { source, actionId }),
});

export const inStore = (services: Services): PolicyKeeper => ({
  where: "",
  state: () => readPolicyState(services),
  check: (source) => checkDraft(services, source),
  publish: (publication) => publishPolicy(services, publication, COMMAND_LINE).then(unlessRefused),
  async *replay(source) {
    yield* unlessRefused(await replayDraft(services, Sight.whole, source));
  },
  try: (source, actionId) =>
    tryDraft(services, Sight.whole, { source, actionId }).then(unlessRefused),
});

export function withKeeper<T>(
  work: (keeper: PolicyKeeper) => Promise<T>,
  open = withServices,
): Promise<T> {
  const remote = configuredRemote();
  return remote ? work(onServer(remote)) : open((services) => work(inStore(services)));
}
