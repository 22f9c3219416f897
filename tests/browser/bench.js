// Gives each test a page on a workbench of its own. With FIREFOX set, just the main jobs run, in that browser.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { chromium, firefox } from "playwright-core";
import { serveFolder } from "./folder.js";

export { BARGES, PUNT } from "./folder.js";

const { CHROMIUM, FIREFOX } = process.env;
// This channel drives an ordinary Firefox, through WebDriver BiDi.
// Playwright is pinned, because 1.66 sends a command that Firefox ESR lacks.
const browser = await (FIREFOX
  ? firefox.launch({ channel: "moz-firefox", executablePath: FIREFOX })
  : chromium.launch({
      executablePath: CHROMIUM,
      args: ["--disable-gpu", "--disable-quic"],
    }));
after(() => browser.close());

/** `barge` is the text of a vehicle to open, and `open` the name of any other. */
export function benchTest(
  name,
  { barge, files, open, width, main, ...options },
  body,
) {
  if (FIREFOX && !main) return;
  test(name, async (context) => {
    const windows = await browser.newContext({
      viewport: { width: width ?? 1280, height: 800 },
      ...options,
    });
    context.after(() => windows.close());
    const folder = await serveFolder(context, {
      ...(barge && { "barge.toml": barge }),
      ...files,
    });
    const faults = [];
    const newPage = async (file) => {
      const page = await windows.newPage();
      page.setDefaultTimeout(15_000);
      page.on("pageerror", (error) => faults.push(error.stack));
      page.on("request", (request) => {
        if (
          !request
            .url()
            .replace(/^blob:/, "")
            .startsWith(folder.address)
        )
          faults.push(`it fetched ${request.url()}`);
      });
      await page.goto(file ? `${folder.address}#file=${file}` : folder.address);
      await page.locator("main").waitFor();
      return tools(page);
    };
    const first = await newPage(open ?? (barge && "barge.toml"));
    await body({ ...folder, ...first, newPage }).catch((error) => {
      throw faults.length
        ? new Error(faults.join("\n"), { cause: error })
        : error;
    });
    assert.deepEqual(faults, []);
  });
}

function tools(page) {
  const button = (name, within = page) =>
    within.getByRole("button", { name, exact: true });
  const status = (word) => page.locator(`.file .is-${word}`).waitFor();
  const dialog = page.getByRole("dialog");
  return {
    page,
    button,
    status,
    dialog,
    source: page.locator("#source"),
    tab: (name) => page.getByRole("tab", { name }).click(),
    field: (id) => page.locator(`[id="field-${id}"]`),
    rule: (id) => page.locator(`[data-rule="${id}"]`),
    says: (text, within = page) => within.getByText(text).first().waitFor(),
    /** Waits until no change is on its way. */
    settled: () => page.locator('body[aria-busy="false"]').waitFor(),
    /** Waits until the sheet shows this for a figure. */
    shows: (figure, text) =>
      page
        .locator(`.leaf .figure[data-path="${figure}"]:text-is("${text}")`)
        .first()
        .waitFor(),
    async save() {
      await button("Save").click();
      await status("saved");
    },
    async saveAs(name) {
      await page.keyboard.press("Control+s");
      await page.getByLabel("File name").fill(name);
      await button("Save", dialog).click();
      await status("saved");
    },
    async more(entry) {
      await button("More").click();
      await button(entry).click();
    },
    home: () => button("Wainwright: all vehicles").click(),
    /** Reloads the page, and leaves even if it warns of unsaved work. */
    async reload() {
      const leave = (warning) => warning.accept();
      page.on("dialog", leave);
      await page.reload();
      await page.locator("main").waitFor();
      page.off("dialog", leave);
    },
  };
}
