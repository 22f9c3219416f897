// Follows docs/tutorial.md, typing its blocks. Each label and figure that is looked for must also be in its text.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { benchTest } from "./bench.js";

const TUTORIAL = fs
  .readFileSync(
    path.join(import.meta.dirname, "../../docs/tutorial.md"),
    "utf8",
  )
  .replaceAll("\r\n", "\n");
const RULES = "rulesets/boats/boats.rules";
const TRIAL = "rulesets/boats/vehicles/trial.toml";

/** A `##` line of help in the rules ends in a full stop, and a heading does not. */
function section(heading) {
  const found = TUTORIAL.split(/^#+ (?=[^\n]*[^.\n]$)/m).find((text) =>
    text.startsWith(`${heading}\n`),
  );
  assert.ok(found, `the tutorial has no section "${heading}"`);
  return found;
}

/** The fenced blocks under a heading. */
function blocks(heading) {
  const fenced = section(heading).matchAll(/^```.+\n([^]*?)\n```$/gm);
  return [...fenced].map(([, text]) => text);
}

/** The message that is set apart under a heading. */
function message(heading) {
  return section(heading).match(/^ *> (.+)$/m)[1];
}

function quoted(text) {
  assert.ok(
    TUTORIAL.replaceAll(/\s+/g, " ").includes(text),
    `the tutorial does not say "${text}"`,
  );
  return text;
}

/** Wraps the page's tools so that they accept only the tutorial's words. */
function reader({ page, button, tab, says, shows }) {
  return {
    click: (name, within) => button(quoted(name), within).click(),
    open: (name) => tab(quoted(name)),
    set: (label, value) =>
      page.getByLabel(quoted(label), { exact: true }).fill(quoted(value)),
    sees: (text, within) => says(quoted(text), within),
    figure: (name, text) => shows(name, quoted(text)),
    sheet: page.locator(".leaf"),
  };
}

benchTest(
  "the tutorial's car is changed, explained and house-ruled",
  {},
  async (bench) => {
    const { page, dialog, source, field, says, status, read } = bench;
    const { click, open, set, sees, figure, sheet } = reader(bench);

    const pack = page.locator(".pack", {
      hasText: quoted("KAGE Car, for Shadowrun II"),
    });
    await click("Extraction car", pack);
    await figure("total_cost", "127,350¥");
    assert.equal(await field("armor_points").inputValue(), "3");
    await set("Armor points", "4");
    await figure("total_cost", "142,350¥");
    await set("Engine size", "600");
    await sees("Not legal", sheet.locator(".stamp"));
    await says(message("Change a car"));
    await sees("Ways to make it legal");
    await page
      .locator(".fix", { hasText: quoted("Engine size: 600 ESU → 550 ESU") })
      .click();
    await figure("cruising_speed", "75.87 m/turn");
    await says(/^Legal$/i, sheet.locator(".stamp"));

    await page.locator('.figure[data-path="cruising_speed"]').click();
    for (const line of blocks("Ask why")[0].split("\n"))
      await says(line, dialog);
    await dialog.getByRole("button", { name: "total_mass" }).last().click();
    await says("chassis_mass", dialog);
    await click("cruising_speed", dialog);
    await says("75.87 m/turn", dialog);

    await click("House-rule this", dialog);
    await page.getByLabel("What is it called?").fill(quoted("Armor drag"));
    await click("Start", dialog);
    await page
      .getByRole("switch", { name: "Armor drag", checked: true })
      .waitFor();
    const [change] = blocks("Make a house rule");
    await page.keyboard.type(change.split(" = ")[1]);
    await figure("cruising_speed", "60.69 m/turn");
    assert.ok((await source.inputValue()).includes(`\n${change}\n`));
    await open("House rules");
    await click("What it changes");
    await says("Max speed", page.locator(".effect"));

    await click("Save");
    await click("Save", dialog);
    await status("saved");
    assert.match(await read("extraction-car.toml"), /armor-drag/);
    assert.ok((await read("kage-house-rules.rules")).includes(change));
  },
);

