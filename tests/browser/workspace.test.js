// The page's state by itself, with no browser, against a real server.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  RequestError,
  plainProblem,
} from "../../src/faces/workbench/assets/model/api.js";
import { Keeper } from "../../src/faces/workbench/assets/model/keeper.js";
import { Workspace } from "../../src/faces/workbench/assets/model/workspace.js";
import { BARGES, PUNT, serveFolder } from "./folder.js";

const SEEDS = Number(process.env.SEEDS ?? 30);
const STEPS = 50;

const hold = (name) =>
  `\n# About ${name}\n[[holds]]\nname = "${name}" # beside\n`;
const FIXED = `# The heading\n${PUNT}mules   = 1 # Bess\n\n# painted = true\n`;
const START = `${FIXED}${["A", "B", "C"].map(hold).join("")}\n# The foot\n`;

function memoryStorage() {
  const entries = new Map();
  return {
    get length() {
      return entries.size;
    },
    key: (index) => [...entries.keys()][index],
    getItem: (name) => entries.get(name) ?? null,
    setItem: (name, value) => entries.set(name, value),
    removeItem: (name) => entries.delete(name),
  };
}

/** Opens the barge as a page would. `line.isDown` cuts it off from the server. */
async function openPage(folder, line = {}, storage = memoryStorage()) {
  let isClosed = false;
  const post = async (route, body) => {
    const away = new RequestError(0, plainProblem("Away."));
    if (line.isDown || isClosed) throw away;
    const request = {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify(body),
    };
    const response = await fetch(`${folder.address}api/${route}`, request);
    const answer = await response.json();
    await line.delay?.();
    if (isClosed) throw away;
    if (!response.ok) throw new RequestError(response.status, answer.problems);
    return answer;
  };
  const workspace = new Workspace(
    post,
    new Keeper(
      () => (isClosed ? memoryStorage() : storage),
      undefined,
      "folder",
    ),
  );
  await workspace.recover();
  await workspace.show(await workspace.files.open("barge.toml"));
  const reload = () => {
    isClosed = true;
    return openPage(folder, line, storage);
  };
  return Object.assign(workspace, { reload });
}

const holds = (page) => page.view.form.fields.find(({ id }) => id === "holds");
const type = (page, ref, value) =>
  page.change({ kind: "set", ref, value, typed: String(value ?? "") });
const names = (text) =>
  [...text.matchAll(/^name = "(.*)"/gm)].map((match) => match[1]);

test("a change goes to its own item, whatever has happened to the others", async (context) => {
  const folder = await serveFolder(context, { "barge.toml": START });
  const page = await openPage(folder);
  const [a, b, c] = holds(page).items.map(({ ref }) => ref);
  page.change({ kind: "set", ref: a, value: null });
  page.change({ kind: "set", ref: a, value: null });
  page.change({ kind: "move", ref: c, by: -1 });
  await type(page, [...b, "name"], "Bow");
  assert.deepEqual(names(page.vehicle.text), ["C", "Bow"]);

  page.step(page.vehicle, "undo");
  page.step(page.vehicle, "undo");
  await type(page, [...c, "name"], "Cabin");
  assert.deepEqual(names(page.vehicle.text), ["B", "Cabin"]);
  await type(page, [...a, "name"], "Aft");
  assert.match(page.problems[0].message, /"Aft" was not entered/);
});

test("items that are exactly alike are still told apart", async (context) => {
  const folder = await serveFolder(context, {
    "barge.toml": PUNT + hold("A").repeat(3),
  });
  const page = await openPage(folder);
  const [first, second] = holds(page).items.map(({ ref }) => ref);
  page.change({ kind: "set", ref: first, value: null });
  await type(page, [...second, "name"], "B");
  assert.deepEqual(names(page.vehicle.text), ["B", "A"]);
});

