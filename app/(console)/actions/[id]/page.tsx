import { ActionPanel } from "@/components/actions/detail/action-panel";

export const metadata = { title: "Action" };

export default async function Page({ params }: { params: Promise<{ id: string }> }) {
  return <ActionPanel id={(await params).id} />;
}
