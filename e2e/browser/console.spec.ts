import { button, expect, expectAccessible, expectFitsPhone, summary, test } from "./fixtures";

test("a halt holds an action back, says who and why, and is lifted", async ({ page, shop }) => {
  await page.goto("/running");
  await button(page, "Halt…").click();
  await button(page, "One tool").click();
  await page.getByRole("combobox", { name: "Tool" }).selectOption("issue_refund");
  await page.getByLabel("Why").fill("Billing is migrating");
  await button(page, "Halt this tool").click();
  const alerts = page.getByRole("complementary", { name: "Alerts" });
  await expect(alerts).toContainText(
    /issue_refund is halted.*admin@example.com.*Billing is migrating/,
  );

  const { id } = await shop.propose("issue_refund", { order_id: "A1", amount: 10 });
  shop.work();
  await expect(page.getByRole("link", { name: /order A1/ })).toContainText("Ready · Halted");
  await expectAccessible(page);
  expect(shop.effects()).toEqual([]);

  await button(page, "Lift…").click();
  await button(page, "Lift the halt").click();
  await expect(alerts).toBeHidden();
  await expect.poll(async () => (await shop.read(id)).state).toBe("verified");
});

test("search keeps its filters in the URL, and new rows wait behind a button", async ({
  page,
  shop,
}) => {
  await shop.propose("issue_refund", { order_id: "alpha", amount: 120 });
  await shop.propose("issue_refund", { order_id: "beta", amount: 9000 });
  await page.goto("/actions");
  const rows = page.getByRole("main").getByRole("link");
  await expect(rows).toHaveText([/beta/, /alpha/]);

  await shop.propose("issue_refund", { order_id: "gamma", amount: 70 });
  await expect(button(page, "1 new")).toBeVisible();
  await expect(rows).toHaveText([/beta/, /alpha/]);
  await button(page, "1 new").click();
  await expect(rows).toHaveText([/gamma/, /beta/, /alpha/]);

  await page.keyboard.press("/");
  await page.keyboard.type("alpha");
  await expect(rows).toHaveText([/alpha/]);
  await expect(page).toHaveURL(/q=alpha/);
  for (const key of ["Enter", "j", "Enter"]) await page.keyboard.press(key);
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Refund 120 on order alpha");

  await page.goBack();
  await expect(page.getByRole("searchbox")).toHaveValue("alpha");
  await page.getByLabel("State").selectOption("blocked");
  await button(page, "Clear filters").click();
  await expect(rows).toHaveCount(3);

  await page.keyboard.press("?");
  await expect(page.getByRole("dialog", { name: "Keyboard shortcuts" })).toBeVisible();
  await page.keyboard.press("Escape");
  await page.keyboard.press("4");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Blocked");
  await page.keyboard.press("/");
  await expect(page.getByRole("searchbox")).toBeFocused();
});

test("hostile text is shown as text, with hidden characters marked", async ({ page, shop }) => {
  const markup = '<img src=x onerror="document.title=1"><b>bold</b>';
  const args = {
    order_id: markup,
    amount: 120,
    code: "120",
    file: "invoice\u202Efdp.exe",
    ["__proto__"]: "kept",
  };
  const { id } = await shop.propose("issue_refund", args, { rationale: `${markup}\u200B` });
  await page.goto(`/actions/${id}`);

  await expect(page.getByRole("heading", { level: 1 })).toHaveText(`Refund 120 on order ${markup}`);
  await expect(page.getByRole("group", { name: "Arguments" }).getByRole("definition")).toHaveText([
    "120Asks for a personnumber",
    '"kept"text',
    '"120"text',
    '"invoiceU+202Efdp.exe"text',
    `"${markup}"text`,
  ]);
  await expect(page.getByRole("blockquote")).toHaveText(`${markup}U+200B`);
  await expect(page.locator("main img, main b")).toHaveCount(0);
});

test("the largest and deepest arguments can be approved only once all of them is shown", async ({
  page,
  shop,
}) => {
  const deep = Array.from({ length: 62 }).reduce((inner) => ({ a: inner }), { end: "the bottom" });
  const args = {
    order_id: "A1",
    amount: 120,
    deep,
    essay: "x".repeat(500_000),
    many: Array(250_000).fill(0),
  };
  const { id, digest } = await shop.propose("issue_refund", args);
  await page.goto(`/actions/${id}`);

  await expect(page.getByText("the bottom")).toBeVisible();
  await expect(page.getByText("498,000 more characters not shown")).toBeVisible();
  await page.getByText("249,944 more fields not shown").click();
  await expect(page.getByText("249,704 more fields not shown")).toBeVisible();
  await expect(button(page, "Approve")).toBeDisabled();
  await button(page, "Raw JSON and digest").click();
  await expect(page.getByText(digest)).toBeVisible();
  await expect(button(page, "Approve")).toBeDisabled();

  await button(page, "Show fields").click();
  await button(page, "Show all of it").click();
  await expect(page.getByText("not shown")).toHaveCount(0);
  await page.keyboard.press("a");
  await page.keyboard.press("Enter");
  await expect(summary(page)).toContainText("Ready");
});

test("a lost connection shows, and the page catches up when it returns", async ({ page, shop }) => {
  await page.route("**/api/v1/stream", (route) => route.abort());
  await page.route("**/api/console/groups*", (route) => route.abort());
  await page.goto("/blocked");
  await expect(page.getByText("The connection is down.")).toBeVisible();
  await expect(page.getByText("Could not load this")).toBeVisible();

  await shop.propose("export_customers", {});
  await page.unrouteAll();
  await expect(page.getByRole("link", { name: "Classify this tool" })).toHaveAttribute(
    "href",
    "/policy?classify=export_customers",
  );
  await expect(page.getByText("The connection is down.")).toBeHidden();
});

test("every action page passes axe, in light and dark, and fits a phone", async ({
  page,
  shop,
}) => {
  test.slow();
  const booking = { booking: "K7", date: "2027-03-09", cabin: "business" };
  const [partial] = await Promise.all([
    shop.call("change_booking", booking),
    shop.call("issue_refund", { order_id: "A1", amount: 10 }),
    ...[120, 80, 15, 9000].map((amount) =>
      shop.propose("issue_refund", { order_id: `B${amount}`, amount }),
    ),
    shop.propose("export_customers", {}),
  ]);
  const pages = {
    "/": "Approvals for you",
    "/approvals": "Raw JSON and digest",
    "/approvals?batch=issue_refund": "0 of 2 selected",
    "/running": "order B15",
    "/blocked": "order B9000",
    "/unverified": "Change booking K7",
    "/actions": "order A1",
    [`/actions/${partial.action.id}`]: "The destination shows something else",
    "/actions/act_none": "There is no action with this id",
    "/nowhere": "There is no page at this address",
  };
  for (const [path, landmark] of Object.entries(pages)) {
    await test.step(path, async () => {
      await page.goto(path);
      await expect(page.getByText(landmark).first()).toBeVisible();
      await expectAccessible(page);
      await expectFitsPhone(page);
    });
  }
});
