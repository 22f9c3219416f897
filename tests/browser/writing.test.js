// Writing rules with no terminal, as whole jobs.

import assert from "node:assert/strict";
import path from "node:path";
import { BARGES, PUNT, benchTest } from "./bench.js";

const FAST =
  "extends barges\n\nhouse rule fast {\n  change speed = previous * 3\n}\n";

/** Selects some of the editor's text, as a drag would. */
function select(source, text) {
  return source.evaluate((box, text) => {
    const at = box.value.indexOf(text);
    box.focus();
    box.setSelectionRange(at, at + text.length);
  }, text);
}

benchTest(
  "a ruleset is started, given a pasted table, and tested",
  { main: true },
  async ({
    page,
    button,
    dialog,
    source,
    shows,
    tab,
    says,
    save,
    run,
    field,
  }) => {
    await button("Start a ruleset").click();
    await page.getByLabel("Name").fill("Sky carts");
    await button("Start", dialog).click();
    await shows("cost", "185 gp");

    await select(source, "input frame");
    await button("Import a table").click();
    await dialog
      .locator("textarea")
      .fill("Name\tCost (gp)\nOak\t1,200\nPine\t40\n");
    await page.getByLabel("Table's name").fill("Woods");
    await says("table Woods", dialog);
    await button("Insert").click();
    await select(source, "frame.cost");
    await page.keyboard.type("frame.cost + Woo");
    await page.getByRole("option", { name: "Woods", selected: true }).waitFor();
    await page.keyboard.press("Enter");
    await page.keyboard.type('["Oa');
    await page.getByRole("option", { name: "Oak", selected: true }).waitFor();
    await page.keyboard.press("Tab");
    await page.keyboard.type('"].cost');
    await shows("cost", "1,385 gp");

    await tab("Tables");
    await page
      .locator(".book tr", { hasText: "Pine" })
      .getByText("40")
      .waitFor();
    await tab("Tests");
    await says("Examples: 0 passed, 1 failed.");
    await button("Accept 1385 gp, in place of 185 gp").click();
    await says("Examples: 1 passed, 0 failed.");
    await button("Save their sheets").click();
    await says("Saved sheets: 1 passed, 0 failed.");

    await tab("Design");
    await field("horses").fill("3");
    await tab("Tests");
    await button("Turn this vehicle into an example").click();
    await says("expect cost = 1460 gp", page.locator(".painted"));
    await save();
    await tab("Tests");
    await button("Accept the new sheet").click();
    await says("Saved sheets: 1 passed, 0 failed.");
    assert.match(
      await run("test", "sky-carts"),
      /Examples: 2 passed, 0 failed.\nSaved sheets: 1 passed/,
    );
  },
);

benchTest(
  "a pack is copied, and a spreadsheet or a web page's table is dropped into it",
  {},
  async ({ page, button, dialog, source, says, save, run }) => {
    await button(
      "Copy it to edit",
      page.locator(".pack", { hasText: "side-world" }),
    ).click();
    await button("Copy", dialog).click();
    await page.locator(".leaf .stamp").waitFor();
    await source.evaluate((box) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", "Name Size\nTent 2");
      clipboardData.setData(
        "text/html",
        "<table><caption>Kit</caption><tr><th>Name<th>Size<tr><td>Tent<td>2</table>",
      );
      box.dispatchEvent(
        new ClipboardEvent("paste", { clipboardData, cancelable: true }),
      );
    });
    await says("table Kit", dialog);
    await button("Insert").click();
    await button("Import a table").click();
    await page
      .getByLabel("Choose a file")
      .setInputFiles(path.join(import.meta.dirname, "../tables/carts.ods"));
    await dialog.locator(".preview").waitFor();
    const table = (await dialog.locator(".preview").innerText()).match(
      /table (\w+)/,
    )[1];
    await button("Insert").click();
    await save();
    assert.match(
      await run("export", "side-world", "Kit", "--format", "csv"),
      /Tent,2/,
    );
    assert.ok(
      (await run("export", "side-world", table, "--format", "csv")).length > 0,
    );
  },
);

