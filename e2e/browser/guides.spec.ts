// Follows each guide. With SCREENSHOTS=1, it also takes the guides' screenshots afresh.
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test, type Page } from "@playwright/test";
import { packagePath } from "../../lib/server/package-path";
import { openReader, PASSWORD, type Reader } from "../docs/reader";
import { button, expect, summary } from "./fixtures";

/** A guide that carries on from another is followed in the same shell. */
const NEXT = { "gate-your-own-tool.md": "review-and-investigate.md" };

async function enter(page: Page, link: string, email: string, submit: string) {
  await page.goto(link);
  await page.getByLabel("Email").fill(email);
  await page.getByLabel("Password").fill(PASSWORD);
  await button(page, submit).click();
  await expect(page.getByRole("link", { name: "Approvals" }).first()).toBeVisible();
}

const createAdmin = (page: Page, reader: Reader) =>
  enter(page, reader.latest(/http\S+setup\S+/), "ada@example.com", "Create admin");

async function open(page: Page, queue: string, title: string | RegExp) {
  await page.getByRole("navigation").getByRole("link", { name: queue }).first().click();
  await page.waitForURL(`**/${queue.toLowerCase()}*`);
  const rows = page.getByRole("main").locator("a, button");
  await rows.filter({ hasText: title }).first().click();
  await expect(page.getByRole("heading", { name: title }).first()).toBeVisible();
}

const choose = (page: Page, name: string) => button(page.getByRole("article"), name).click();

async function confirm(page: Page, name: string) {
  await button(page.getByRole("dialog"), name).click();
  await expect(page.getByRole("dialog")).toBeHidden();
}

async function approve(page: Page) {
  await choose(page, "Approve");
  await confirm(page, "Approve");
}

type Scene = (page: Page, reader: Reader, shoot: () => Promise<void>) => Promise<void>;

/** For each screenshot, what the text round it asks the reader to do in the console. */
const SCENES: Record<string, Scene> = {
  async "demo.png"(page, reader, shoot) {
    // The demo's scenes begin one after another.
    page.setDefaultTimeout(90_000);
    await page.goto(reader.latest(/http\S+token=\S+/));
    await open(page, "Unverified", "Sell LEVER at $690");
    await choose(page, "Undo");
    await page.getByLabel("Comment").fill("It has no end date");
    await page.keyboard.press("Enter");
    await expect(page.getByRole("dialog")).toBeHidden();
    await open(page, "Runs", "Where is my espresso machine?");
    await expect(page.getByRole("main")).toContainText("a stranger", { timeout: 60_000 });
    await open(page, "Approvals", /Refund .* order A1001/);
    await shoot();
    const id = await summary(page).getByText(/^act_/).innerText();
    await approve(page);
    await page.goto(`${reader.url}/actions/${id}`);
    await expect(summary(page)).toContainText("Verified");
  },

  async "own-tool.png"(page, reader, shoot) {
    await createAdmin(page, reader);
    await open(page, "Approvals", "Refund 120 on order A1");
    await shoot();
    await approve(page);
  },

  async "reject.png"(page, _, shoot) {
    await open(page, "Approvals", "Refund 900 on order A2");
    await approve(page);
    await open(page, "Approvals", "Refund 40 on order A3");
    await choose(page, "Reject");
    await page.getByRole("dialog").getByRole("textbox").fill("Offer store credit instead");
    await shoot();
    await confirm(page, "Reject");
  },

  async "unverified.png"(page, _, shoot) {
    await open(page, "Unverified", "Refund 900 on order A2");
    await expect(page.getByLabel("Alerts")).toContainText("Billing pays too little");
    await expect(button(page.getByRole("article"), "Check again")).toBeVisible();
    await shoot();
    await choose(page, "Resolve");
    await page.getByLabel("It was handled another way").check();
    await page.getByLabel("Comment").fill("Paid the other 400 by hand");
    await confirm(page, "Resolve");
  },

  async "run.png"(page, _, shoot) {
    await open(page, "Runs", /Refund|ticket-7/);
    await expect(page.getByRole("main")).toContainText("Refund 40 on order A3");
    await shoot();
  },

  async "mcp.png"(page, reader, shoot) {
    await createAdmin(page, reader);
    await open(page, "Approvals", "Write plan.txt");
    await approve(page);
    await page.goto(reader.latest(/http\S+act_\w+/));
    await expect(summary(page)).toContainText("Verified", { timeout: 60_000 });
    await shoot();
  },

  async "coding-agent.png"(page, reader, shoot) {
    await page.goto(reader.latest(/http\S+token=\S+/));
    await page.goto(reader.latest(/http\S+act_\w+/));
    await choose(page, "Allow calls like this");
    await shoot();
    await confirm(page, "Allow");
  },

  async "origins.png"(page, reader, shoot) {
    await createAdmin(page, reader);
    await open(page, "Approvals", /send_mail/);
    await expect(page.getByRole("article")).toContainText("Refund order B7, and mail the details");
    await shoot();
    await page.getByRole("link", { name: "Open in its run" }).click();
    await button(page, "Halt this run…").click();
    await page.getByRole("dialog").getByLabel("Why").fill("It obeyed a web page");
    await confirm(page, "Halt this run");
    await expect(button(page, "Undo this run…")).toBeVisible();
  },

  async "team.png"(page, { url }, shoot) {
    await enter(page, `${url}/sign-in`, "ben@example.com", "Sign in");
    await open(page, "Approvals", "Pay 2400 on invoice 88");
    await approve(page);
    await expect(page.getByText("1 of 2 approvals", { exact: true }).first()).toBeVisible();
    await shoot();
  },
};

test.use({ viewport: { width: 1280, height: 720 } });

const GUIDES = packagePath("docs", "guides");

for (const first of readdirSync(GUIDES).filter((name) => !Object.values(NEXT).includes(name))) {
  test(`a reader can follow ${first}`, async ({ page }) => {
    test.slow();
    const home = mkdtempSync(join(tmpdir(), "countersign-guide-"));
    const reader = await openReader(home);
    async function atScreenshot(image: string) {
      expect(Object.keys(SCENES)).toContain(image);
      await SCENES[image](page, reader, async () => {
        if (!process.env.SCREENSHOTS) return;
        await page.mouse.move(0, 0);
        // Long enough for the page's other reads, and for a notice to fade.
        await page.waitForTimeout(2000);
        await page.screenshot({ path: packagePath("docs", "images", image) });
      });
    }
    try {
      for (let guide = first; guide; guide = NEXT[guide])
        await reader.follow(join(GUIDES, guide), atScreenshot);
    } finally {
      await reader.close();
      rmSync(home, { recursive: true });
    }
  });
}
