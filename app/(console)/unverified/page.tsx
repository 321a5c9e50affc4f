import { UnverifiedQueue } from "@/components/actions/queues/unverified";

export const metadata = { title: "Unverified" };

export default function Page() {
  return <UnverifiedQueue />;
}
