// Gives each test a scratch folder, a workbench on it, and a page.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { after, test } from "node:test";
import { chromium } from "playwright-core";

const here = import.meta.dirname;
const program = path.resolve(
  here,
  "../..",
  process.env.CARGO_TARGET_DIR ?? "target",
  "debug/wainwright",
);
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM,
  args: ["--disable-gpu", "--disable-quic"],
});
after(() => browser.close());

export const PUNT = 'ruleset = "./barges.rules"\nhull = "Punt"\n';

export function benchTest(name, options, body) {
  test(name, async (context) => {
    const folder = fs.mkdtempSync(path.join(os.tmpdir(), "workbench-"));
    const write = (file, text) =>
      fs.writeFileSync(path.join(folder, file), text);
    const read = (file) => fs.readFileSync(path.join(folder, file), "utf8");
    write("barges.rules", fs.readFileSync(path.join(here, "barges.rules")));
    if (options.barge) write("barge.toml", options.barge);

    const server = spawn(
      program,
      ["serve", folder, "--port", "0", "--no-open"],
      { stdio: ["ignore", "pipe", "ignore"] },
    );
    const page = await browser.newPage({
      viewport: { width: options.width ?? 1280, height: 800 },
    });
    context.after(async () => {
      await page.close();
      server.kill();
      fs.rmSync(folder, { recursive: true });
    });
    const address = String(await once(server.stdout, "data")).trim();
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.stack));
    page.on(
      "request",
      (request) =>
        request.url().startsWith(address) ||
        faults.push(`it fetched ${request.url()}`),
    );
    await page.goto(options.barge ? `${address}#file=barge.toml` : address);

    await body({
      page,
      write,
      read,
      button: (name, within = page) =>
        within.getByRole("button", { name, exact: true }),
      tab: (name) => page.getByRole("tab", { name }).click(),
      field: (id) => page.locator(`[id="field-${id}"]`),
      /** Waits until the sheet shows this for a figure. */
      shows: (figure, text) =>
        page
          .locator(`.leaf .figure[data-path="${figure}"]:text-is("${text}")`)
          .first()
          .waitFor(),
      build: (file) =>
        JSON.parse(
          execFileSync(program, ["build", file, "--format", "json"], {
            cwd: folder,
          }),
        ),
    });
    assert.deepEqual(faults, []);
  });
}
