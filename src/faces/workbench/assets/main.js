// The frame of the page: its bar, its tabs and the sheet.

import { dialog } from "./dialog.js";
import { draw, focus, h } from "./dom.js";
import { editor, openFile } from "./editor.js";
import { explain } from "./explain.js";
import { goHome, save, resolveConflict, start, watch } from "./files.js";
import { form, fullLabel, reveal } from "./form.js";
import { home } from "./home.js";
import { houseRules } from "./house.js";
import { plot } from "./plot.js";
import { roll, rolledFields, throwDice } from "./roll.js";
import { search } from "./search.js";
import {
  allFields,
  attempt,
  events,
  isChanged,
  openBuffers,
  redraw,
  showTab,
  state,
  stepHistory,
} from "./state.js";
import { remarks } from "./words.js";

/** @import {Child} from "./dom.js" */
/** @import {FileBuffer} from "./state.js" */
/** @import {Field} from "./types.js" */

/** @type {Record<string, [string, () => Child]>} */
const PANELS = {
  design: ["Design", form],
  sheet: ["Sheet", () => null],
  house: ["House rules", houseRules],
  editor: ["Editor", editor],
  roll: ["Roll", roll],
  plot: ["Plot", plot],
  search: ["Search", search],
};

/** With no room for two columns, the sheet has a tab of its own. */
const narrow = matchMedia("(max-width: 59.99rem)");

function page() {
  const { vehicle, listing } = state;
  const brand = h(
    "button.brand",
    { "aria-label": "Wainwright: all vehicles", onclick: goHome },
    h("img", { src: "/wheel.svg", alt: "" }),
    h("span", {}, "Wainwright"),
  );
  return [
    h("header.top", {}, brand, vehicle && commands(vehicle)),
    h(
      "div.notices",
      {},
      remarks(state.requestProblems),
      openBuffers().map(conflictNotice),
    ),
    vehicle ? workbench() : listing && home(listing),
    dialog(),
  ];
}

/** @param {FileBuffer} vehicle */
function commands(vehicle) {
  const status = openBuffers().some(isChanged)
    ? "unsaved"
    : vehicle.revision
      ? "saved"
      : "new";
  return [
    h(
      "p.file",
      {},
      h("span", {}, vehicle.file),
      h("span.badge", { class: `is-${status}`, role: "status" }, status),
    ),
    h(
      "button.quiet",
      {
        "aria-label": "Undo",
        title: "Undo",
        disabled: !state.past.length,
        onclick: () => stepHistory("past"),
      },
      "↶",
    ),
    h(
      "button.quiet.roomy",
      {
        "aria-label": "Redo",
        title: "Redo",
        disabled: !state.future.length,
        onclick: () => stepHistory("future"),
      },
      "↷",
    ),
    h("button.quiet.roomy", { onclick: () => print() }, "Print"),
    h("button.quiet", { onclick: () => save(true) }, "Save as"),
    h("button.primary", { onclick: () => save(false) }, "Save"),
  ];
}

/** @param {FileBuffer} buffer */
function conflictNotice(buffer) {
  const decide = h(
    "button.link",
    { onclick: () => attempt(() => resolveConflict(buffer)) },
    "Decide what to keep",
  );
  return (
    buffer.hasConflict &&
    h(
      "p.said.is-warning",
      { role: "alert" },
      `${buffer.file} has been changed elsewhere, and here too. `,
      decide,
    )
  );
}

function workbench() {
  if (state.tab === "sheet" && !narrow.matches) state.tab = "design";
  const panel = h(
    "div.panel",
    {
      key: state.tab,
      id: "panel",
      class: `for-${state.tab}`,
      role: "tabpanel",
      "aria-labelledby": `tab-${state.tab}`,
    },
    PANELS[state.tab][1](),
  );
  const values = h(
    "datalist",
    { id: "values" },
    state.form?.values.map((value) => h("option", { value })),
  );
  return h(
    "main.bench",
    { key: "bench", class: state.tab === "sheet" && "shows-sheet" },
    h("div.work", {}, tabs(), panel),
    sheet(),
    verdictBar(),
    values,
  );
}

