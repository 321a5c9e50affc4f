import { Setup } from "@/components/sign-in/setup";

export const metadata = { title: "Set up" };

export default function SetupPage() {
  return <Setup />;
}
