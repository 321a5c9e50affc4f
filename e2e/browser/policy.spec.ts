import type { Page } from "@playwright/test";
import { button, expect, expectAccessible, expectFitsPhone, summary, test } from "./fixtures";

const POLICY = `version: 1

agents:
  support: { tools: ["*"] }
  trial: { tools: ["*"] }

tools:
  add_note: { impact: reversible, verify: none }
`;

const editor = (page: Page) => page.getByRole("textbox", { name: "Policy source" });
const dialog = (page: Page) => page.getByRole("dialog");

async function replaceSource(page: Page, source: string) {
  await editor(page).press("ControlOrMeta+a");
  await page.keyboard.insertText(source);
}

test("takes an unclassified tool from the Blocked queue to a published rule", async ({
  page,
  gate,
}) => {
  await gate.publish(POLICY);
  const call = { key: "k", tool: "ship_parcel", args: { order_id: "A1", weight: 2 } };
  const { action } = (await (await gate.agent()).post("actions", call)).body;

  await page.goto("/blocked");
  await page.getByRole("link", { name: "Classify this tool" }).first().click();
  await expect(dialog(page)).toContainText("impact: unclear");
  await button(page, "Add to the draft").click();
  await expect(editor(page)).toBeFocused();
  await page.keyboard.press("Shift+Home");
  await page.keyboard.insertText("impact: reversible");

  await button(page, "Review and publish").click();
  await expect(dialog(page)).toContainText("1 that was unknown to policy would run by itself");
  await expectAccessible(page);
  await button(page, "Publish").click();
  await expect(page.getByText("Version 2 is active")).toBeVisible();

  await page.goto(`/actions/${action.id}`);
  await expect(summary(page)).toContainText("Ready");
  await expect(summary(page)).toContainText("Ship parcel A1");
});

test("marks an error on its line, and keeps two admins from overwriting each other", async ({
  page,
  gate,
}) => {
  await gate.publish(POLICY);
  await page.goto("/policy");
  await expect(editor(page)).toContainText("add_note");
  await replaceSource(page, POLICY.replace("verify", "verfy"));
  await expect(page.getByText('Line 8: unknown key "verfy"')).toBeVisible();
  await expect(page.locator(".cm-line:has(.cm-lintRange-error)")).toContainText("add_note");
  await expect(button(page, "Review and publish")).toBeDisabled();
  await expectAccessible(page);
  await expectFitsPhone(page);

  await replaceSource(page, POLICY.replace("reversible", "public"));
  await expect(button(page, "Review and publish")).toBeEnabled();
  await page.reload();
  await gate.publish(`# Owned by payments\n${POLICY}`);
  await button(page, "See what changed").click();
  await button(page, "Add these changes to my draft").click();
  await button(page, "Review and publish").click();
  await button(page, "Publish").click();
  await expect(page.getByText("Version 3 is active")).toBeVisible();
  expect((await gate.admin.get("policy")).body).toMatchObject({
    source: `# Owned by payments\n${POLICY.replace("reversible", "public")}`,
  });
});

test("tries a canary, promotes it and rolls it back", async ({ page, gate }) => {
  await gate.publish(POLICY);
  await page.goto("/policy");
  await expect(editor(page)).toContainText("add_note");
  await replaceSource(page, POLICY.replace("reversible", "public, limits: { budget: { max: 9 } }"));
  await button(page, "Review and publish").click();
  await page.getByLabel("Chosen agents first").check();
  await page.getByLabel("trial").check();
  await button(page, "Start the canary").click();
  await expect(page.getByText("Version 2 is a canary for trial")).toBeVisible();

  await (await gate.agent("trial")).post("actions", { key: "k", tool: "add_note", args: {} });
  await button(page, "Compare and decide").click();
  await expect(dialog(page)).toContainText("1 that ran by itself would need a person");
  await button(page, "Promote to every agent").click();
  await expect(page.getByText("Version 2 is active")).toBeVisible();

  await button(page, "Asking and budgets").click();
  await expect(page.getByRole("row", { name: "add_note" })).toContainText("1 of 1");
  await expect(page.getByText("0 used, 9 left")).toBeVisible();
  await expectAccessible(page);

  await button(page, "History").click();
  await page.getByRole("button", { name: "Version 1" }).click();
  await expectAccessible(page);
  await button(page, "Roll back to this").click();
  await button(page, "Publish it as a new version").click();
  await expect(page.getByText("Version 3 is active")).toBeVisible();
  expect((await gate.admin.get("policy")).body).toMatchObject({ source: POLICY });
});
