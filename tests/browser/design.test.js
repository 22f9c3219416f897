// Designing a vehicle, as whole jobs.

import assert from "node:assert/strict";
import fs from "node:fs";
import { PUNT, benchTest } from "./bench.js";

benchTest(
  "a KAGE car is designed from nothing and saved",
  { main: true },
  async ({ page, button, field, shows, status, build }) => {
    await button("New kage vehicle").click();
    await button("Chassis", page.locator(".wanting")).click();
    assert.equal(
      await page.evaluate(() => document.activeElement.id),
      "field-chassis",
    );
    await page.getByLabel("Title").fill("Getaway car");
    await field("chassis").selectOption("Large");
    await field("engine_type").selectOption("Improved Electric");
    await field("suspension_type").selectOption("Improved");
    const figures = {
      engine_space: "900",
      passenger_space: "800",
      engine_size: "400",
      engine_cost: "30,000¥",
      battery: "1000",
      suspension_level: "2",
      armor_points: "3",
    };
    for (const [id, text] of Object.entries(figures))
      await field(id).pressSequentially(text);
    await page.locator('[data-field="engine_space"] .is-violation').waitFor();
    await field("engine_space").fill("600");

    await button("Add accessory").click();
    await field("accessories[1].name").selectOption("Single Bench");
    await field("accessories[1].count").press("ArrowUp");
    await field("accessories[1].armor").fill("2");
    await button("Add occupant").click();
    await field("occupants[1].race").selectOption("Human/Elf");
    // The source's worked example, less its other accessories: 2,002 + 400 + 50 + 32.
    await shows("total_mass", "2,484 kg");
    await page.locator(".leaf .stamp.legal").waitFor();

    await page.keyboard.press("Control+s");
    await page.getByLabel("File name").press("Enter");
    await status("saved");
    const car = await build("getaway-car.toml");
    assert.deepEqual(
      [car.title, car.legal, car.values.total_mass, car.values.engine_cost],
      ["Getaway car", true, 2484, 30000],
    );
    await page.reload();
    await shows("total_mass", "2,484 kg");
  },
);

benchTest(
  "a GURPS house rule is found, switched, and shown to exclude its rival",
  { open: "<built in>/gurps/vehicles/reference-car.toml" },
  async ({ page, button, tab, shows }) => {
    await shows("exact_ground_speed", "128.7 mph");
    await tab("House rules");
    assert.ok((await page.locator("[data-rule]").count()) >= 67);
    await page.getByLabel("Find a house rule").fill("streamlining above 50");
    const [rule, rival] = [
      "streamlining-excess",
      "streamlining-as-drag-excess",
    ].map((name) => page.locator(`[data-rule="${name}"]`));
    assert.ok((await page.locator("[data-rule]").count()) < 10);

    await rule.getByRole("switch").click();
    // Fair streamlining's 5% now applies only above 50 mph, which costs 2.5 mph.
    await shows("exact_ground_speed", "126.2 mph");
    await rule
      .locator(".effect tr", { hasText: "Unrounded speed" })
      .getByText("-2.5 mph")
      .waitFor();
    assert.match(
      await rival.innerText(),
      /excludes streamlining-excess: both change streamlined_speed/,
    );
    assert.ok(await rival.getByRole("switch").isDisabled());

    await button("Use this one instead", rival).click();
    await rival.getByRole("switch", { checked: true }).click();
    await shows("exact_ground_speed", "128.7 mph");
  },
);

benchTest(
  "nested parts are filled in, and a figure is followed to its row by keyboard",
  { barge: PUNT },
  async ({ page, button, field, shows }) => {
    await page.locator(".fold", { hasText: "Main" }).click();
    await button("Add crate").click();
    await field("holds[1].crates[1].kind").selectOption("Stone");
    await field("holds[1].crates[1].ware").selectOption("Slate");
    await field("holds[1].crates[1].count").fill("3");
    await field("moored_by").selectOption("Main");
    await shows("load", "600 lb");
    await button("Waive").first().click();
    await page.locator(".leaf .stamp.legal").waitFor();

    await page.locator('.figure[data-path="load"]').press("Enter");
    const why = page.getByRole("dialog");
    for (const name of ["holds[1].weight", "holds[1].crates[1].weight"])
      await why.locator("button.part", { hasText: name }).press("Enter");
    await why
      .locator("li", { hasText: 'Wares["Stone", "Slate"].weight' })
      .getByRole("link")
      .press("Enter");
    assert.match(
      await page.locator(".code-line.is-sought").innerText(),
      /Slate +\| 200/,
    );
  },
);

