// The Search panel: vary some inputs, and rank the legal designs.

import { ask, problemsOf } from "./api.js";
import { inputOptions, menu, textBox, variable } from "./controls.js";
import { h } from "./dom.js";
import { usualRange } from "./plot.js";
import { draft, events, perVehicle, redraw, refresh, settled, showTab } from "./state.js";
import { counted, prose, remarks } from "./words.js";

/** @import {Edit, Problem} from "./types.js" */
/** @typedef {{input: string, from: string, to: string, step: string}} Axis */
/** @typedef {{way: string, formula: string}} Goal */
/** @typedef {{headings: string[], winners: {cells: string[], edits: Edit[]}[], notes: string[]}} Found */

const FOLLOW_EVERY_MS = 200;

const own = perVehicle(() => ({
  /** @type {Axis[]} */ axes: [],
  /** @type {Goal[]} */ goals: [{ way: "maximize", formula: "" }],
  where: "",
  /** @type {{job: string, abort: AbortController, done: number, all: number, stop: boolean} | null} */ running: null,
  /** @type {Found | null} */ found: null,
  /** @type {Problem[]} */ problems: [],
}));

export function search() {
  const ids = variable().map(({ id }) => id);
  own.axes = own.axes.filter(({ input }) => ids.includes(input));
  const unused = inputOptions().filter(([id]) => !own.axes.some(({ input }) => input === id));
  const secondGoal = () => own.goals.push({ way: "minimize", formula: "" }) && redraw();
  return [
    h(
      "section",
      {},
      h("h3.rubric", {}, "What may change"),
      own.axes.map(axis),
      h("div.boxes", { key: "add" }, menu("Also vary", "", [["", "Choose an input…"], ...unused], (input) => own.axes.push({ input, from: "", to: "", step: "" }))),
      h("h3.rubric", {}, "What is best"),
      own.goals.map(goal),
      own.goals.length < 2 && h("p.actions", {}, h("button.link", { onclick: secondGoal }, "Trade it off against a second goal")),
      h("h3.rubric", {}, "What must hold"),
      h("div.boxes", { key: "where" }, textBox("Besides being legal", own, "where", { list: "values", placeholder: "A condition, or nothing" })),
    ),
    h("div.toolbar.run", {}, controls()),
    remarks(own.problems),
    own.found && results(own.found),
  ];
}

/** @param {Axis} one */
function axis(one) {
  const field = variable().find(({ id }) => id === one.input);
  const [from, to] = field?.control === "number" ? usualRange(field) : [];
  const label = inputOptions().find(([id]) => id === one.input)?.[1];
  const remove = () => own.axes.splice(own.axes.indexOf(one), 1) && redraw();
  const range = [textBox("From", one, "from", { placeholder: from }), textBox("To", one, "to", { placeholder: to }), textBox("Step", one, "step", { placeholder: "1" })];
  return h(
    "div.boxes.axis",
    { key: one.input, role: "group", "aria-label": label },
    h("p", {}, label, h("span.help", {}, field?.unit && ` (${field.unit})`)),
    from ? range : h("span.help", {}, "Every choice"),
    h("button.quiet", { "aria-label": `Do not vary ${label}`, onclick: remove }, "×"),
  );
}

/**
 * @param {Goal} one
 * @param {number} index
 */
function goal(one, index) {
  const ways = /** @type {[string, string][]} */ ([["maximize", "The most"], ["minimize", "The least"]]);
  const way = menu(index ? "Against" : "Look for", one.way, ways, (chosen) => (one.way = chosen));
  return h("div.boxes", { key: index }, way, textBox(index ? "Second goal" : "Goal", one, "formula", { list: "values", placeholder: "A value or a formula" }));
}

function controls() {
  const { running } = own;
  if (!running) return h("button.primary", { id: "run", disabled: !own.axes.length, onclick: run }, "Search");
  return [
    h("button", { id: "run", onclick: () => (running.stop = true) }, "Stop"),
    h("progress", { "aria-label": "Progress", max: running.all || 1, value: running.done }),
    h("span.help", {}, `${running.done.toLocaleString("en")} of ${counted(running.all, "design")}`),
  ];
}

/** @param {Axis} one */
function written(one) {
  const field = variable().find(({ id }) => id === one.input);
  if (field?.control !== "number") return { path: field?.path, written: one.input };
  const usual = usualRange(field);
  const [from, to, step] = [one.from || usual[0], one.to || usual[1], one.step || "1"].map((text) => (field.unit === "%" ? text.replace(/%?$/, "%") : text));
  return { path: field.path, written: `${one.input}=${from}..${to}:${step}` };
}

async function run() {
  await settled();
  const running = { job: crypto.randomUUID(), abort: new AbortController(), done: 0, all: 0, stop: false };
  Object.assign(own, { running, found: null, problems: [] });
  redraw();
  const follow = async () => {
    const { done, all } = await ask("progress", { job: running.job, stop: running.stop }).catch(() => running);
    Object.assign(running, { done, all });
    redraw();
  };
  const leave = () => running.abort.abort();
  const timer = setInterval(follow, FOLLOW_EVERY_MS);
  events.addEventListener("begin", leave);
  const goals = (/** @type {string} */ wanted) => own.goals.filter(({ way, formula }) => way === wanted && formula).map(({ formula }) => formula);
  const question = { ...draft(), job: running.job, vary: own.axes.map(written), condition: own.where || null, maximize: goals("maximize"), minimize: goals("minimize") };
  const outcome = await ask("search", question, running.abort.signal).then(
    (found) => ({ found }),
    (error) => ({ problems: problemsOf(error) }),
  );
  clearInterval(timer);
  events.removeEventListener("begin", leave);
  if (own.running === running) Object.assign(own, outcome, { running: null });
  redraw();
}

/** @param {Found} found */
function results({ headings, winners, notes }) {
  const open = async (/** @type {Edit[]} */ edits) => {
    await refresh(...edits);
    // On a wide screen the sheet is already visible, so the list of winners stays open.
    if (document.getElementById("tab-sheet")) showTab("sheet");
  };
  const row = (/** @type {Found["winners"][0]} */ { cells, edits }, /** @type {number} */ index) =>
    h("tr", {}, h("td", {}, h("button.link", { "aria-label": `Open winner ${index + 1}`, onclick: () => open(edits) }, "Open")), cells.map((cell) => h("td", {}, cell)));
  const head = h("thead", {}, h("tr", {}, h("td", {}), headings.map((text) => h("th", { scope: "col" }, text))));
  return [h("div", { role: "status" }, notes.map((note) => h("p.help", {}, prose(note)))), winners.length > 0 && h("div.winners", {}, h("table.plain", {}, head, h("tbody", {}, winners.map(row))))];
}
