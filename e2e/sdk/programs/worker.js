import { Countersign } from "countersign/sdk";

const put = (order) =>
  fetch(`${process.argv[2]}/orders/${order.order_id}`, {
    method: "PUT",
    body: JSON.stringify(order),
  });

const worker = new Countersign().work({ issue_refund: put }, { interval: 100 });
process.once("SIGTERM", () => void worker.stop());
console.log("working");
