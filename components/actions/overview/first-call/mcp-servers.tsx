import { Command, PolicyIsPublished, Step, Steps, useAgent } from "./steps";

export function McpServers({ hasPolicy }: { hasPolicy: boolean }) {
  const agent = useAgent("assistant");
  return (
    <Steps>
      {hasPolicy ? (
        <PolicyIsPublished>
          A call of a tool that it lacks waits until you classify that tool.
        </PolicyIsPublished>
      ) : (
        <Step title="Draft a policy from your servers">
          <p>
            In the folder where the server was started, save your client&apos;s{" "}
            <code>{'{"mcpServers": {…}}'}</code> as <code>servers.json</code>, and run:
          </p>
          <Command>{`npx countersign policy init --from servers.json --agent ${agent} > countersign.yaml`}</Command>
          <p>Check the impact that it suggests for each tool, and publish it.</p>
          <Command>npx countersign policy apply countersign.yaml</Command>
        </Step>
      )}
      <Step title="Make the agent's key, and start the gateway">
        <p>
          Run these in the server&apos;s folder. The gateway holds the credentials in{" "}
          <code>servers.json</code>, and prints an address for each server.
        </p>
        <Command>{`npx countersign key create --agent ${agent} --via edge`}</Command>
        <Command>{`COUNTERSIGN_KEY=$(npx countersign key create --gateway edge) COUNTERSIGN_URL=${location.origin} npx countersign gateway servers.json`}</Command>
      </Step>
      <Step title="Point your client at the gateway">
        <p>
          Give it each address in place of that server, with the header{" "}
          <code>Authorization: Bearer</code> and the agent&apos;s key. This page changes as soon as
          a call arrives.
        </p>
      </Step>
    </Steps>
  );
}
