import { Approvals } from "@/components/actions/approvals/approvals";

export const metadata = { title: "Approvals" };

export default function Page() {
  return <Approvals />;
}
