"use client";
import { useSearchParams } from "next/navigation";
import { isRefused } from "@/components/api/request";
import { SignedIn } from "@/components/shell/signed-in";
import { Entrance, EntranceForm } from "@/components/sign-in/entrance";
import { Button } from "@/components/ui/button";
import { Loaded } from "@/components/ui/empty";
import { Facts } from "@/components/ui/facts";
import { Choice, Choices } from "@/components/ui/forms/field";
import { textOf } from "@/components/ui/forms/form-text";
import { ErrorNotice, Notice } from "@/components/ui/notice";
import { SafeText } from "@/components/ui/text/safe-text";
import {
  OAUTH_LIMITS,
  type AuthorizationRequest,
  type ConnectionOffer,
} from "@/lib/contract/people/oauth";
import { useAnswer, useOffer } from "./queries";

export const Connect = () => (
  <SignedIn>
    <Entrance title="Let a program act for you?">
      <Question />
    </Entrance>
  </SignedIn>
);

function Question() {
  // The server checks it, and names what is wrong.
  const request = Object.fromEntries(useSearchParams()) as AuthorizationRequest;
  const offer = useOffer(request);
  if (isRefused(offer.error))
    return (
      <>
        <ErrorNotice error={offer.error} />
        <p className="text-muted">Nothing has been connected.</p>
      </>
    );
  return <Loaded query={offer}>{(it) => <Answer request={request} offer={it} />}</Loaded>;
}

function Answer({ request, offer }: { request: AuthorizationRequest; offer: ConnectionOffer }) {
  const { agents, gateway } = offer;
  const answer = useAnswer(request);
  if (answer.isSuccess)
    return <p role="status">Your answer is on its way to the program. You can close this page.</p>;
  return (
    <EntranceForm onSubmit={(form) => answer.mutate(textOf(form, "agent"))}>
      <Asker offer={offer} />
      {agents.length === 0 ? (
        <Notice tone="waiting">
          The policy offers you no {gateway ? "agent" : "coding agent"}. Ask an admin to add you to
          a group in its <code>usableBy</code>.
        </Notice>
      ) : (
        <Choices legend="As the agent">
          {agents.map((agent) => (
            <Choice
              key={agent}
              type="radio"
              name="agent"
              value={agent}
              label={<SafeText text={agent} />}
              defaultChecked={agents.length === 1}
              required
            />
          ))}
        </Choices>
      )}
      {agents.length > 0 && (
        <p className="text-muted">
          Connect only if you began this yourself, just now. It lasts{" "}
          {gateway && `${OAUTH_LIMITS.tokenDays} days, or `}until you end it in Settings.
        </p>
      )}
      <ErrorNotice error={answer.error} />
      <div className="flex justify-end gap-2">
        <Button onClick={() => answer.mutate(null)}>Refuse</Button>
        {agents.length > 0 && (
          <Button type="submit" variant="primary" busy={answer.isPending}>
            Connect
          </Button>
        )}
      </div>
    </EntranceForm>
  );
}

function Asker({ offer: { client, returnsTo, gateway, email } }: { offer: ConnectionOffer }) {
  const facts = {
    "It calls itself": client,
    "The key goes to": returnsTo ?? "A program on this machine",
    "It works at": gateway ? `The gateway ${gateway.name}, ${gateway.origin}` : "This gate",
    "On behalf of": email,
  };
  return <Facts facts={facts} className="flex flex-col gap-2 [&_dd]:font-medium" />;
}
