import { PolicyView } from "@/components/policy/policy-view";

export const metadata = { title: "Policy" };

export default function PolicyPage() {
  return <PolicyView />;
}
