// Work is never lost, and never said to be saved when it is not.

import assert from "node:assert/strict";
import { BARGES, PUNT, benchTest } from "./bench.js";

benchTest(
  "another editor's changes show at once, and are never overwritten",
  { barge: PUNT, main: true },
  async ({ page, button, dialog, field, shows, says, status, read, write }) => {
    const conflict = page.getByText("has been changed elsewhere, and here too");
    await shows("speed", "2 mph");
    await write("barges.rules", BARGES.replace("mules * 2 mph", "mules *"));
    await page.locator(".leaf.is-stale").waitFor();
    await write(
      "barges.rules",
      BARGES.replace("mules * 2 mph", "mules * 3 mph"),
    );
    await shows("speed", "3 mph");
    await write("barge.toml", PUNT.replace("ruleset", "rulset"));
    await says("Did you mean ruleset?");
    await says("This is the last good sheet");
    await write("barge.toml", `${PUNT}mules = 2\n`);
    await shows("speed", "6 mph");
    assert.equal(await page.locator(".said, .is-stale").count(), 0);

    await field("discount").fill("50");
    await shows("cost", "10 gp");
    await write("barge.toml", `${PUNT}# theirs\n`);
    await conflict.waitFor();
    await button("Undo").click();
    await conflict.waitFor({ state: "detached" });
    await shows("speed", "3 mph");

    await field("discount").fill("20");
    await shows("cost", "12 gp");
    await write("barge.toml", `${PUNT}# theirs again\n`);
    await button("Save").click();
    await button("Save mine as a copy").click();
    await button("Save", dialog).click();
    await status("saved");
    assert.deepEqual(
      [await read("barge.toml"), await read("barge-copy.toml")],
      [`${PUNT}# theirs again\n`, `${PUNT}discount = "20%"\n# theirs\n`],
    );
  },
);

benchTest(
  "a page that is left alone asks only whether the files have changed",
  {
    open: "ours.rules",
    files: { "ours.rules": "extends kage\nwith heavy-crew\n" },
    needsServer: true,
  },
  async ({ page, source }) => {
    await source.press("Enter");
    await page.waitForResponse("**/impact");
    const routes = new Set();
    page.on("request", (request) =>
      routes.add(request.url().split("/").at(-1)),
    );
    for (let count = 0; count < 4; count++)
      await page.waitForResponse("**/revisions");
    assert.deepEqual([...routes], ["revisions"]);
  },
);

benchTest(
  "files that are deleted while open are written again",
  {
    open: "fleet/a.toml&tab=editor&rules=barges.rules",
    files: { "fleet/a.toml": PUNT.replace("./", "../") },
    needsServer: true,
  },
  async ({ page, says, status, save, remove, read }) => {
    await status("saved");
    remove("fleet");
    remove("barges.rules");
    await says("fleet/a.toml has been moved or deleted");
    await says("barges.rules has been moved or deleted");
    await status("unsaved");
    await save();
    assert.deepEqual(
      [read("fleet/a.toml"), read("barges.rules")],
      [PUNT.replace("./", "../"), BARGES],
    );
    assert.equal(await page.locator(".said").count(), 0);
  },
);

benchTest(
  "edits made while the server is stopped are unsaved, and outlast a reload",
  {
    barge: `${PUNT}holds = [{ name = "A" }, { name = "B" }]\n`,
    main: true,
    needsServer: true,
  },
  async ({
    page,
    button,
    field,
    tab,
    says,
    status,
    shows,
    stop,
    start,
    reload,
    warns,
    save,
    read,
  }) => {
    await page.locator(".fold", { hasText: "B" }).click();
    await stop();
    await field("mules").fill("2");
    await button("Remove A").click();
    await field("holds[2].name").fill("Bow");
    await says("The workbench has stopped");
    await status("unsaved");
    await tab("Editor");
    await tab("Design");
    assert.equal(await field("mules").inputValue(), "2");
    assert.ok(await warns());

    // The page must not hear of the server again before it is reloaded.
    await page.evaluate(
      () => void (window.fetch = () => Promise.reject(new Error())),
    );
    await start();
    await reload();
    await shows("speed", "4 mph");
    await save();
    assert.equal(
      read("barge.toml"),
      `${PUNT}holds = [{ name = "Bow" }]\nmules = 2\n`,
    );
    assert.equal(await page.evaluate(() => localStorage.length), 0);
  },
);

benchTest(
  "a closed window's work is found again, and an open one's is left alone",
  { barge: PUNT },
  async ({ page, field, shows, newPage }) => {
    await field("mules").fill("2");
    await shows("speed", "4 mph");
    const second = await newPage("barge.toml");
    await second.shows("speed", "2 mph");
    await page.close();
    await second.page.close();
    const third = await newPage();
    await third.button("barge.toml").click();
    await third.shows("speed", "4 mph");
    await third.home();
    await third.button("Discard barge.toml").click();
    await third.button("Discard").click();
    await third.page.getByText("Not saved yet").waitFor({ state: "detached" });
  },
);

benchTest(
  "a page never saves into another folder that is served at its address",
  { barge: PUNT, files: { "other/a.toml": PUNT }, needsServer: true },
  async ({ button, field, says, shows, status, stop, start, has, save }) => {
    await stop();
    await start("other");
    await field("mules").fill("2");
    await says("running in another folder");
    await button("Save").click();
    await status("unsaved");
    await stop();
    await start();
    await shows("speed", "4 mph");
    await save();
    assert.ok(!has("other/barge.toml"));
  },
);

benchTest(
  "Back, Forward and a typed address show the file that they name",
  { files: { "a.toml": PUNT, "b.toml": `${PUNT}mules = 2\n` }, main: true },
  async ({ page, button, field, shows, says, status, address, reload }) => {
    await button("a").click();
    await field("discount").fill("20");
    await shows("cost", "12 gp");
    await page.evaluate(() => history.back());
    await says("Not saved yet");
    await page.evaluate(() => history.forward());
    await shows("cost", "12 gp");
    await page.evaluate(() => void (location.hash = "file=b.toml"));
    await shows("speed", "4 mph");
    await status("saved");
    await says("You also have unsaved changes to a.toml.");
    await page.evaluate(() => void (location.hash = "file=c.toml"));
    await says("c.toml can't be read");
    assert.equal(await page.evaluate(() => location.href), address);

    await button("Runabout").first().click();
    await status("new");
    await reload();
    await page.locator(".leaf h1", { hasText: "Runabout" }).waitFor();
  },
);
