// The frame of the page: its bar, its notices and its tabs.

import { editor } from "./editor/editor.js";
import { popups } from "./editor/assist.js";
import { home } from "./home.js";
import { vehicleMenu } from "./menu.js";
import { goHome } from "./navigation.js";
import { form } from "./panels/form.js";
import { houseRules } from "./panels/house.js";
import { plot } from "./panels/plot.js";
import { roll, rolledFields } from "./panels/roll.js";
import { isSearching, search } from "./panels/search.js";
import { sheet, verdictBar } from "./panels/sheet.js";
import { tables } from "./panels/tables.js";
import { tests } from "./panels/tests.js";
import { fileNotices, save } from "./saving.js";
import { sendVehicle } from "./sharing/send.js";
import { standaloneNotices } from "./standalone/panel.js";
import {
  editedFile,
  isForPlayers,
  perVehicle,
  redraw,
  showTab,
  shown,
  standalone,
  workspace,
} from "./state.js";
import { dialog } from "./ui/dialog.js";
import { focus, h, keepsScroll } from "./ui/dom.js";
import { counted, link, remarks } from "./ui/words.js";

/** @import {Child} from "./ui/dom.js" */
/** @import {OpenFile} from "./model/document.js" */

const ICON = document.querySelector("link[rel=icon]")?.getAttribute("href");

/** @type {Record<string, [string, () => Child]>} */
const PANELS = {
  design: ["Design", form],
  sheet: ["Sheet", () => null],
  ...(!isForPlayers && { house: ["House rules", houseRules] }),
  editor: ["Editor", editor],
  tables: [isForPlayers ? "Rules" : "Tables", tables],
  ...(!isForPlayers && { tests: ["Tests", tests] }),
  roll: ["Roll", roll],
  plot: ["Plot", plot],
  search: ["Search", search],
};

const scrolled = perVehicle(() =>
  Object.fromEntries(
    Object.keys(PANELS).map((tab) => [tab, { top: 0, left: 0 }]),
  ),
);

/** With no room for two columns, the sheet has a tab of its own. */
const narrow = matchMedia("(max-width: 59.99rem)");
narrow.addEventListener("change", redraw);

export function page() {
  const { vehicle } = workspace;
  const brand = h(
    "button.brand",
    { "aria-label": "Wainwright: all vehicles", onclick: goHome },
    h("img", { src: ICON, alt: "" }),
    h("span", {}, "Wainwright"),
  );
  return [
    h("header.top", {}, brand, vehicle && commands(vehicle)),
    h("div.notices", {}, notices()),
    vehicle ? workbench() : home(),
    popups(),
    dialog(),
  ];
}

/** Returns the file that Undo acts on. */
export function undoTarget() {
  return shown.tab === "editor" ? editedFile() : workspace.vehicle;
}

/** @param {OpenFile} vehicle */
function commands(vehicle) {
  const [{ status }, open] = [workspace, undoTarget() ?? vehicle];
  const step = (
    /** @type {"undo" | "redo"} */ way,
    /** @type {string} */ title,
    /** @type {string} */ sign,
    /** @type {number} */ count,
  ) =>
    h(
      "button.quiet",
      {
        "aria-label": title,
        title,
        "data-repeats": true,
        disabled: !count,
        onclick: () => workspace.step(open, way),
      },
      sign,
    );
  return [
    h(
      "p.file",
      {},
      h("span", { title: vehicle.file }, vehicle.file),
      h("span.badge", { class: `is-${status}`, role: "status" }, status),
    ),
    step("undo", "Undo", "↶", open.past.length + open.queue.length),
    step("redo", "Redo", "↷", open.future.length),
    vehicleMenu(vehicle),
    isForPlayers &&
      h("button.send", { onclick: sendVehicle }, "Send to your GM"),
    h("button.primary", { onclick: () => save(false) }, "Save"),
  ];
}

function notices() {
  const { outage, problems, dropped, vehicle, unsaved, inPlay } = workspace;
  const elsewhere = vehicle
    ? unsaved.filter((open) => !inPlay.includes(open))
    : [];
  const waiting = outage.length > 0 && vehicle?.queue.length;
  const note = (/** @type {Child} */ content) =>
    h("p.said.is-note", { role: "status" }, content);
  return [
    remarks([...outage, ...problems]),
    Boolean(waiting) &&
      note(`${counted(Number(waiting), "change")} will show when it is back.`),
    fileNotices(),
    standalone && standaloneNotices(standalone),
    dropped.length > 0 &&
      note(
        `These went with the house rule: ${dropped.join(", ")}. Undo brings them back.`,
      ),
    elsewhere.length > 0 &&
      note([
        `You also have unsaved changes to ${elsewhere.map(({ file }) => file).join(", ")}. `,
        link("See them", goHome),
      ]),
  ];
}

function workbench() {
  if (
    !Object.hasOwn(PANELS, shown.tab) ||
    (shown.tab === "sheet" && !narrow.matches)
  )
    shown.tab = "design";
  const { tab } = shown;
  const panel = h(
    "div.panel",
    {
      key: tab,
      id: "panel",
      class: `for-${tab}`,
      role: "tabpanel",
      "aria-labelledby": `tab-${tab}`,
      ...keepsScroll(scrolled[tab]),
    },
    PANELS[tab][1](),
  );
  const values = h(
    "datalist",
    { id: "values" },
    workspace.view.form?.values.map((value) => h("option", { value })),
  );
  return h(
    "main.bench",
    { key: "bench", class: `shows-${tab}` },
    h("div.work", {}, tabs(), panel),
    sheet(scrolled.sheet, tab === "sheet" || !narrow.matches),
    verdictBar(),
    values,
  );
}

function tabs() {
  const names = Object.keys(PANELS).filter(
    (name) =>
      (name !== "sheet" || narrow.matches) &&
      (name !== "roll" || shown.tab === name || rolledFields().length),
  );
  const onkeydown = (/** @type {KeyboardEvent} */ event) => {
    const at = names.indexOf(shown.tab);
    const to = {
      ArrowLeft: at - 1,
      ArrowRight: (at + 1) % names.length,
      Home: 0,
      End: -1,
    }[event.key];
    if (to === undefined || event.altKey) return;
    showTab(names.at(to) ?? shown.tab);
    focus(`tab-${shown.tab}`);
  };
  const on = workspace.view.ruleset?.switches.filter((rule) => rule.on).length;
  const tab = (/** @type {string} */ name) =>
    h(
      "button",
      {
        id: `tab-${name}`,
        role: "tab",
        "aria-selected": name === shown.tab,
        "aria-controls": "panel",
        tabindex: name === shown.tab ? 0 : -1,
        onclick: () => showTab(name),
      },
      PANELS[name][0],
      name === "house" && Boolean(on) && h("span.badge", {}, String(on)),
      name === "search" &&
        isSearching() && [" ", h("span.badge.is-needed", {}, "running")],
    );
  return h(
    "div.tabs",
    { role: "tablist", "aria-label": "Tools", onkeydown },
    names.map(tab),
  );
}
