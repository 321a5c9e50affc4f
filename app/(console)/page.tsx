import { OverviewPage } from "@/components/actions/overview/overview";

export const metadata = { title: "Overview" };

export default function Page() {
  return <OverviewPage />;
}
