import { existsSync, rmSync } from "node:fs";
import { Command } from "commander";
import { gateUrl } from "../sdk/http/connection";
import { readCredentials } from "./hook/credentials";
import { joinGate, teamCredentials } from "./hook/user-gate";

export const loginCommand = new Command("login")
  .description("sign in to your team's gate, and point your hook at it with a key for you")
  .argument("<url>", "the gate's address")
  .option("--print", "only print the link, and open no browser")
  .action(async (given: string, { print }: { print?: boolean }) => {
    const { revoke, signIn } = await import("./login/oauth-client");
    const { openBrowser } = await import("./browser");
    const url = new URL(gateUrl(given)).origin;
    const { key, agent, email } = await signIn(url, (link) => {
      console.log(`Sign in here:\n${link}`);
      console.log("If your browser is on another machine, paste the address that it ends at.");
      if (!print) openBrowser(link);
    });
    const earlier = readCredentials(teamCredentials());
    joinGate({ url, key });
    console.log(`Your hook now asks ${url}, as the agent ${agent} and on behalf of ${email}.`);
    console.log("If you have not installed it yet, run: countersign hook --install --user");
    await revoke(earlier);
  });

export const logoutCommand = new Command("logout")
  .description("end the key that login made, and leave your team's gate")
  .action(async () => {
    if (!existsSync(teamCredentials())) throw new Error("You have not joined a team's gate.");
    const { revoke } = await import("./login/oauth-client");
    const team = readCredentials(teamCredentials());
    rmSync(teamCredentials());
    console.log(`Your hook no longer asks ${team.url}.`);
    await revoke(team);
  });
