// Several people on the unverified queue, over connections that fail.
import { button, expect, expectAccessible, expectFitsPhone, summary, test } from "./fixtures";
import { deafen, spoil } from "./wire";

const dialog = (page) => page.getByRole("dialog");
const owner = (page) => page.getByRole("group", { name: "Owner" });
const notes = (page) => page.getByRole("region", { name: "Notes" }).getByRole("listitem");
const rows = (page) =>
  page.getByRole("group", { name: /^send_receipt:/ }).getByRole("link", { name: /Send a receipt/ });

const receipt = async (shop, n = 0) =>
  (await shop.call("send_receipt", { to: `customer${n}@example.com` })).action;

async function resolveAsHandled(page, opener: string) {
  await button(page, opener).click();
  await page.getByLabel("It was handled another way").check();
  await page.getByLabel("Comment").fill("Sent by hand");
}

test("an action is taken, noted on and handed on, and its new owner finds it", async ({
  page,
  shop,
  signIn,
}) => {
  const [{ id }] = await Promise.all([receipt(shop, 1), receipt(shop, 2)]);
  const other = await signIn("second", "reviewer", []);
  await page.goto(`/actions/${id}`);
  await button(page, "Take it").dblclick();
  await expect(owner(page)).toContainText("You have taken this.");

  await page.getByLabel("Your note").fill("Not in the outbox");
  await page.reload();
  await button(page, "Add note").dblclick();
  await expect(notes(page)).toHaveText([/admin@example.com.*Not in the outbox/]);
  await expect(page.getByLabel("Your note")).toBeEmpty();

  await button(page, "Hand on…").click();
  await dialog(page).getByRole("combobox").selectOption("second@example.com");
  await dialog(page).getByLabel("Note").fill("Ask the mail provider");
  await expectAccessible(page);
  await button(page, "Hand on").click();
  await expect(owner(page)).toContainText("second@example.com has taken this.");
  await expect(page.getByRole("region", { name: "History" })).toContainText(
    "admin@example.com handed it to second@example.com",
  );
  await expectFitsPhone(page);
  await button(page, "Resolve").click();
  await expect(dialog(page)).toContainText("second@example.com is looking into it.");

  await other.goto("/unverified");
  await expect(rows(other)).toHaveCount(2);
  await other.getByRole("combobox", { name: "Owner" }).selectOption("With me");
  await expect(rows(other)).toHaveText([/customer1@.*with you · 2 notes/]);
  await other.getByRole("combobox", { name: "Age", exact: true }).selectOption("Over an hour");
  await expect(other.getByText("Nothing matches these filters")).toBeVisible();
  await expect(other).toHaveURL(/olderThan=/);
  await other.goBack();
  await rows(other).click();
  await expect(notes(other)).toHaveText([/outbox/, /handing it to second@.*mail provider/]);
});

test("of two people who take or resolve one action, the second is told", async ({
  page,
  shop,
  signIn,
}) => {
  const { id } = await receipt(shop);
  const other = await signIn("second", "reviewer", []);
  await deafen(other);
  for (const each of [page, other]) await each.goto(`/actions/${id}`);
  await expect(owner(other)).toContainText("Nobody");

  await button(page, "Take it").click();
  await expect(owner(page)).toContainText("You have");
  await button(other, "Take it").click();
  await expect(other.getByText("admin@example.com has it now")).toBeVisible();
  await expect(button(other, "Take it over")).toBeVisible();

  await resolveAsHandled(other, "Resolve");
  await resolveAsHandled(page, "Resolve");
  await page.keyboard.press("Enter");
  await expect(summary(page)).toContainText("Resolved");
  await other.keyboard.press("Enter");
  // The refusal makes the page read the action again, which adds an alert of its own.
  await expect(dialog(other).getByRole("alert")).toContainText([
    "This action changed after you opened it",
    "admin@example.com handled it",
  ]);
});

test("a viewer reads the notes, and is offered nothing", async ({ gate, shop, signIn }) => {
  const { id } = await receipt(shop);
  await gate.admin.post(`/api/console/actions/${id}/notes`, { comment: "<b>Rang</b> them" });
  const viewer = await signIn("viewer", "viewer");
  await viewer.goto(`/actions/${id}`);
  await expect(notes(viewer)).toHaveText([/<b>Rang<\/b> them/]);
  await expect(viewer.getByLabel("Your note")).toBeHidden();
  await expect(owner(viewer).getByRole("button")).toHaveCount(0);
  await viewer.goto("/unverified");
  await expect(rows(viewer)).toHaveCount(1);
  await expect(button(viewer.getByRole("article"), "Resolve")).toBeDisabled();
  await expect(button(viewer, "Resolve")).toHaveCount(1);
});

for (const fault of ["lostReply", "hungReply", "hungRequest"] as const) {
  test(`a note and a handing on are each made once, through a ${fault}`, async ({
    page,
    shop,
    gate,
  }) => {
    const { id } = await receipt(shop);
    await gate.person("second");
    await page.goto(`/actions/${id}`);

    async function sendThrough(submit: string) {
      const wire = await spoil(page, fault);
      await button(page, submit).click();
      await expect(page.getByText(/not known whether/)).toBeVisible();
      wire.mend();
      if (fault !== "hungRequest") return;
      await expect(page.getByText(/nothing was changed/)).toBeVisible();
      await button(page, submit).click();
    }
    await page.getByLabel("Your note").fill("Rang them");
    await sendThrough("Add note");
    await expect(page.getByLabel("Your note")).toBeEmpty();

    await button(page, "Hand on…").click();
    await dialog(page).getByRole("combobox").selectOption("second@example.com");
    await sendThrough("Hand on");
    await expect(dialog(page)).toBeHidden();

    const { items } = (await gate.admin.get(`actions/${id}/events`)).body;
    const byPeople = items.filter(({ actor }) => actor.startsWith("person:"));
    expect(byPeople.map(({ type }) => type)).toEqual(["noted", "assigned"]);
  });
}

test("a group of more than a page is resolved as its filter leaves it, though replies are lost", async ({
  page,
  shop,
  gate,
}) => {
  test.slow();
  const actions = await Promise.all(Array.from({ length: 56 }, (_, n) => receipt(shop, n)));
  const { email, ...second } = await gate.person("second");
  await second.put(`/api/console/actions/${actions[0].id}/owner`, { owner: email, from: null });

  await page.goto("/unverified?owner=nobody");
  await button(page, "Show all 55").click();
  await expect(rows(page)).toHaveCount(50);
  await button(page, "Show more").click();
  await expect(rows(page)).toHaveCount(55);

  await resolveAsHandled(page, "Resolve all");
  const wire = await spoil(page, "lostReply");
  await button(page, "Resolve 55 actions").click();
  await expect(page.getByText(/not known whether/)).toBeVisible();
  wire.mend();
  await expect(dialog(page)).toContainText("Resolved: 55 of 55", { timeout: 90_000 });
  const left = (await gate.admin.get("actions?state=unverified")).body.items;
  expect(left.map(({ id }) => id)).toEqual([actions[0].id]);
});
