// The packaged extension on the demo project. With SCREENSHOTS set, it leaves pictures in that folder.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import process from "node:process";
import { after, test } from "node:test";
import { openWorkbench } from "./workbench.mjs";

const scratch = mkdtempSync(join(tmpdir(), "postil-"));
const demo = join(scratch, "demo");
execFileSync("bin/postil", ["demo", demo], { stdio: "ignore" });
const { page, close } = await openWorkbench(scratch, demo, "drafts/abstract.md");
after(async () => {
  await close();
  rmSync(scratch, { recursive: true, maxRetries: 5 });
});

const see = (selector, text) => page.locator(`${selector}:visible`, { hasText: text }).first().waitFor();

async function photograph(name) {
  if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
}

async function putCursorIn(word) {
  await page.keyboard.press("Escape");
  await page.locator(".view-line:visible").first().click();
  await page.keyboard.press("Control+Home");
  await page.keyboard.press("Control+f");
  await page.keyboard.type(word);
  await page.locator(".currentFindMatch").first().waitFor({ state: "attached" });
  await page.keyboard.press("Escape");
  await page.keyboard.press("ArrowLeft");
}

test("lenses sum up the abstract and offer its hints", async () => {
  await see(".codelens-decoration", "objective");
  await see(".codelens-decoration a", /Migraine\sDisorders/);
  await photograph("margin");
});

async function hoverShows(word, texts) {
  await putCursorIn(word);
  await page.keyboard.press("Control+k");
  await page.keyboard.press("Control+i");
  for (const text of texts) await see(".monaco-hover", text);
}

test("hovers show the concept, and a diagnostic of each kind", async () => {
  await hoverShows("emains", [/postil\(?rule/, "RemainsUnknown"]);
  await hoverShows("raine", ["MESH:D008881", "postil(concept)", "postil(label)", "postil(hint)"]);
  await photograph("hover");
});

test("a code action replaces a concept", async () => {
  await putCursorIn("raine");
  await page.keyboard.press("Control+.");
  await see(".action-widget .monaco-list-row", "Replace with Migraine Disorders");
  await photograph("actions");
  await page.keyboard.press("Enter");
  await see(".view-line", /\*\*Migraine\sDisorders\*\*/);
});

test("a hint's lens opens its evidence", async () => {
  await page.locator(".codelens-decoration a", { hasText: /Migraine\sDisorders/ }).click();
  await see(".view-line", /no\sclaim\sof\snovelty/);
  await photograph("evidence");
});