benchTest(
  "the tutorial's ruleset is typed a piece at a time",
  {},
  async (bench) => {
    const { page, button, dialog, source, says, save, home, read } = bench;
    const { click, open, set, sees, figure, sheet } = reader(bench);
    const choose = async (file) => {
      await page.getByLabel("File", { exact: true }).selectOption(file);
      await page.getByLabel(`Text of ${file}`).waitFor();
    };
    // Indenting is left to the editor, as the tutorial says.
    const type = (block) => page.keyboard.type(block.replaceAll(/^ +/gm, ""));
    const replace = async (block) => {
      await source.press("ControlOrMeta+a");
      await type(`${block}\n`);
    };
    const add = async (...some) => {
      for (const block of some) {
        await source.press("Control+End");
        await type(`\n${block}\n`);
        if (block.startsWith("table")) await page.keyboard.press("Shift+Tab");
      }
    };

    await click("Start a ruleset");
    await page.getByLabel("Name").fill(quoted("Boats"));
    await click("Start", dialog);
    await says("Trial vehicle", sheet);

    await choose(TRIAL);
    await replace(blocks("Empty the trial vehicle")[0]);
    await sees("Ferry", sheet);
    await save();

    await choose(RULES);
    await replace(blocks("Name the rules")[0]);
    await sees("River boats", sheet);
    await sheet.locator(".figure").first().waitFor({ state: "detached" });

    await add(...blocks("Copy the book's table"));
    await open("Tables");
    await says("20,000 lb", page.locator(".book"));
    await open("Editor");

    const [hull, ...numbers] = blocks("Let the designer choose");
    await add(hull);
    await figure("hull", "Skiff");
    await add(...numbers);
    await open("Design");
    await sees("Count the helmsman too.");
    await set("Rowers", "2");
    await set("Cargo", "100 kg");
    await figure("cargo", "220.5 lb");
    await open("Editor");

    await add(...blocks("Work out a figure"));
    await figure("speed", "5.5 mph");

    const [wrong, right] = blocks("Make a mistake");
    await add(wrong);
    await says(message("Make a mistake"), page.locator(".under"));
    await sees("rowers * 180", page.locator(".code-line.is-error u"));
    await page.locator(".leaf.is-stale").waitFor();
    await page.keyboard.press("ArrowLeft");
    await page.keyboard.type(right.slice(wrong.length));
    await figure("load", "580.5 lb");

    await add(...blocks("Say what is not allowed"));
    await open("Design");
    await set("Rowers", "3");
    await says(message("Say what is not allowed"));
    await set("Rowers", "2");
    await figure("load", "580.5 lb");
    await open("Editor");

    await add(...blocks("Lay out the sheet"));
    await sees("19.54 lb left", sheet);
    await sees("Cost", sheet);

    await add(...blocks("Check it against the book"));
    await open("Tests");
    await sees("Examples: 1 passed, 0 failed.");
    await open("Editor");

    await add(...blocks("Add a house rule"));
    const sails = page.getByRole("switch", { name: "Boats carry a sail" });
    await sails.waitFor();
    await figure("speed", "5.5 mph");
    await sails.click();
    await figure("speed", "6.5 mph");
    await save();

    // These are the files that the tutorial's commands are tested on.
    const lines = (text) => text.split("\n").filter((line) => line.trim());
    for (const file of [RULES, TRIAL]) {
      const fenced = new RegExp(`^\`{3}\\w+ ${file}.*\\n([^]*?)^\`{3}`, "gm");
      const shown = [...TUTORIAL.matchAll(fenced)].map(([, text]) => text);
      assert.deepEqual(lines(await read(file)), lines(shown.join("")));
    }

    await home();
    await button(
      "New boats vehicle",
      page.locator(".pack", { hasText: "River boats" }),
    ).click();
    await bench.shows("speed", "4 mph");
  },
);
