import { button, expect, summary, test } from "./fixtures";
import { deafen } from "./wire";

const dialog = (page) => page.getByRole("dialog");
const tick = (page, title) => page.getByRole("checkbox", { name: new RegExp(`${title}$`) });
const inMinutes = (minutes) => new Date(Date.now() + minutes * 60_000);

async function refunds(shop, prefix, count, options?) {
  const actions = [];
  for (let n = 1; n <= count; n++)
    actions.push(
      await shop.propose("issue_refund", { order_id: `${prefix}${n}`, amount: 120 }, options),
    );
  return actions;
}

test("rows pushed off the page still wait, and are sent", async ({ page, gate, shop, context }) => {
  await refunds(shop, "A", 100);
  const overview = await context.newPage();
  await overview.goto("/");
  const card = overview.getByRole("region", { name: "Approvals" });
  await card.getByRole("link", { name: /order A1 / }).hover();
  await page.goto("/approvals?batch=issue_refund");
  await page.getByLabel("Select all").check();

  await refunds(shop, "B", 20, { deadline: inMinutes(10) });
  await expect(button(card, "5 new")).toBeVisible();
  await expect(card.locator(".line-through")).toHaveCount(0);
  await overview.close();
  await button(page, "20 new or changed").click();
  await expect(page.getByText("100 of 120 selected")).toBeVisible();
  await button(page, "Show more").click();
  await expect(button(page, "Show more")).toBeHidden();
  await expect(page.getByText("100 of 120 selected")).toBeVisible();
  await button(page, "Approve").click();
  await button(dialog(page), "Approve 100 actions").click();
  await expect(dialog(page)).toContainText("Approved: 100 of 100", { timeout: 60_000 });
  expect((await gate.admin.get("/api/console/counts")).body.approvals).toBe(20);
});

test("two people review one batch, and neither is told more than is so", async ({
  page,
  shop,
  signIn,
}) => {
  const other = await signIn("second", "reviewer", ["finance"]);
  for (const to of ["ada", "bob"]) await shop.propose("send_payout", { to, amount: 900 });
  const third = await signIn("third", "reviewer", ["finance"]);
  await deafen(third);
  for (const one of [page, other, third]) {
    await one.goto("/approvals?batch=send_payout");
    await one.getByLabel("Select all").check();
    await button(one, "Approve").click();
  }
  await button(page, "Approve 2 actions").click();
  await expect(dialog(page)).toContainText("Your approval was recorded: 2 of 2");
  await expect(dialog(page)).toContainText("Still awaiting approval: 2");
  await expect(dialog(page)).toContainText("It has 1 of 2 approvals");
  await button(other, "Approve 2 actions").click();
  await expect(dialog(other)).toContainText("Approved: 2 of 2");
  await button(third, "Approve 2 actions").click();
  await expect(dialog(third)).toContainText("Left out: 2");
});

test("ticks survive Back, a reload and new rows, and leave with their row", async ({
  page,
  gate,
  shop,
}) => {
  const [first] = await refunds(shop, "A", 3);
  await page.goto("/approvals?batch=issue_refund");
  await tick(page, "A1").check();
  await tick(page, "A2").check();
  await page.getByRole("link", { name: /order A3/ }).click();
  await expect(summary(page)).toContainText("order A3");
  await page.goBack();
  await expect(page.getByText("2 of 3 selected")).toBeVisible();
  await page.reload();
  await expect(page.getByText("2 of 3 selected")).toBeVisible();
  await refunds(shop, "B", 1);
  await button(page, "1 new or changed").click();
  await expect(page.getByText("2 of 4 selected")).toBeVisible();
  await gate.admin.post(`actions/${first.id}/cancel`, {});
  await expect(page.getByText("1 of 4 selected")).toBeVisible();
  await expect(tick(page, "A1")).not.toBeChecked();
});

test("a group keeps a ticked row in sight, and its recheck counts what was verified", async ({
  page,
  gate,
  shop,
}) => {
  const send = async (to) => (await shop.call("send_receipt", { to })).action;
  const first = await send("ada");
  const second = await send("bob");
  await page.goto("/unverified");
  await tick(page, "ada").check();
  await tick(page, "bob").check();
  await Promise.all(["c", "d", "e", "f", "g"].map(send));
  await button(page, "5 new").click();
  await expect(tick(page, "ada")).toBeChecked();

  await button(page, "Recheck 2").click();
  for (const { id } of [first, second]) shop.destination.documents.set(`/outbox/${id}`, {});
  await gate.admin.post(`actions/${first.id}/checks`);
  await button(dialog(page), "Recheck 2 actions").click();
  await expect(dialog(page)).toContainText("Verified: 2 of 2");
});

test("Enter opens the row that the keyboard reached, not the one last clicked", async ({
  page,
  shop,
}) => {
  const [, second] = await refunds(shop, "A", 2);
  await page.goto("/approvals");
  await page.getByRole("button", { name: /order A1/ }).click();
  await page.keyboard.press("j");
  await expect(summary(page)).toContainText("order A2");
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(`/actions/${second.id}`);

  // Enter comes before the selection has been written to the URL.
  await page.goto(`/approvals?id=${second.id}`);
  await expect(summary(page)).toContainText("order A2");
  for (const key of ["k", "j", "k", "j", "Enter"]) await page.keyboard.press(key);
  await expect(page).toHaveURL(`/actions/${second.id}`);
});