function tabs() {
  const names = Object.keys(PANELS).filter(
    (name) =>
      (name !== "sheet" || narrow.matches) &&
      (name !== "roll" || state.tab === name || rolledFields().length),
  );
  const onkeydown = (/** @type {KeyboardEvent} */ event) => {
    const at = names.indexOf(state.tab);
    const to = {
      ArrowLeft: at - 1,
      ArrowRight: (at + 1) % names.length,
      Home: 0,
      End: -1,
    }[event.key];
    if (to === undefined) return;
    showTab(names.at(to) ?? state.tab);
    focus(`tab-${state.tab}`);
  };
  const on = state.ruleset?.switches.filter((rule) => rule.on).length;
  const tab = (/** @type {string} */ name) =>
    h(
      "button",
      {
        id: `tab-${name}`,
        role: "tab",
        "aria-selected": name === state.tab,
        "aria-controls": "panel",
        tabindex: name === state.tab ? 0 : -1,
        onclick: () => showTab(name),
      },
      PANELS[name][0],
      name === "house" && Boolean(on) && h("span.badge", {}, String(on)),
    );
  return h(
    "div.tabs",
    { role: "tablist", "aria-label": "Tools", onkeydown },
    names.map(tab),
  );
}

function sheet() {
  const needed = allFields().filter((field) => field.needed);
  const link = (/** @type {Field} */ field) => [
    " ",
    h("button.chip", { onclick: () => reveal(field) }, fullLabel(field)),
  ];
  const dice = needed.some((field) => field.rolled) && [
    h("button.primary", { onclick: throwDice }, "Roll the dice"),
    " or give:",
  ];
  return h(
    "section.outcome",
    { "aria-label": "Sheet" },
    state.stale &&
      state.sheet &&
      h(
        "p.stale-note",
        { role: "status" },
        h("b", {}, "Stale. "),
        "This is the last good sheet. It will catch up once the mistake is mended.",
      ),
    remarks(state.problems),
    needed.length > 0 &&
      h(
        "p.wanting",
        {},
        dice || "Still to give:",
        needed.slice(0, 12).map(link),
      ),
    state.sheet &&
      h("div.leaf", {
        class: state.stale && "is-stale",
        html: state.sheet.html,
        inert: state.stale,
      }),
  );
}

/** Draws the verdict, for when the sheet is out of sight. */
function verdictBar() {
  const { sheet, stale } = state;
  const verdict =
    stale || !sheet ? "Stale: there is a mistake to mend." : sheet.verdict;
  const kind =
    stale || !sheet ? "is-warning" : sheet.legal ? "is-legal" : "is-violation";
  return h(
    "button.glance",
    { class: kind, onclick: () => showTab("sheet") },
    h("b", { "aria-live": "polite" }, verdict),
    h("span", {}, sheet?.summary),
  );
}

/** @param {boolean} overrule */
function drawPage(overrule) {
  draw(
    /** @type {Element} */ (document.getElementById("app")),
    page(),
    overrule,
  );
  // On paper a file and line are only words. Here they lead to the editor.
  for (const source of document.querySelectorAll("span[data-file]"))
    Object.assign(source, { tabIndex: 0, role: "link" });
  document.title = state.vehicle
    ? `${openBuffers().some(isChanged) ? "• " : ""}${state.title} – Wainwright`
    : "Wainwright";
}

events.addEventListener("draw", () => drawPage(false));
events.addEventListener("overrule", () => drawPage(true));
narrow.addEventListener("change", redraw);

// The server's fragments carry no handlers, only these attributes.
document.addEventListener("click", (event) => {
  const target = /** @type {Element} */ (event.target).closest(
    ".figure[data-path], [data-file]",
  );
  if (!(target instanceof HTMLElement)) return;
  event.preventDefault();
  const { path, file, line } = target.dataset;
  if (path !== undefined) explain(path);
  else if (file) openFile(file.replaceAll("\\", "/"), Number(line));
});

document.addEventListener("keydown", (event) => {
  const target = /** @type {HTMLElement} */ (event.target);
  if (event.key === "Enter" && target.matches("span[data-file]")) {
    event.preventDefault();
    target.click();
  }
  if (
    !(event.ctrlKey || event.metaKey) ||
    !state.vehicle ||
    document.querySelector("dialog[open]")
  )
    return;
  const isInText = target.matches(
    "textarea, input[type=text], input[type=search]",
  );
  const key = event.key.toLowerCase();
  if (key === "s") save(event.shiftKey);
  else if (key === "z" && !isInText)
    stepHistory(event.shiftKey ? "future" : "past");
  else return;
  event.preventDefault();
});

addEventListener("beforeunload", (event) => {
  if (openBuffers().some(isChanged)) event.preventDefault();
});

const file = new URLSearchParams(location.hash.slice(1)).get("file");
if (file) await start("open", { file });
if (!state.vehicle) {
  const { requestProblems } = state;
  await goHome();
  state.requestProblems.push(...requestProblems);
  redraw();
}
watch();
