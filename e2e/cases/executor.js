// An agent's process whose refund waits for a line of input, so that a test can stop or kill it mid-attempt.
import { once } from "node:events";
import { Countersign } from "../../dist/sdk/index.js";

const { billing, args } = JSON.parse(process.argv[2]);

const refund = new Countersign().guard("issue_refund", async (args, { idempotencyKey }) => {
  console.log(`granted ${idempotencyKey}`);
  await once(process.stdin, "data");
  const body = JSON.stringify({ order: args.order_id, amount: args.amount });
  await fetch(`${billing}/refunds/${idempotencyKey}`, { method: "PUT", body });
});

console.log(`ended ${(await refund(args, { key: args.order_id })).state}`);
process.exit();
