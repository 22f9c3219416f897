// Gives each test a page on a workbench of its own. With FIREFOX set, just the main jobs run, in that browser.
// With PAGE set, they run on the built page from `file://`, and not on a server.

import assert from "node:assert/strict";
import fs from "node:fs";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium, firefox } from "playwright-core";
import { BARGES, BUILT_PAGE, scratchFolder, serveFolder } from "./folder.js";
import { store, storedFiles } from "./stored.js";

export { BARGES, PUNT } from "./folder.js";

const { CHROMIUM, FIREFOX, PAGE } = process.env;
// This channel drives an ordinary Firefox, through WebDriver BiDi.
// Playwright is pinned, because 1.66 sends a command that Firefox ESR lacks.
const launch = () =>
  FIREFOX
    ? firefox.launch({
        channel: "moz-firefox",
        executablePath: FIREFOX,
        // Playwright would let files share their storage, which no user's Firefox does.
        firefoxUserPrefs: { "security.fileuri.strict_origin_policy": true },
      })
    : chromium.launch({
        executablePath: CHROMIUM,
        args: ["--disable-gpu", "--disable-quic"],
      });
// A file with no test for this browser must not start it, since nothing would then close it.
let launched;
after(async () => (await launched)?.close());

/**
 * Runs a test with a browser of its own, in which no page may throw or reach beyond its own address.
 * A test that `countsRequests` checks the latter itself. `visit` opens an address in a new tab.
 */
export function browserTest(
  name,
  { width, main, countsRequests, ...options },
  body,
) {
  if (FIREFOX && !main) return;
  test(name, { timeout: 600_000 }, async (context) => {
    const browser = await (launched ??= launch());
    const windows = await browser.newContext({
      viewport: { width: width ?? 1280, height: 800 },
      ...options,
    });
    context.after(() => windows.close());
    const faults = [];
    const visit = async (address, prepare) => {
      const page = await windows.newPage();
      const own = address.split("#")[0];
      page.setDefaultTimeout(15_000);
      page.on("pageerror", (error) => faults.push(error.stack));
      page.on("request", (request) => {
        const url = request.url();
        if (
          !countsRequests &&
          !url.startsWith(own) &&
          !/^(blob|data):/.test(url)
        )
          faults.push(`it fetched ${url}`);
      });
      if (prepare) await page.addInitScript(prepare);
      await page.goto(address);
      await page.locator("main").waitFor();
      return tools(page);
    };
    await body({ context, visit }).catch((error) => {
      throw faults.length
        ? new Error(faults.join("\n"), { cause: error })
        : error;
    });
    assert.deepEqual(faults, []);
  });
}

/** Gives the address of a copy of the built page, which no browser has seen before. */
export function freshPage(context) {
  const own = scratchFolder(context, {
    "wainwright.html": fs.readFileSync(BUILT_PAGE),
  });
  return pathToFileURL(own.at("wainwright.html")).href;
}

/** Gives a test the built page, with these files stored in it, and the tools of a folder on the disk. */
async function pageFolder(context, visit, files) {
  const address = freshPage(context);
  // This tab stands for another program that reads and changes the files.
  const { page } = await visit(address);
  await store(page, { "barges.rules": BARGES, ...files });
  const onDisk =
    (job) =>
    async (...args) => {
      const stored = Object.entries(await storedFiles(page));
      const bytes = stored.map(([path, base64]) => [
        path,
        Buffer.from(base64, "base64"),
      ]);
      return scratchFolder(context, Object.fromEntries(bytes))[job](...args);
    };
  return {
    address,
    ...Object.fromEntries(
      ["has", "read", "run", "build"].map((job) => [job, onDisk(job)]),
    ),
    write: (file, text) => store(page, { [file]: text }),
  };
}

/** `barge` is the text of a vehicle to open, and `open` the name of any other. */
export function benchTest(
  name,
  { barge, files, open, needsServer, ...options },
  body,
) {
  if (PAGE && needsServer) return;
  browserTest(name, options, async ({ context, visit }) => {
    const all = { ...(barge && { "barge.toml": barge }), ...files };
    const folder = await (PAGE
      ? pageFolder(context, visit, all)
      : serveFolder(context, all));
    const newPage = (file) =>
      visit(file ? `${folder.address}#file=${file}` : folder.address);
    const first = await newPage(open ?? (barge && "barge.toml"));
    await first.settled();
    await body({ ...folder, ...first, newPage });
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
    /** Gives the name and the bytes of the file that `act` downloads. */
    async downloaded(act) {
      // Firefox's driver doesn't report downloads, so the link that starts one is caught.
      await page.evaluate(() => {
        const { click } = HTMLAnchorElement.prototype;
        const { createObjectURL } = URL;
        let blob;
        URL.createObjectURL = (given) => createObjectURL((blob = given));
        window.caught = new Promise((resolve) => {
          HTMLAnchorElement.prototype.click = function () {
            HTMLAnchorElement.prototype.click = click;
            const reader = new FileReader();
            reader.onload = () => resolve([this.download, reader.result]);
            reader.readAsDataURL(blob);
          };
        });
      });
      await act();
      const [name, data] = await page.evaluate(() => window.caught);
      return { name, bytes: Buffer.from(data.split("base64,")[1], "base64") };
    },
    /** Drops files, which are texts or bytes by name, on the page. */
    drop(files) {
      const encoded = Object.entries(files).map(([name, bytes]) => [
        name,
        Buffer.from(bytes).toString("base64"),
      ]);
      return page.evaluate((files) => {
        const dataTransfer = new DataTransfer();
        for (const [name, base64] of files) {
          const bytes = Uint8Array.from(atob(base64), (it) => it.charCodeAt(0));
          dataTransfer.items.add(new File([bytes], name));
        }
        const event = new Event("drop", { bubbles: true, cancelable: true });
        document
          .querySelector("main")
          .dispatchEvent(Object.assign(event, { dataTransfer }));
      }, encoded);
    },
    /** Whether closing the page would bring a warning. */
    warns: () =>
      page.evaluate(
        () => !dispatchEvent(new Event("beforeunload", { cancelable: true })),
      ),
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
