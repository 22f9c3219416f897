// The page's engine gives what the program gives, keeps to its limits, and can die without harm.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { BARGES, PUNT, browserTest, freshPage } from "../bench.js";
import { BUILT_PAGE, scratchFolder } from "../folder.js";
import { store } from "../stored.js";

const SEEDS = 1000;

/** Gives one function for each engine, from a list of requests to their answers as JSON. */
async function bothEngines(context, visit, files = {}) {
  const folder = scratchFolder(context, files);
  await folder.start();
  const { page } = await visit(freshPage(context));
  await store(page, files);
  const native = async (requests) => {
    const answers = [];
    for (const [route, body] of requests) {
      const response = await fetch(`${folder.address}api/${route}`, {
        method: "POST",
        headers: { "content-type": "application/json" },
        body: JSON.stringify(body),
      });
      answers.push(await response.json());
    }
    return answers;
  };
  // JSON would turn a negative zero into a plain one, so it crosses as a marked text.
  const inPage = async (requests) => {
    const text = await page.evaluate(async (text) => {
      const answers = [];
      await window.askEngine("revisions", { paths: [] });
      for (const [route, body] of JSON.parse(text))
        answers.push(
          await window
            .askEngine(route, body)
            .catch(({ problems }) => ({ problems })),
        );
      return JSON.stringify(answers, (_, it) =>
        Object.is(it, -0) ? "\0-0" : it,
      );
    }, JSON.stringify(requests));
    return JSON.parse(text, (_, it) => (it === "\0-0" ? -0 : it));
  };
  /** Asserts that they agree, and gives the answers. */
  return async (requests, what) => {
    const [theirs, ours] = await Promise.all([
      native(requests),
      inPage(requests),
    ]);
    // These only tell one state of the files from another.
    for (const answer of [...theirs, ...ours])
      for (const key of [
        "watch",
        "fingerprint",
        "folder",
        "folder_id",
        "revision",
      ])
        delete answer[key];
    ours.forEach((answer, at) =>
      assert.deepEqual(
        answer,
        theirs[at],
        what && `${what}: ${JSON.stringify(answer).slice(0, 500)}`,
      ),
    );
    return ours;
  };
}

browserTest(
  "every pack's vehicles come out the same to the bit",
  { main: true },
  async ({ context, visit }) => {
    assert.ok(
      fs.statSync(BUILT_PAGE).size <= 3_000_000,
      "the page is over 3 MB",
    );
    const agree = await bothEngines(context, visit);
    const [{ packs }] = await agree([["shelf", {}]]);
    const rulesets = path.join(import.meta.dirname, "../../../rulesets");
    const onDisk = fs.readdirSync(rulesets, { recursive: true });
    const files = packs.flatMap(({ examples }) =>
      examples.map(({ file }) => file),
    );
    assert.equal(
      files.length,
      onDisk.filter((name) => /vehicles\/[^/]*\.toml$/.test(name)).length,
    );
    const drafts = await agree(files.map((file) => ["open", { file }]));
    const values = await agree(drafts.map((draft) => ["exact", draft]));
    assert.ok(
      values.every((one) => !one.problems && Object.keys(one).length > 5),
    );
    // Twelve digits are all that a sheet or its JSON would show.
    assert.match(JSON.stringify(values), /\.\d{15}/);
    await agree(drafts.map((draft) => ["view", draft]));
    await agree(drafts.map((draft) => ["sheet", { ...draft, format: "json" }]));
  },
);

browserTest(
  "a thousand seeds roll the same vehicles to the bit",
  { main: true },
  async ({ context, visit }) => {
    const agree = await bothEngines(context, visit);
    // Half of them are too large for 32 bits.
    const seeds = Array.from(
      { length: SEEDS },
      (_, at) => BigInt(at) * (at % 2 ? 0x1234567890abcn : 1n),
    );
    const rolled = await agree(
      seeds.map((seed) => [
        "exact",
        { file: "a.toml", text: `ruleset = "exp"\nseed = ${seed}\n` },
      ]),
    );
    assert.equal(new Set(rolled.map((one) => JSON.stringify(one))).size, SEEDS);
  },
);

browserTest(
  "searches, fixes and odds come out the same",
  { main: true },
  async ({ context, visit }) => {
    const agree = await bothEngines(context, visit);
    const [car] = await agree([
      ["open", { file: "<built in>/kage/vehicles/extraction-car.toml" }],
    ]);
    const vary = (...all) =>
      all.map((written) => ({ path: [written.split("=")[0]], written }));
    const search = { ...car, job: "a", maximize: ["cruising_speed"] };
    const wide = vary(
      "engine_size=1..900",
      "battery=1..900",
      "engine_space=1..900",
      "passenger_space=1..900",
    );
    const [every, improved, fixed, odds] = await agree([
      [
        "search",
        {
          ...search,
          vary: vary("engine_size=100..400", "armor_points=0..6", "chassis"),
        },
      ],
      [
        "search",
        {
          ...search,
          vary: wide,
          method: "improve",
          add: [{ written: "accessories", most: 2 }],
        },
      ],
      [
        "fix",
        {
          ...car,
          text: car.text.replace(/^engine_size = .*/m, "engine_size = 700"),
        },
      ],
      [
        "odds",
        { file: "a.toml", text: 'ruleset = "exp"\nseed = 1\n', value: "speed" },
      ],
    ]);
    for (const found of [every.winners, improved.winners, fixed.fixes])
      assert.ok(found.length, JSON.stringify([every.notes, improved.notes]));
    assert.equal(odds.problems, undefined);
  },
);

