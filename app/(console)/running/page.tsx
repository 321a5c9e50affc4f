import { RunningQueue } from "@/components/actions/queues/running";

export const metadata = { title: "Running" };

export default function Page() {
  return <RunningQueue />;
}