test("a result is current only while its vehicle and its rules are", async (context) => {
  const folder = await serveFolder(context, { "barge.toml": PUNT });
  const page = await openPage(folder);
  const stamp = page.stamp();
  const typing = type(page, ["mules"], 2);
  assert.deepEqual([page.isCurrent(stamp), page.stamp()], [false, null]);
  await typing;
  await page.step(page.vehicle, "undo");
  folder.write("unrelated.toml", PUNT);
  await page.files.look();
  await page.settled();
  assert.ok(page.isCurrent(stamp));
  folder.write("barges.rules", `${BARGES}# Changed.\n`);
  await page.files.look();
  await page.settled();
  assert.ok(!page.isCurrent(stamp));
});

test("storage that is full is reported, and two versions of a file both survive", async (context) => {
  const folder = await serveFolder(context, { "barge.toml": PUNT });
  const full = {
    ...memoryStorage(),
    setItem: () => assert.fail("It is full."),
  };
  const cramped = await openPage(folder, {}, full);
  await type(cramped, ["mules"], 2);
  assert.deepEqual(
    [cramped.files.keeper.hasFailed, cramped.status],
    [true, "unsaved"],
  );

  const storage = memoryStorage();
  const windows = [
    await openPage(folder, {}, storage),
    await openPage(folder, {}, storage),
  ];
  await type(windows[0], ["luck"], 7);
  await type(windows[1], ["age"], 9);
  const later = await openPage(folder, {}, storage);
  assert.deepEqual(
    [later.vehicle.text, later.files.keeper.waiting],
    [`${PUNT}luck = 7\n`, ["barge.toml"]],
  );
  await later.write(later.vehicle, "first.toml");
  assert.equal(later.files.get("barge.toml").text, `${PUNT}age = 9\n`);
});

function generator(seed) {
  let state = seed * 0x9e3779b9;
  return (count) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * count);
  };
}