benchTest(
  "a cell is house-ruled from its explanation, broken, renamed and saved",
  { barge: `# Mine\n${PUNT}`, main: true },
  async ({ page, button, dialog, source, shows, says, save, read, build }) => {
    await page.locator('.figure[data-path="cost"]').click();
    await button(
      "House-rule this",
      dialog.locator("li", { hasText: 'Hulls["Punt"].cost' }),
    ).click();
    await page.getByLabel("What is it called?").fill("Dear punts");
    await button("Start", dialog).click();
    await page
      .getByRole("switch", { name: "Dear punts", checked: true })
      .waitFor();
    await page.keyboard.type("previous * mulse ");
    await says("This is the last good sheet");
    await says("Did you mean mules?", page.locator(".under"));
    await page.locator('.code-line.is-error u:text-is("mulse")').waitFor();
    await select(source, "mulse ");
    await page.keyboard.type("3");
    await shows("cost", "35 gp");

    await select(source, "dear-punts");
    await page.keyboard.press("Backspace");
    await page.keyboard.type("oak", { delay: 60 });
    await page.getByRole("switch", { name: "oak", checked: true }).waitFor();
    await save();
    assert.equal(
      await read("barge.toml"),
      `# Mine\n${PUNT}house_rules = ["./barges-house-rules.rules:oak"]\n`,
    );
    assert.equal((await build("barge.toml")).values.cost, 35);
  },
);

benchTest(
  "the editor indents, explains, tidies, and keeps each file's history and place",
  {
    open: "barges.rules",
    files: { "ours.rules": FAST, "barge.toml": PUNT },
    main: true,
  },
  async ({ page, button, tab, source, says, status }) => {
    const text = (wanted) =>
      page.waitForFunction(
        (wanted) => document.getElementById("source")?.value === wanted,
        wanted,
      );
    await select(source, "fortune");
    await page.locator(".code-box").evaluate((box) => box.scrollTo(0, 500));
    const name = await page
      .locator(".words", { hasText: "speed: mph = mules" })
      .boundingBox();
    await page.mouse.move(name.x + 10, name.y + 6, { steps: 2 });
    await says("tired-mules", page.getByRole("tooltip"));

    await page.getByLabel("File", { exact: true }).selectOption("ours.rules");
    await text(FAST);
    await source.press("Control+End");
    await page.keyboard.type("house rule b {\nx=1\n}\n");
    await page.keyboard.press("Tab");
    await text(`${FAST}house rule b {\n  x=1\n}\n  `);
    await button("Tidy").click();
    await says("x = 1", page.locator(".painted"));
    const tidied = await source.inputValue();
    await source.fill("overwritten");
    await tab("Design");
    await tab("Editor");
    await source.press("Control+z");
    await text(tidied);
    await button("Revert").click();
    await text(FAST);
    await status("saved");
    await button("Undo").click();
    await text(tidied);

    await page.getByLabel("File", { exact: true }).selectOption("barges.rules");
    await text(BARGES);
    const place = await source.evaluate((box) => [
      box.value.slice(box.selectionStart, box.selectionEnd),
      box.closest(".code-box").scrollTop,
    ]);
    assert.deepEqual(place, ["fortune", 500]);
    await source.press("Escape");
    await page.keyboard.press("Tab");
    await text(BARGES);
  },
);

