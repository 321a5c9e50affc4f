import { Countersign } from "countersign/sdk";

const { action } = await new Countersign().propose("issue_refund", JSON.parse(process.argv[2]));
console.log(action.id);
