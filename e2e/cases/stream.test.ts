import { expect, it, onTestFinished } from "vitest";
import { startGate } from "../support/gate";
import { runCli } from "../support/processes";
import { onBothStores } from "../support/stores";
import { refundScene } from "./refunds";

onBothStores("the event stream", (newStore) => {
  const scene = refundScene(newStore);

  it("names what changed, and ends when its person is removed", async () => {
    const viewer = await scene.gate.person("viewer", "viewer");
    const { body } = await fetch(`${scene.gate.url}/api/v1/stream`, { headers: viewer.headers });
    let heard = "";
    const ended = body
      .pipeThrough(new TextDecoderStream())
      .pipeTo(new WritableStream({ write: (text) => void (heard += text) }));

    const { id } = await scene.propose();
    await expect
      .poll(() => heard)
      .toContain(`event: change\ndata: {"topic":"actions","ids":["${id}"]}\n\n`);
    await scene.gate.admin.delete(`/api/console/people/${viewer.id}`);
    await expect(ended).resolves.toBeUndefined();
  });

  it("tells of a halt that the command line made", async () => {
    const store = await newStore();
    const gate = await startGate(store);
    onTestFinished(gate.close);
    const { body } = await fetch(`${gate.url}/api/v1/stream`, { headers: gate.admin.headers });
    let heard = "";
    void body
      .pipeThrough(new TextDecoderStream())
      .pipeTo(new WritableStream({ write: (text) => void (heard += text) }))
      .catch(() => undefined);

    await runCli(["halt", "--reason", "Incident"], { env: { COUNTERSIGN_DATABASE_URL: store } });
    await expect.poll(() => heard).toContain('{"topic":"halts","ids":[]}');
  });
});