/** What the vehicle should say, kept apart from the page's own reckoning. */
function expectText(text, model, where) {
  const items = model.holds.map(({ name, about }) =>
    hold(name).replace(`About ${name}`, `About ${about}`),
  );
  const lines = (all) =>
    all
      .split("\n")
      .filter(
        (line) =>
          line && !/^(house_rules|luck|# luck|holds) =|^# Note/.test(line),
      );
  assert.deepEqual(
    lines(text),
    lines(`${FIXED}${items.join("")}\n# The foot\n`),
    where,
  );
  assert.equal(text.match(/^luck = (.*)/m)?.[1], model.luck?.toString(), where);
  assert.deepEqual(
    JSON.parse(text.match(/^house_rules = (.*)/m)?.[1] ?? "[]").sort(),
    model.rules.toSorted(),
    where,
  );
  assert.equal(text.match(/^# Note/gm)?.length ?? 0, model.notes, where);
}

test("random edits, switches, undos and outside changes lose nothing", async (context) => {
  const folder = await serveFolder(context, {});
  for (let seed = 1; seed <= SEEDS; seed++) await wander(folder, seed);
});

async function wander(folder, seed) {
  folder.write("barge.toml", START);
  folder.write("barges.rules", BARGES);
  const [random, lag, log] = [generator(seed), generator(-seed), []];
  const line = {
    isDown: false,
    delay: () => new Promise((wake) => setTimeout(wake, lag(3))),
  };
  let page = await openPage(folder, line);
  let model = {
    holds: ["A", "B", "C"].map((name) => ({ name, about: name })),
    luck: null,
    rules: [],
    notes: 0,
  };
  let [rulesText, serial] = [BARGES, 0];
  const where = () => `seed ${seed}: ${log.join(", ")}\n${page.vehicle.text}`;
  /** The model at each text that has been seen, which is what an undo must come back to. */
  const seen = new Map();
  const settle = async () => {
    line.isDown = false;
    await page.settled();
    await page.files.look();
    await page.settled();
    expectText(page.vehicle.text, model, where());
    assert.equal(
      page.draft().buffers["barges.rules"] ?? folder.read("barges.rules"),
      rulesText,
      where(),
    );
    const isOnDisk =
      folder.has("barge.toml") &&
      folder.read("barge.toml") === page.vehicle.text;
    assert.equal(
      page.status === "saved",
      isOnDisk && folder.read("barges.rules") === rulesText,
      where(),
    );
    // From here until the next rest, items are known only by the keys that this form gave them.
    holds(page).items.forEach(
      ({ ref }, index) => (model.holds[index].ref = ref),
    );
    seen.set(page.vehicle.text, structuredClone(model));
  };
  const withItem = (act) => {
    const item = model.holds.filter(({ ref }) => ref)[
      random(model.holds.length)
    ];
    if (item) act(item, model.holds.indexOf(item));
  };
  const actions = {
    rename: () =>
      withItem((item) =>
        type(page, [...item.ref, "name"], (item.name = `N${serial++}`)),
      ),
    luck: () =>
      void type(page, ["luck"], (model.luck = random(3) ? serial++ : null)),
    remove: () =>
      withItem(({ ref }, at) => {
        if (model.holds.length < 2) return;
        model.holds.splice(at, 1);
        page.change({ kind: "set", ref, value: null });
      }),
    move: () =>
      withItem((item, at) => {
        if (at) model.holds.splice(at - 1, 2, item, model.holds[at - 1]);
        page.change({ kind: "move", ref: item.ref, by: -1 });
      }),
    duplicate: () =>
      withItem(({ ref, about }, at) => {
        model.holds.splice(at + 1, 0, { name: `N${serial}`, about });
        page.change({ kind: "duplicate", ref, name: `N${serial++}` });
      }),
    flip() {
      const rule = ["dear", "steam"][random(2)];
      const on = !model.rules.includes(rule);
      model.rules = on
        ? [...model.rules, rule]
        : model.rules.filter((other) => other !== rule);
      page.change({ kind: "rules", edit: { rule, on } });
    },
    async editRules() {
      const open =
        page.files.get("barges.rules") ??
        (!line.isDown && (await page.files.open("barges.rules")));
      if (open) page.replace(open, (rulesText += `# Rule note ${serial++}\n`));
    },
    cut: () => void (line.isDown = true),
    look: () => void page.files.look(),
    settle,
    async undo() {
      await settle();
      const [before, kept] = [page.vehicle.text, model];
      if (!page.vehicle.past.length) return;
      await page.step(page.vehicle, "undo");
      const earlier = seen.get(page.vehicle.text);
      if (earlier && random(2)) model = structuredClone(earlier);
      else {
        await page.step(page.vehicle, "redo");
        assert.equal(page.vehicle.text, before, where());
        model = kept;
      }
      await settle();
    },
    async save() {
      line.isDown = false;
      await page.settled();
      for (const open of page.unsaved) await page.write(open);
      assert.equal(page.status, "saved", where());
      expectText(folder.read("barge.toml"), model, where());
    },
    async reload() {
      line.isDown = false;
      page = await page.reload();
      await settle();
    },
    async deleteOutside() {
      folder.remove("barge.toml");
      await settle();
    },
    async editOutside() {
      await settle();
      if (!folder.has("barge.toml")) return;
      const [theirs, wasSaved] = [
        `${folder.read("barge.toml")}\n# Note ${serial++}\n`,
        !page.vehicle.holdsWork,
      ];
      folder.write("barge.toml", theirs);
      if (wasSaved) model.notes++;
      await settle();
      if (wasSaved) return;
      await assert.rejects(page.write(page.vehicle), { status: 409 }, where());
      assert.deepEqual(
        [folder.read("barge.toml"), page.vehicle.status],
        [theirs, "conflict"],
        where(),
      );
      const mine = page.vehicle.text;
      await page.revert(page.vehicle);
      assert.equal(page.vehicle.text, theirs, where());
      await page.step(page.vehicle, "undo");
      assert.equal(page.vehicle.text, mine, where());
      await settle();
    },
  };
  const common = ["rename", "rename", "luck", "luck", "move", "flip"];
  const all = [...Object.keys(actions), ...common];
  await settle();
  for (let step = 0; step < STEPS; step++) {
    log.push(all[random(all.length)]);
    await actions[log.at(-1)]();
    if (page.vehicle.queue.length)
      assert.equal(page.status, "unsaved", where());
  }
  await settle();
  await actions.save();
}
