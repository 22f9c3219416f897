// The Search panel: runs a search, and ranks the legal designs.

import { problemsOf } from "../model/api.js";
import { randomId } from "../model/bytes.js";
import { perVehicle, redraw, showTab, workspace } from "../state.js";
import { h } from "../ui/dom.js";
import { figureLabel, fullLabel, withLabels } from "../ui/fields.js";
import { link, prose, remarks } from "../ui/words.js";
import { addOffered, hasAxes, query, queryForm } from "./query.js";

/** @import {Problem} from "../model/types.js" */
/** @import {Stamp} from "../model/workspace.js" */
/** @typedef {{cells: string[], text: string}} Winner */
/** @typedef {{headings: string[], winners: Winner[], notes: string[], improved: boolean, stopped: boolean}} Found */
/** @typedef {Found & {stamp: Stamp | null, columns: {at: number, label: string}[], effort: number, canImprove: boolean}} Results */

const FOLLOW_EVERY_MS = 200;

const local = perVehicle(() => ({
  /** @type {{done: number, all: number, stop: boolean} | null} */ running:
    null,
  /** @type {Results | null} */ results: null,
  /** @type {Problem[]} */ problems: [],
}));

export function isSearching() {
  return local.running !== null;
}

export function search() {
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    run("either");
  };
  // A browser sends a form on Enter only from its text boxes.
  const onkeydown = (/** @type {KeyboardEvent} */ event) => {
    if (event.key !== "Enter" || !(event.target instanceof HTMLSelectElement))
      return;
    event.preventDefault();
    if (event.target.ariaLabel === "Also vary") addOffered();
    else event.target.form?.requestSubmit();
  };
  return [
    h(
      "form",
      { onsubmit, onkeydown },
      h("section", {}, queryForm()),
      h("div.toolbar.run", {}, controls()),
    ),
    remarks(local.problems),
    local.results && results(local.results),
  ];
}

function controls() {
  const { running } = local;
  if (!running)
    return h(
      "button.primary",
      { key: "search", id: "run", disabled: !hasAxes() },
      "Search",
    );
  const share = running.all
    ? Math.floor((100 * running.done) / running.all)
    : 0;
  return [
    h(
      "button",
      {
        key: "stop",
        id: "run",
        type: "button",
        onclick: () => (running.stop = true),
      },
      "Stop",
    ),
    h("progress", {
      "aria-label": "Progress",
      max: running.all || 1,
      value: running.done,
    }),
    h("span.help", {}, `${share}%`),
  ];
}

/** @param {"either" | "every" | "improve"} method */
async function run(method, effort = 1) {
  if (local.running || !hasAxes()) return;
  const [running, job, abort] = [
    { done: 0, all: 0, stop: false },
    randomId(),
    new AbortController(),
  ];
  Object.assign(local, { running, results: null, problems: [] });
  addOffered();
  await workspace.settled();
  const follow = async () => {
    const { done, all } = await workspace
      .ask("progress", { job, stop: running.stop })
      .catch(() => running);
    Object.assign(running, { done, all });
    redraw();
  };
  const timer = setInterval(follow, FOLLOW_EVERY_MS);
  workspace.addEventListener("begin", () => abort.abort(), {
    signal: abort.signal,
  });
  const [asked, stamp, { form }] = [query(), workspace.stamp(), workspace.view];
  const goals = [...asked.maximize, ...asked.minimize];
  const varied = asked.vary.map(({ written }) => written.split("=")[0]);
  // The goals and the limits come first, since they are what the designs are told apart by.
  const column = (/** @type {string} */ name, /** @type {number} */ at) => {
    const list = name.match(/^added to (.*)/)?.[1];
    const label = list
      ? `Added to ${fullLabel(list, form?.fields)}`
      : varied.includes(name)
        ? fullLabel(name, form?.fields)
        : figureLabel(name);
    return {
      at,
      label,
      rank: goals.includes(name) ? 0 : list ? 3 : varied.includes(name) ? 2 : 1,
    };
  };
  const outcome = await workspace
    .ask(
      "search",
      { ...workspace.draft(), ...asked, job, method, effort },
      abort.signal,
    )
    .then(
      (/** @type {Found} */ found) => {
        const columns = found.headings
          .map(column)
          .sort((a, b) => a.rank - b.rank);
        return {
          results: {
            ...found,
            stamp,
            columns,
            effort,
            canImprove: goals.length < 2,
          },
        };
      },
      (error) => ({ problems: problemsOf(error) }),
    );
  clearInterval(timer);
  abort.abort();
  if (local.running === running)
    Object.assign(local, outcome, { running: null });
  redraw();
}

/** @param {Results} results */
function results({
  columns,
  winners,
  notes,
  stamp,
  improved,
  stopped,
  effort,
  canImprove,
}) {
  const { vehicle } = workspace;
  const isCurrent = workspace.isCurrent(
    stamp,
    winners.map(({ text }) => text),
  );
  const open = async (/** @type {Winner} */ { text }) => {
    if (vehicle) await workspace.replace(vehicle, text);
    // On a wide screen the sheet is already visible, so the list of winners stays open.
    if (document.getElementById("tab-sheet")) showTab("sheet");
  };
  const row = (/** @type {Winner} */ winner, /** @type {number} */ index) =>
    h(
      "tr",
      { class: isCurrent && winner.text === vehicle?.text && "is-kept" },
      h(
        "td",
        {},
        link("Open", () => open(winner), {
          "aria-label": `Open winner ${index + 1}`,
          disabled: !isCurrent,
        }),
      ),
      columns.map(({ at }) =>
        h(
          "td",
          { class: winner.cells[at].length > 24 && "is-long" },
          winner.cells[at],
        ),
      ),
    );
  const head = h(
    "tr",
    {},
    h("td", {}),
    columns.map(({ label }) => h("th", { scope: "col" }, label)),
  );
  const old =
    "These results are old, because the vehicle or its rules have changed since. Search again, or undo the change.";
  return [
    !isCurrent && h("p.said.is-warning", { role: "status" }, old),
    h(
      "div",
      { role: "status" },
      notes.map((note) => h("p.help", {}, prose(withLabels(note)))),
    ),
    h(
      "p.actions",
      {},
      improved && [
        link("Look harder", () => run("improve", effort * 4)),
        link("Try every design", () => run("every")),
      ],
      stopped &&
        !improved &&
        canImprove &&
        link("Look for a good one, without trying them all", () =>
          run("improve"),
        ),
    ),
    winners.length > 0 &&
      h(
        "div.winners",
        { tabindex: 0 },
        h(
          "table.plain",
          {},
          h("thead", {}, head),
          h("tbody", {}, winners.map(row)),
        ),
      ),
  ];
}
