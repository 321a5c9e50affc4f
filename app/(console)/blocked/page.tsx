import { BlockedQueue } from "@/components/actions/queues/blocked";

export const metadata = { title: "Blocked" };

export default function Page() {
  return <BlockedQueue />;
}