browserTest(
  "the limits on nesting and memory hold, with the program's own messages",
  { main: true },
  async ({ context, visit }) => {
    const agree = await bothEngines(context, visit);
    const scratch = scratchFolder(context, { "cases/.keep": "" });
    execFileSync("rustc", [
      "--edition=2024",
      "-o",
      scratch.at("write"),
      path.join(import.meta.dirname, "../extremes.rs"),
    ]);
    execFileSync(scratch.at("write"), [scratch.at("cases")]);
    const draft = (rules) => ({
      file: "v.toml",
      text: 'ruleset = "./a.rules"\nseed = 1\n',
      buffers: { "a.rules": rules },
    });
    const cases = fs
      .readdirSync(scratch.at("cases"))
      .filter((name) => name.endsWith(".txt"));
    assert.ok(cases.length > 40);
    for (const name of cases) {
      const rules = scratch.read(`cases/${name}`);
      // A server takes no request as large as the largest file.
      if (rules.length < 16e6) await agree([["view", draft(rules)]], name);
    }

    const nested = (open, close, depth = 198) =>
      `${open.repeat(depth)}1${close.repeat(depth)}`;
    for (const formula of [
      nested("(", ")"),
      nested("abs(", ")"),
      nested("first([", "])", 99),
      nested("sum(", " for n in [1])", 99),
      nested("if yes then ", " else 0"),
      nested("if no then 0 else ", ""),
      nested("y with (y = ", ")"),
      nested("1 * ", "", 9990),
      nested("1 ^ ", ""),
      nested("- ", ""),
    ]) {
      const deep = draft(
        `ruleset a\ninput y = 5\nx = ${formula}\nsheet "A" { x }\n`,
      );
      const text = deep.buffers["a.rules"];
      const [values] = await agree(
        [
          ["exact", deep],
          ["view", deep],
          ["explain", { ...deep, trail: ["x"] }],
          ["sheet", { ...deep, format: "html" }],
          [
            "search",
            {
              ...deep,
              job: "a",
              vary: [{ path: ["y"], written: "y=1..2" }],
              maximize: ["x"],
            },
          ],
          ["odds", { ...deep, value: "x" }],
          ["format", { file: "a.rules", text }],
          ["hover", { file: "a.rules", text, at: text.indexOf("x =") }],
        ],
        formula.slice(0, 20),
      );
      assert.equal(values.x, 1, formula.slice(0, 20));
    }
  },
);

browserTest(
  "the longest chains of designs, bases and includes fit the stack",
  { main: true },
  async ({ context, visit }) => {
    const files = {
      "chain.rules":
        'ruleset chain\ninclude "./parts/0.rules"\ninput held: list of design = []\nhulls: whole = 1 + sum(held.hulls)\n',
    };
    for (let at = 0; at <= 198; at++) {
      const isLast = at === 198;
      files[`${at}.toml`] =
        `ruleset = "./chain.rules"\n${isLast ? "" : `held = ["./${at + 1}.toml"]`}\n`;
      files[`v${at}.toml`] =
        `based_on = "./${isLast ? at : `v${at + 1}`}.toml"\n`;
      files[`parts/${at}.rules`] = isLast
        ? "last = 7\n"
        : `include "./${at + 1}.rules"\n`;
    }
    const agree = await bothEngines(context, visit, files);
    const [carrier, variant] = await agree(
      ["0.toml", "v0.toml"].map((file) => [
        "exact",
        { file, text: files[file] },
      ]),
    );
    assert.deepEqual([carrier.hulls, variant.last], [199, 7]);
  },
);

/** Lets a test make the engine's next message fail as a crash would, or never be answered. */
function breakableWorkers() {
  const { postMessage } = Worker.prototype;
  Worker.prototype.postMessage = function (message) {
    const { fault, route } = window.breaks ?? {};
    if (!route || !message.includes(`"route":"${route}"`))
      return postMessage.call(this, message);
    window.breaks = null;
    this.terminate();
    if (fault) this.onmessage({ data: { fault } });
  };
}

browserTest(
  "an engine that dies or runs away is restarted, with the work intact",
  { main: true },
  async ({ context, visit }) => {
    const address = freshPage(context);
    await store((await visit(address)).page, {
      "barges.rules": BARGES,
      "barge.toml": PUNT,
    });
    const { page, field, shows, says, button, save, status } = await visit(
      `${address}#file=barge.toml`,
      breakableWorkers,
    );
    await field("mules").fill("2");
    await shows("speed", "4 mph");
    await page.evaluate(
      () => (window.breaks = { route: "save", fault: "unreachable" }),
    );
    await button("Save").click();
    await says("The workbench has restarted, and your work is safe");
    await status("unsaved");

    // This byte makes the workbook's reader panic, which really does end the engine.
    const workbook = fs.readFileSync(
      path.join(import.meta.dirname, "../../tables/carts.xls"),
    );
    workbook[3303] = 1;
    const refusal = await page.evaluate(
      (base64) =>
        window
          .askEngine("import", {
            file: "a.rules",
            text: "",
            sources: [{ name: "a.xls", base64 }],
          })
          .catch(({ message }) => message),
      workbook.toString("base64"),
    );
    assert.match(refusal, /a file is damaged/);

    await page.evaluate(() => (window.breaks = { route: "view" }));
    await field("discount").fill("10");
    await says("This is taking a long time");
    await button("Stop it").click();
    await says("That was stopped");
    await field("discount").fill("50");
    await shows("cost", "10 gp");
    await save();
    await shows("speed", "4 mph");
  },
);
