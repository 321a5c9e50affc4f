// A process that the campaign kills, pauses and starts again, one fault at a time.
import { setTimeout as sleep } from "node:timers/promises";
import type { Process } from "../support/processes";

export class Victim {
  private process: Process | undefined;
  private turn: Promise<unknown> = Promise.resolve();

  /** `crashed` hears of any end that the campaign did not cause. */
  constructor(
    private readonly spawn: () => Process,
    private readonly started: (process: Process) => unknown,
    private readonly crashed: (error: Error) => void,
  ) {}

  /** Kills it with SIGKILL if it is running, and starts it. */
  restart(): Promise<unknown> {
    return this.inTurn(async () => {
      await this.process?.kill();
      const process = (this.process = this.spawn());
      void process.exited.then((code) => {
        if (process.child.signalCode === "SIGKILL") return;
        this.crashed(
          new Error(`A process ended by itself (${code}):\n${process.stderr.slice(-3000)}`),
        );
      });
      await this.started(process);
    });
  }

  pause(ms: number): Promise<unknown> {
    return this.inTurn(async () => {
      this.process?.child.kill("SIGSTOP");
      await sleep(ms);
      this.process?.child.kill("SIGCONT");
    });
  }

  async stop(): Promise<void> {
    await Promise.allSettled([this.turn]);
    await this.process?.kill();
  }

  private inTurn(job: () => Promise<void>): Promise<unknown> {
    return (this.turn = this.turn.then(job));
  }
}
