import { chromium } from "@playwright/test";
import config from "../../../playwright.config";
import type { GateProcess } from "../../support/gate";
import { timed } from "./measure";

const SCROLL_STOPS = 20;

export async function openBrowser({ url, admin }: GateProcess) {
  const browser = await chromium.launch(config.use?.launchOptions);
  const context = await browser.newContext({
    viewport: config.use?.viewport,
    extraHTTPHeaders: admin.headers,
  });

  /** From navigation until the first row shows; then the most rows in the page while scrolling to the end. */
  async function openRun(traceId: string): Promise<{ ms: number; rows: number }> {
    const page = await context.newPage();
    const ms = await timed(async () => {
      await page.goto(`${url}/runs/${traceId}`, { waitUntil: "commit" });
      await page.waitForFunction(() => document.querySelector("[role=treeitem]"));
    });
    let rows = 0;
    for (let stop = 1; stop <= SCROLL_STOPS; stop++) {
      await page.getByRole("tree").evaluate((tree, share) => {
        tree.scrollTop = tree.scrollHeight * share;
        return new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)));
      }, stop / SCROLL_STOPS);
      rows = Math.max(rows, await page.locator("[role=treeitem]").count());
    }
    await page.close();
    return { ms, rows };
  }
  return { openRun, close: () => browser.close() };
}
