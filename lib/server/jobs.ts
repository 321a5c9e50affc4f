// All that a server does in the background. Commands that only open the store do none of it.
// Each server runs every job. Work that only one may do is taken by `leaseDue`, or under a lock.
import { removeExpiredAllowances } from "./actions/allowances";
import { catchUp, revisit } from "./actions/projections/catch-up.store";
import { LOOK_EVERY_MS } from "./policy/coming.store";
import { recordHalts } from "./policy/halts";
import { lookForRestore } from "./restores/restores";
import { finishErasure } from "./retention/erasure-leftovers.store";
import { removeExpired } from "./retention/retention";
import { followRunUndos } from "./runs/undo/follow";
import type { Job } from "./runtime/job";
import type { Services } from "./services";

export const JOBS: Record<string, Job<Services>> = {
  "the sweep": {
    everyMs: 100,
    round: ({ sweeper }) => sweeper.sweep(),
    finish: ({ checks }) => checks.stop(),
  },
  "admission after a change": { everyMs: 250, round: ({ sweeper }) => sweeper.readmitAll() },
  "reading policy ahead": {
    everyMs: LOOK_EVERY_MS,
    async round({ inForceCache, store, readComingPolicy }) {
      // This also keeps the versions in force among those used last, while no agent calls.
      await inForceCache.readAhead(store.db);
      await readComingPolicy();
    },
  },
  "following nudges": { everyMs: 1000, round: ({ nudges }) => nudges.follow() },
  "looking after waiting requests": { everyMs: 1000, round: ({ waits }) => waits.lookAtAll() },
  "noting waiting agents": { everyMs: 5000, round: ({ waits }) => waits.saveSeen() },
  "reading watches": { everyMs: 1000, round: ({ watcher }) => watcher.tend() },
  "recording halts": { everyMs: 1000, round: recordHalts },
  "following the command line": { everyMs: 1000, round: (it) => it.followCommandLine() },
  "undoing runs": { everyMs: 250, round: (it) => followRunUndos(it) },
  "looking for a restore": { everyMs: 1000, round: lookForRestore },

  "keeping projections": { everyMs: 1000, round: catchUp },
  "revisiting projections": { everyMs: 1000, restMs: 10, round: revisit },
  "summarising runs": { everyMs: 250, round: ({ runs }) => runs.summarise() },

  "delivering notices": {
    // Also the pace of messages to Slack, which takes one a second.
    everyMs: 1000,
    round: ({ deliverer }) => deliverer.tendChannels(),
    finish: ({ deliverer }) => deliverer.finish(),
  },
  "listening to Slack": { everyMs: 1000, round: ({ slack }) => slack.stayConnected() },
  "updating messages in Slack": { everyMs: 1000, round: ({ slack }) => slack.redraw() },

  "removing allowances": {
    everyMs: 5000,
    round: (it) => removeExpiredAllowances(it, it.clock.now()),
  },
  retention: { everyMs: 5000, restMs: 20, round: (it) => removeExpired(it, it.clock.now()) },
  "finishing erasures": { everyMs: 2000, round: finishErasure },
};
