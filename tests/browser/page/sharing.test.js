// A GM shares a campaign, a player designs in it, and the GM's own rules judge what comes back.

import assert from "node:assert/strict";
import fs from "node:fs";
import { pathToFileURL } from "node:url";
import { BARGES, PUNT, browserTest, freshPage } from "../bench.js";
import { BUILT_PAGE, scratchFolder } from "../folder.js";
import { hosted } from "../host.js";
import { store } from "../stored.js";

const CAMPAIGN = "extends barges\n\nwith dear\n";
const IN_CAMPAIGN = PUNT.replace("barges", "canals");
const FILES = {
  "barges.rules": BARGES,
  "canals.rules": CAMPAIGN,
  "plot.rules": "extends barges\nhouse rule ambush { change speed = 0 mph }\n",
  "ferry.toml": `title = "Ferry"\n${IN_CAMPAIGN}`,
  "pirate.toml": `title = "Pirate"\n${IN_CAMPAIGN}`,
};

function share(folder, output, ...flags) {
  folder.run("share", ".", "--page", BUILT_PAGE, "--output", output, ...flags);
  return pathToFileURL(folder.at(output)).href;
}

async function designOne(
  { page, button, field, shows, saveAs },
  cost = "40 gp",
) {
  await button("Design a vehicle").click();
  await page.locator("#title").fill("Otter");
  await field("hull").selectOption("Punt");
  await field("mules").fill("2");
  await shows("cost", cost);
  await saveAs("otter");
}

browserTest(
  "a page shares a campaign, a player sends a code, and the GM adds it",
  { main: true },
  async ({ context, visit }) => {
    const address = freshPage(context);
    const gm = await visit(address);
    await store(gm.page, FILES);
    await gm.button("Share with players").click();
    await gm.page.getByLabel("What is it called?").fill("Canals");
    await gm.dialog.getByLabel("Ferry").check();
    await gm.says(
      "Players will be able to read all of barges.rules, canals.rules and ferry.toml",
    );
    const sent = await gm.downloaded(() =>
      gm.button("Download the page").click(),
    );
    const inbox = scratchFolder(context, { [sent.name]: sent.bytes });
    const shell = (page) => String(page).split('<script id="contents"')[0];
    assert.ok(shell(sent.bytes) === shell(fs.readFileSync(BUILT_PAGE)));

    const player = await visit(pathToFileURL(inbox.at("canals.html")).href);
    await player.says("Everything costs double", player.page.locator("#rules"));
    await player.button("Ferry").waitFor();
    assert.doesNotMatch(
      await player.page.locator("main").innerText(),
      /Pirate|ambush|GURPS/,
    );
    await designOne(player);
    assert.equal(
      await player.page.getByRole("tab", { name: "House rules" }).count(),
      0,
    );
    await player.button("Send to your GM").click();
    await player.says("Under your GM's rules:legal");
    const code = await player.page.getByLabel("The code").inputValue();
    assert.ok(code.length < 160, code);

    // The GM's rules have changed since, and those are what count.
    await store(gm.page, {
      "canals.rules": `${CAMPAIGN}with thin\nhouse rule thin { violation few when mules > 1: "One mule only." }\n`,
    });
    await gm.page.bringToFront();
    await gm.button("Check a player's vehicle").click();
    await gm.page.getByLabel("Paste its link or code").fill(code.slice(0, -9));
    await gm.says("This code has been cut short");
    await gm.page
      .getByLabel("Paste its link or code")
      .fill(`Here it is: ${code}\nBye`);
    await gm.says("One mule only.", gm.page.locator(".verdict-line"));
    await gm.button("Add it").click();
    await gm.shows("cost", "40 gp");
    await gm.status("saved");
  },
);

browserTest(
  "a newer page opens the player's vehicles, and another campaign's does not",
  { main: true },
  async ({ context, visit }) => {
    const [ours, theirs] = [
      scratchFolder(context, FILES),
      scratchFolder(context, FILES),
    ];
    const old = await visit(share(ours, "players.html", "--title", "Canals"));
    await designOne(old);
    const zip = await old.downloaded(() =>
      old.button("Download everything").click(),
    );
    await old.page.close();

    ours.write("canals.rules", CAMPAIGN.replace("dear", "tired-mules"));
    ours.write("otter.toml", `title = "The GM's otter"\n${IN_CAMPAIGN}`);
    // Firefox keeps each file's storage apart, so there the newer page must take the older one's place.
    const name = process.env.FIREFOX ? "players.html" : "players (1).html";
    const newer = await visit(share(ours, name, "--vehicle", "otter.toml"));
    await newer.button("The GM's otter").waitFor();
    await newer.button("Otter").click();
    await newer.shows("cost", "20 gp");

    // A download takes them anywhere else.
    const far = await visit(share(scratchFolder(context, FILES), "far.html"));
    await far.drop({ [zip.name]: zip.bytes });
    await far.button("Otter").waitFor();

    share(theirs, "players.html", "--title", "Canals");
    fs.copyFileSync(theirs.at("players.html"), ours.at(name));
    const other = await visit(pathToFileURL(ours.at(name)).href);
    await other.page.locator(".credits").waitFor();
    assert.equal(await other.button("Otter").count(), 0);
    await other.page.getByText("Missing your vehicles").click();
    await other.page
      .getByRole("button", { name: "Copy 1 vehicle from" })
      .first()
      .click();
    await other.button("Otter").waitFor();
  },
);

