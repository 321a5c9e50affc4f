import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "@playwright/test";
import { startIdentityProvider } from "../access/identity-provider";
import { PASSWORD, startGateProcess } from "../support/gate";
import { spawnServer } from "../support/processes";
import { button, expect, expectAccessible, expectFitsPhone } from "./fixtures";

let store, cleanUps;
test.beforeEach(() => {
  const folder = mkdtempSync(join(tmpdir(), "countersign-sign-in-"));
  store = `file:${join(folder, "countersign.db")}`;
  cleanUps = [() => rmSync(folder, { recursive: true })];
});
test.afterEach(async () => {
  for (const cleanUp of cleanUps.reverse()) await cleanUp();
});

test("the setup link makes the first admin, who can then sign in at localhost", async ({
  page,
}) => {
  const { server, url } = await spawnServer(store);
  cleanUps.push(() => server.kill());
  const [link] = await server.printed(/http\S+setup\S+(?=\n)/);

  await page.goto(link);
  await page.getByLabel("Email").fill("admin@example.com");
  await page.getByLabel("Password").fill(PASSWORD);
  await expectAccessible(page);
  await button(page, "Create admin").click();
  await expect(page.getByRole("link", { name: "Settings" })).toBeVisible();
  await page.goto(link);
  await expect(page.getByText("already set up")).toBeVisible();

  const keys = `${url.replace("127.0.0.1", "localhost")}/settings?tab=keys`;
  await page.goto(keys);
  await page.getByLabel("Email").fill("admin@example.com");
  await page.getByLabel("Password").fill("not the password");
  await button(page, "Sign in").click();
  await expect(page.getByText("Invalid email or password")).toBeVisible();
  await expectAccessible(page);
  await expectFitsPhone(page);
  await page.getByLabel("Password").fill(PASSWORD);
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(keys);
  await expect(page.getByText("No keys yet")).toBeVisible();
});

test("single sign-on lets in a person who was added, with the provider's groups", async ({
  page,
}) => {
  const email = "reviewer@example.com";
  const provider = await startIdentityProvider({
    reviewer: { email, email_verified: true, groups: ["finance"] },
  });
  const gate = await startGateProcess(store, undefined, { env: provider.env });
  cleanUps.push(provider.close, gate.close);
  provider.register(gate.url);

  await page.goto(`${gate.url}/settings`);
  await button(page, "Continue with single sign-on").click();
  await page.getByLabel("Account").fill("reviewer");
  await button(page, "Continue").click();
  await expect(page.getByText("You have not been added")).toBeVisible();

  await gate.admin.post("/api/console/people", { email, role: "reviewer" });
  await page.goto(`${gate.url}/settings`);
  await button(page, "Continue with single sign-on").click();
  await expect(page.getByRole("list", { name: "Your account" })).toContainText(`${email}finance`);
});