benchTest(
  "a campaign is chosen once, new vehicles join it, and a rule's harm shows before it is saved",
  {
    files: {
      "old.toml": `title = "Old"\n${PUNT}holds = [{ name = "A", crates = [{ ware = "Flour", count = 9 }] }]\n`,
    },
    main: true,
  },
  async ({
    page,
    button,
    dialog,
    rule,
    tab,
    field,
    source,
    shows,
    says,
    home,
    saveAs,
    save,
    status,
    read,
  }) => {
    await button(
      "Start a campaign",
      page.locator(".pack", { hasText: "Canal barges" }),
    ).click();
    await rule("hard-times").getByRole("switch").click();
    await button("Make these a campaign").click();
    await button("Make it").click();
    await says("The rules that are on stand for every vehicle");
    await status("new");
    assert.equal(
      await read("campaign.rules"),
      "extends barges\n\nwith hard-times\n",
    );

    await home();
    await button("New barges vehicle").click();
    await field("hull").selectOption("Punt");
    await shows("cost", "30 gp");
    await saveAs("new");
    await home();
    await button("Old").click();
    await tab("House rules");
    await page
      .getByLabel("Campaign", { exact: true })
      .selectOption("campaign.rules");
    await shows("cost", "30 gp");
    await save();

    await home();
    await button("campaign.rules").click();
    await source.fill(
      'extends barges\nwith hard-times, leaky\nhouse rule leaky { change Hulls["Punt"].capacity = 400 lb }\n',
    );
    await says(
      "It changes 2 of the folder's 2 vehicles, and 1 would no longer be legal.",
    );
    await button("Save").click();
    await says("A Punt carries 400 lb, not 450 lb.", dialog);
    assert.doesNotMatch(await read("campaign.rules"), /leaky/);
    await button("Save", dialog).click();
    await status("saved");
    await home();
    await says("2 vehicles: 1 legal, 1 not legal.");
    await says("not legal", page.locator(".fleet tr", { hasText: "Old" }));
  },
);

benchTest(
  "a set of rules leaves no trace, and one that is off takes its input along",
  {
    open: "<built in>/gurps/vehicles/aircraft.toml",
    files: { "barge.toml": `${PUNT}house_rules = ["steam"]\nboilers = 2\n` },
  },
  async ({ page, button, rule, tab, source, settled, newPage }) => {
    await tab("Editor");
    const before = await source.inputValue();
    await tab("House rules");
    const set = rule("recommended");
    const changes = async () => {
      await settled();
      await set.locator('.answer[aria-busy="false"] td').first().waitFor();
      return set.locator(".effect").innerText();
    };
    await button("What it would change", set).click();
    const foreseen = await changes();
    await set.getByRole("switch").click();
    await button("What it changes", set).waitFor();
    assert.equal(await changes(), foreseen);
    await set.getByRole("switch").click();
    await page.getByText(/^0 of \d+ on/).waitFor();
    await tab("Editor");
    assert.equal(await source.inputValue(), before);

    const barge = await newPage("barge.toml&tab=house");
    await barge.rule("steam").getByRole("switch").click();
    await barge.shows("speed", "2 mph");
    await barge.says("These went with the house rule: Boilers.");
    await barge.rule("steam").getByRole("switch").click();
    await barge.shows("speed", "10 mph");
    await barge.status("saved");
  },
);

benchTest(
  "a broken file is listed and mended, and a rule that is gone is taken out",
  {
    files: {
      "ours.rules": FAST.replace("extends", "extnds"),
      "lost.toml": `${PUNT}house_rules = ["./gone.rules:old"]\n`,
    },
  },
  async ({
    page,
    button,
    source,
    says,
    save,
    home,
    tab,
    field,
    shows,
    rule,
  }) => {
    await says("Line 1", page.locator("li", { hasText: "ours.rules" }));
    await button("ours.rules").click();
    await says("does not start a declaration", page.locator(".under"));
    await source.fill(FAST);
    await button("Save").click();
    await page.locator(".file .is-new").waitFor();

    await home();
    await button("lost").click();
    assert.equal(await field("hull").inputValue(), "Punt");
    await tab("House rules");
    await button("Take it out").click();
    await rule("fast").getByRole("switch").click();
    await shows("speed", "6 mph");
    await save();
  },
);