benchTest(
  "an emptied box keeps its line, and the arrow keys step a quantity",
  { open: "<built in>/kage/vehicles/runabout.toml" },
  async ({ page, field, tab, source, settled }) => {
    await tab("Editor");
    const before = await source.inputValue();
    await tab("Design");
    for (const id of ["engine_cost", "engine_size"]) {
      await field(id).fill("");
      await settled();
      await field(id).pressSequentially("120", { delay: 30 });
    }
    await field("fuel_tank").fill("40 L");
    await field("fuel_tank").press("ArrowUp");
    assert.equal(await field("fuel_tank").inputValue(), "41 L");
    assert.equal(
      await page.locator('[data-field="fuel_tank"] .unit').innerText(),
      "",
    );
    await settled();
    await tab("Editor");
    const expected = before
      .replace(/^(engine_(cost|size) = )("[^"]*"|\S+)/gm, "$1120")
      .replace(/^(fuel_tank = )("[^"]*"|\S+)/m, '$1"41 L"');
    assert.equal(await source.inputValue(), expected);
  },
);

const hold = (name) => `\n# About ${name}\n[[holds]]\nname = "${name}"\n`;

benchTest(
  "items are moved, duplicated and removed once, with their comments",
  { barge: PUNT + ["Fore", "Mid", "Aft"].map(hold).join(""), main: true },
  async ({ page, button, field, save, read, write, settled }) => {
    await button("Move Aft up").click();
    await settled();
    await button("Duplicate Mid").click();
    await button("Remove Mid 2").waitFor();
    await button("Remove Fore").dblclick({ delay: 100 });
    await save();
    const copy = hold("Mid").replace('"Mid"', '"Mid 2"');
    assert.equal(
      await read("barge.toml"),
      PUNT + hold("Aft") + hold("Mid") + copy,
    );

    // The box that is being typed in stays with its item when another program removes the one above.
    await page.locator(".fold", { hasText: "Mid 2" }).click();
    await field("holds[3].name").press("End");
    await write("barge.toml", PUNT + hold("Mid") + copy);
    await button("Remove Aft").waitFor({ state: "detached" });
    await page.keyboard.type("b");
    await save();
    assert.equal(
      await read("barge.toml"),
      PUNT + hold("Mid") + copy.replace("Mid 2", "Mid 2b"),
    );
  },
);

benchTest(
  "a broken rule is fixed with one click, and that is undone",
  {
    barge: `${PUNT}holds = [{ name = "A", crates = [{ ware = "Flour", count = 12 }] }] # full\n`,
    main: true,
  },
  async ({ page, button, shows, save, read }) => {
    await button("Ways to fix it").first().click();
    await page.locator(".form .fix", { hasText: "Count: 12 → 10" }).click();
    await shows("load", "500 lb");
    await button("Undo").click();
    await shows("load", "600 lb");
    await page
      .locator(".outcome .fix", { hasText: "Hull: Punt → Narrow" })
      .click();
    await page.locator(".leaf .stamp.legal").waitFor();
    await save();
    assert.match(
      await read("barge.toml"),
      /hull = "Narrow"\n.*count = 12 }] }] # full\n$/,
    );
  },
);

