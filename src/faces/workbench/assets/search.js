// The Search panel: vary some inputs, and rank the legal designs.

import { post, problemsOf } from "./api.js";
import { inputOptions, menu, textBox, variableFields } from "./controls.js";
import { h } from "./dom.js";
import { usualRange } from "./plot.js";
import {
  draft,
  events,
  perVehicle,
  redraw,
  refresh,
  settled,
  showTab,
} from "./state.js";
import { counted, prose, remarks } from "./words.js";

/** @import {Edit, Problem} from "./types.js" */
/** @typedef {{input: string, from: string, to: string, step: string}} Axis */
/** @typedef {{direction: string, formula: string}} Goal */
/** @typedef {{headings: string[], winners: {cells: string[], edits: Edit[]}[], notes: string[]}} Found */

const FOLLOW_EVERY_MS = 200;

const local = perVehicle(() => ({
  /** @type {Axis[]} */ axes: [],
  /** @type {Goal[]} */ goals: [{ direction: "maximize", formula: "" }],
  where: "",
  /** @type {{job: string, abort: AbortController, done: number, all: number, stop: boolean} | null} */ running:
    null,
  /** @type {Found | null} */ found: null,
  /** @type {Problem[]} */ problems: [],
}));

export function search() {
  const ids = variableFields().map(({ id }) => id);
  local.axes = local.axes.filter(({ input }) => ids.includes(input));
  const unused = inputOptions().filter(
    ([id]) => !local.axes.some(({ input }) => input === id),
  );
  const secondGoal = () =>
    local.goals.push({ direction: "minimize", formula: "" }) && redraw();
  return [
    h(
      "section",
      {},
      h("h3.rubric", {}, "What may change"),
      local.axes.map(axis),
      h(
        "div.boxes",
        { key: "add" },
        menu("Also vary", "", [["", "Choose an input…"], ...unused], (input) =>
          local.axes.push({ input, from: "", to: "", step: "" }),
        ),
      ),
      h("h3.rubric", {}, "What is best"),
      local.goals.map(goal),
      local.goals.length < 2 &&
        h(
          "p.actions",
          {},
          h(
            "button.link",
            { onclick: secondGoal },
            "Trade it off against a second goal",
          ),
        ),
      h("h3.rubric", {}, "What must hold"),
      h(
        "div.boxes",
        { key: "where" },
        textBox("Besides being legal", local, "where", {
          list: "values",
          placeholder: "A condition, or nothing",
        }),
      ),
    ),
    h("div.toolbar.run", {}, controls()),
    remarks(local.problems),
    local.found && results(local.found),
  ];
}

/** @param {Axis} one */
function axis(one) {
  const field = variableFields().find(({ id }) => id === one.input);
  const [from, to] = field?.control === "number" ? usualRange(field) : [];
  const label = inputOptions().find(([id]) => id === one.input)?.[1];
  const remove = () =>
    local.axes.splice(local.axes.indexOf(one), 1) && redraw();
  const range = [
    textBox("From", one, "from", { placeholder: from }),
    textBox("To", one, "to", { placeholder: to }),
    textBox("Step", one, "step", { placeholder: "1" }),
  ];
  return h(
    "div.boxes.axis",
    { key: one.input, role: "group", "aria-label": label },
    h("p", {}, label, h("span.help", {}, field?.unit && ` (${field.unit})`)),
    from ? range : h("span.help", {}, "Every choice"),
    h(
      "button.quiet",
      { "aria-label": `Do not vary ${label}`, onclick: remove },
      "×",
    ),
  );
}

/**
 * @param {Goal} one
 * @param {number} index
 */
function goal(one, index) {
  const directions = /** @type {[string, string][]} */ ([
    ["maximize", "The most"],
    ["minimize", "The least"],
  ]);
  const direction = menu(
    index ? "Against" : "Look for",
    one.direction,
    directions,
    (chosen) => (one.direction = chosen),
  );
  return h(
    "div.boxes",
    { key: index },
    direction,
    textBox(index ? "Second goal" : "Goal", one, "formula", {
      list: "values",
      placeholder: "A value or a formula",
    }),
  );
}

function controls() {
  const { running } = local;
  if (!running)
    return h(
      "button.primary",
      { id: "run", disabled: !local.axes.length, onclick: run },
      "Search",
    );
  return [
    h("button", { id: "run", onclick: () => (running.stop = true) }, "Stop"),
    h("progress", {
      "aria-label": "Progress",
      max: running.all || 1,
      value: running.done,
    }),
    h(
      "span.help",
      {},
      `${running.done.toLocaleString("en")} of ${counted(running.all, "design")}`,
    ),
  ];
}

/** @param {Axis} one */
function written(one) {
  const field = variableFields().find(({ id }) => id === one.input);
  if (field?.control !== "number")
    return { path: field?.path, written: one.input };
  const usual = usualRange(field);
  const [from, to, step] = [
    one.from || usual[0],
    one.to || usual[1],
    one.step || "1",
  ].map((text) => (field.unit === "%" ? text.replace(/%?$/, "%") : text));
  return { path: field.path, written: `${one.input}=${from}..${to}:${step}` };
}

async function run() {
  await settled();
  const running = {
    job: crypto.randomUUID(),
    abort: new AbortController(),
    done: 0,
    all: 0,
    stop: false,
  };
  Object.assign(local, { running, found: null, problems: [] });
  redraw();
  const follow = async () => {
    const { done, all } = await post("progress", {
      job: running.job,
      stop: running.stop,
    }).catch(() => running);
    Object.assign(running, { done, all });
    redraw();
  };
  const leave = () => running.abort.abort();
  const timer = setInterval(follow, FOLLOW_EVERY_MS);
  events.addEventListener("begin", leave);
  const goals = (/** @type {string} */ wanted) =>
    local.goals
      .filter(({ direction, formula }) => direction === wanted && formula)
      .map(({ formula }) => formula);
  const question = {
    ...draft(),
    job: running.job,
    vary: local.axes.map(written),
    condition: local.where || null,
    maximize: goals("maximize"),
    minimize: goals("minimize"),
  };
  const outcome = await post("search", question, running.abort.signal).then(
    (found) => ({ found }),
    (error) => ({ problems: problemsOf(error) }),
  );
  clearInterval(timer);
  events.removeEventListener("begin", leave);
  if (local.running === running)
    Object.assign(local, outcome, { running: null });
  redraw();
}

/** @param {Found} found */
function results({ headings, winners, notes }) {
  const open = async (/** @type {Edit[]} */ edits) => {
    await refresh(...edits);
    // On a wide screen the sheet is already visible, so the list of winners stays open.
    if (document.getElementById("tab-sheet")) showTab("sheet");
  };
  const row = (
    /** @type {Found["winners"][0]} */ { cells, edits },
    /** @type {number} */ index,
  ) =>
    h(
      "tr",
      {},
      h(
        "td",
        {},
        h(
          "button.link",
          {
            "aria-label": `Open winner ${index + 1}`,
            onclick: () => open(edits),
          },
          "Open",
        ),
      ),
      cells.map((cell) => h("td", {}, cell)),
    );
  const head = h(
    "thead",
    {},
    h(
      "tr",
      {},
      h("td", {}),
      headings.map((text) => h("th", { scope: "col" }, text)),
    ),
  );
  return [
    h(
      "div",
      { role: "status" },
      notes.map((note) => h("p.help", {}, prose(note))),
    ),
    winners.length > 0 &&
      h(
        "div.winners",
        {},
        h("table.plain", {}, head, h("tbody", {}, winners.map(row))),
      ),
  ];
}
