import { ActionSearch } from "@/components/actions/queues/search";

export const metadata = { title: "Actions" };

export default function Page() {
  return <ActionSearch />;
}