benchTest(
  "a variant is made, carried by another design, and its sheet downloaded",
  {
    barge: `title = "Old punt"\n${PUNT}`,
    files: {
      "tow/tows.rules":
        'ruleset tows\ninput barge: design of "../barges.rules"\nspeed = barge.speed\n',
      "tow/tug.toml": 'title = "Tug"\nruleset = "./tows.rules"\n',
    },
  },
  async ({
    page,
    button,
    more,
    field,
    shows,
    saveAs,
    save,
    read,
    home,
    dialog,
    run,
  }) => {
    await more("Make a variant");
    await page.locator(".leaf h1", { hasText: "Old punt variant" }).waitFor();
    await field("mules").fill("2");
    await saveAs("fast");
    assert.equal(
      await read("fast.toml"),
      'title = "Old punt variant"\nbased_on = "./barge.toml"\nmules = 2\n',
    );

    await home();
    await button("Tug").click();
    await field("barge").selectOption("../fast.toml");
    await shows("speed", "4 mph");
    await save();
    await more("Download the sheet…");
    const arrives = page.waitForEvent("download");
    await dialog.getByRole("button", { name: "One line" }).click();
    const download = await arrives;
    assert.deepEqual(
      [
        download.suggestedFilename(),
        fs.readFileSync(await download.path(), "utf8"),
      ],
      [
        "tug-summary.txt",
        await run("build", "tow/tug.toml", "--format", "summary"),
      ],
    );
  },
);

benchTest(
  "a roll is kept with what it depends on, and values and odds are plotted",
  {
    barge: 'ruleset = "exp"\nseed = 701066\n',
    files: { "dice.toml": `${PUNT}painted = true\nseed = 1\n` },
  },
  async ({ page, button, tab, settled, newPage, says }) => {
    await tab("Roll");
    const row = page.locator("#panel tr", {
      has: page.getByLabel("Vehicle type", { exact: true }),
    });
    const type = await row.locator(".thrown").innerText();
    await row.getByRole("checkbox").click();
    for (let count = 0; count < 5; count++) {
      await button("Roll the rest").click();
      await settled();
      assert.equal(await row.locator(".thrown").innerText(), type);
      assert.equal(await page.locator(".leaf .stamp.legal").count(), 1);
    }
    await button("Keep none").click();
    await tab("Plot");
    await page
      .getByLabel("Odds of", { exact: true })
      .selectOption("passengers");
    await says(/^\d+–\d+$/, page.locator(".bars"));

    const barge = await newPage("dice.toml&tab=plot");
    await barge.page.getByLabel("With and without").selectOption("tired-mules");
    await barge.page
      .getByLabel("Plot", { exact: true })
      .and(barge.page.locator("select"))
      .selectOption({ label: "Speed" });
    await barge.page
      .getByLabel("Odds of", { exact: true })
      .selectOption({ label: "A formula…" });
    await barge.page
      .getByLabel("Odds of: formula")
      .fill("luck * speed > 4 mph");
    await barge.page.locator(".bars").waitFor();
    assert.deepEqual(
      await barge.page.locator(".chart title").allTextContents(),
      ["1: 2 mph", "2: 4 mph", "1: 1 mph", "2: 2 mph"],
    );
    const yes = barge.page.locator('.bars dt:text-is("yes") + dd .chart-bar');
    assert.deepEqual(await yes.allTextContents(), ["66.7%", "33.3%"]);
  },
);

benchTest(
  "a search adds parts in the sheet's words, and old results can't be opened",
  { barge: PUNT, main: true },
  async ({ page, button, field, tab, shows, says }) => {
    const menu = page.getByLabel("Also vary");
    await tab("Search");
    await menu.press("ArrowDown");
    await menu.press("ArrowDown");
    assert.equal(await page.locator(".axis").count(), 0);
    for (const label of ["Hull", "Mules"]) {
      await menu.selectOption({ label });
      await button("Add").click();
    }
    await page
      .getByRole("group", { name: "Mules" })
      .getByLabel("To", { exact: true })
      .fill("6");
    await page
      .getByLabel("Goal", { exact: true })
      .selectOption({ label: "Speed" });
    await button("Add a limit").click();
    await page
      .getByLabel("Figure", { exact: true })
      .selectOption({ label: "Cost" });
    await page.getByLabel("Amount").fill("80");
    await page.getByLabel("Amount").press("Enter");
    await button("Open winner 2").click();
    await button("Open winner 1").click();
    await shows("hull", "Narrow");
    await shows("speed", "8 mph");
    assert.deepEqual(await page.locator(".winners th").allTextContents(), [
      "Speed",
      "Cost",
      "Hull",
      "Mules",
    ]);

    await tab("Design");
    await field("discount").fill("10");
    await tab("Search");
    await says("These results are old");
    assert.ok(await button("Open winner 1").isDisabled());
    await button("Undo").click();
    await button("Open winner 2").click();
    await shows("speed", "6 mph");
  },
);