browserTest(
  "a hosted page gives a link, and `serve` shares and takes no waiver on trust",
  { width: 390 },
  async ({ context, visit }) => {
    const folder = scratchFolder(context, FILES);
    await folder.start(".", "--page", BUILT_PAGE);
    const gm = await visit(folder.address);
    await gm.button("Share with players").click();
    await gm.dialog.getByLabel("Ferry").check();
    await gm.says("ferry.toml, with any comments");
    const { bytes } = await gm.downloaded(() =>
      gm.button("Download the page").click(),
    );
    share(folder, "same.html", "--vehicle", "ferry.toml");
    assert.ok(bytes.equals(fs.readFileSync(folder.at("same.html"))));

    // A host without HTTPS has neither of these.
    const player = await visit(await hosted(context, bytes), () => {
      delete Navigator.prototype.locks;
      delete Crypto.prototype.randomUUID;
    });
    await player.button("Ferry").click();
    await player.status("new");
    await player.field("mules").fill("2");
    await player.more("Send to your GM…");
    const link = await player.page.getByLabel("The link").inputValue();
    const file = await player.downloaded(() =>
      player.button("Download it as a file").click(),
    );
    folder.write(`inbox/${file.name}`, String(file.bytes).replace("./", "../"));
    assert.equal(folder.build(`inbox/${file.name}`).values.cost, 40);
    const friend = await visit(link);
    await friend.says("legal", friend.page.locator(".verdict-line"));

    const load =
      'holds = [{ name = "A", crates = [{ ware = "Flour", count = 12 }] }]';
    await gm.drop({ "cheat.toml": `${PUNT}waive = ["sunk"]\n${load}\n` });
    await gm.says("not legal", gm.page.locator(".verdict-line"));
    await gm.says("It waives sunk.");
    await gm.button("Add it").click();
    await gm.status("saved");
    assert.equal(folder.read("cheat.toml"), `${IN_CAMPAIGN}${load}\n`);
  },
);

browserTest(
  "a ruleset that is the whole folder is shared",
  {},
  async ({ context, visit }) => {
    const folder = scratchFolder(context, {
      "barges.rules": BARGES,
      "errata.rules": "with dear\n",
      "house-rules/plot.rules": FILES["plot.rules"],
    });
    await designOne(await visit(share(folder, "players.html")));
  },
);

browserTest(
  "a pack's campaign has its credits, and no other pack",
  {},
  async ({ context, visit }) => {
    const folder = scratchFolder(context, {
      "ours.rules": "extends cepheus-ships\nwith ours\nhouse rule ours {}\n",
    });
    const { page, says } = await visit(share(folder, "players.html"));
    await page
      .locator(".credits li", { hasText: "Samardan" })
      .getByText("The licence in full")
      .click();
    await says("COPYRIGHT NOTICE");
    const { packs } = await page.evaluate(() => window.askEngine("shelf", {}));
    assert.deepEqual(
      packs.map(({ name }) => name),
      ["cepheus-ships"],
    );
  },
);

browserTest(
  "nothing in a rule, a title or a vehicle runs, or reaches the network",
  { main: true, countsRequests: true },
  async ({ context, visit }) => {
    let hits = 0;
    const trap = await hosted(context, "", () => hits++);
    const markup = `</script><!--<img src='${trap}' onerror='window.ran=1'><script>window.ran=1</script>`;
    const folder = scratchFolder(context, {
      "a.rules": `ruleset a "${markup}"\nsource "${markup}"\nwith h\n## ${markup}\ntable T\n  | name |\n  | ${markup} |\n## ${markup}\ninput t: T = first(T)\nnote n: "${markup}"\nsheet "${markup}" { t }\n## ${markup}\nhouse rule h "${markup}" {}\n`,
      "v.toml": `title = "${markup}"\nruleset = "./a.rules"\n`,
    });
    const { page, button, tab } = await visit(
      share(folder, "players.html", "--title", markup, "--vehicle", "v.toml"),
    );
    assert.equal(await page.locator("main > h1").innerText(), markup);
    await page.locator("#rules td").waitFor();
    await button(markup).click();
    await page.locator(".leaf h1").waitFor();
    await tab("Rules");
    await page.locator(".book td").waitFor();
    assert.equal(await page.locator("#app :is(img, script)").count(), 1);

    // Even if markup did get in, the page's policy would stop it.
    const outcome = await page.evaluate(
      async ([markup, trap]) => {
        document.body.append(
          document
            .createRange()
            .createContextualFragment(markup.replace("<!--", "")),
        );
        return [
          await fetch(trap).then(
            () => "fetched",
            () => "refused",
          ),
          window.ran ?? "still",
        ];
      },
      [markup, trap],
    );
    assert.deepEqual([...outcome, hits], ["refused", "still", 0]);
  },
);