benchTest(
  "a search fits a part, improves when there are too many designs, and stops once",
  {
    open: "<built in>/kage/vehicles/extraction-car.toml",
    files: { "barge.toml": PUNT },
  },
  async ({ page, button, tab, shows, newPage }) => {
    await tab("Search");
    await page
      .getByLabel("Also vary")
      .selectOption({ label: "Add to Accessories" });
    await button("Add").click();
    await page.getByLabel("At most", { exact: true }).fill("2");
    await page.getByLabel("Goal", { exact: true }).selectOption("total_cost");
    await button("Add a limit").click();
    await page.getByLabel("Figure", { exact: true }).selectOption("total_cost");
    await page.getByLabel("Amount").fill("135,000¥");
    await button("Search").click();
    await button("Open winner 1").click();
    // This is the winner of the same search in the manual.
    await shows("total_cost", "134,850¥");

    const barge = await newPage("barge.toml&tab=search");
    for (const label of ["Luck", "Age"]) {
      await barge.page.getByLabel("Also vary").selectOption({ label });
      await barge.button("Add").click();
      await barge.page
        .getByRole("group", { name: label })
        .getByLabel("To", { exact: true })
        .fill("90000");
    }
    await barge.page
      .getByLabel("Goal", { exact: true })
      .selectOption({ label: "A formula…" });
    await barge.page
      .getByLabel("Goal: formula")
      .fill("sin(luck * age * 1 deg)");
    await barge.button("Search").click();
    await barge.says("is not proven best");
    await barge.button("Try every design").click();
    await barge.tab("Design");
    await barge.field("mules").fill("2");
    await barge.shows("speed", "4 mph");
    await barge.page.getByRole("tab", { name: "Search running" }).click();
    await barge.button("Stop").dblclick({ delay: 400 });
    await barge.says("from all over the range");
    assert.equal(await barge.button("Stop").count(), 0);
  },
);

const markup = "<img src=x onerror=alert(1)>";
benchTest(
  "every tab fits a phone, keeps its place, and keeps users' words as text",
  {
    width: 360,
    barge: `title = "${markup}"\n${PUNT}painted = true\nholds = [{ name = "${markup}" }]`,
  },
  async ({ page, button, home, tab }) => {
    const check = async (where) => {
      await page.locator(".waiting").first().waitFor({ state: "detached" });
      const overflowing = await page.$$eval(
        "html, .top, .tabs, .panel, .outcome, .home",
        (all) => all.filter((one) => one.scrollWidth > one.clientWidth).length,
      );
      assert.deepEqual(
        [overflowing, await page.locator("main img").count()],
        [0, 0],
        where,
      );
    };
    const scrolled = () =>
      page.locator("#panel").evaluate((panel) => panel.scrollTop);
    await page.locator("#panel").evaluate((panel) => panel.scrollTo(0, 20));
    await page.evaluate(
      () =>
        new Promise((done) =>
          requestAnimationFrame(() => requestAnimationFrame(done)),
        ),
    );
    await page.getByRole("tab", { name: "Design" }).focus();
    const visited = [];
    for (let count = await page.getByRole("tab").count(); count > 0; count--) {
      visited.push(await page.getByRole("tab", { selected: true }).innerText());
      await check(visited.at(-1));
      await page.keyboard.press("ArrowRight");
    }
    assert.equal(
      visited.join(),
      "Design,Sheet,House rules,Editor,Tables,Tests,Roll,Plot,Search",
    );
    assert.equal(await scrolled(), 20);
    await tab("Sheet");
    assert.equal(await page.locator(".leaf h1").textContent(), markup);
    await button("More").click();
    assert.ok(
      (await button("Print").isVisible()) && (await button("Redo").isVisible()),
    );
    await home();
    await button(markup).waitFor();
    await check("the first page");
  },
);
