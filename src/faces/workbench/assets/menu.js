// The menu of things to do with the open vehicle.

import { showWritten } from "./editor/editor.js";
import { goTo } from "./navigation.js";
import { revert, save, saveVehicle } from "./saving.js";
import { sendVehicle } from "./sharing/send.js";
import { downloadFile } from "./standalone/downloads.js";
import { attempt, isForPlayers, standalone, workspace } from "./state.js";
import { closeDialog, showDialog } from "./ui/dialog.js";
import { h } from "./ui/dom.js";
import { download } from "./ui/transfer.js";
import { baseName } from "./ui/words.js";

/** @import {OpenFile} from "./model/document.js" */

/** Each has its name for the server, its file's ending, and what it is good for. */
const FORMATS = [
  [
    "html",
    ".html",
    "Web page",
    "to read or print, with every figure explained",
  ],
  ["markdown", ".md", "Markdown", "for a wiki or your notes"],
  ["text", ".txt", "Plain text", "for anywhere"],
  ["summary", "-summary.txt", "One line", "to paste into a chat"],
  ["csv", ".csv", "CSV", "for a spreadsheet"],
  ["json", "-sheet.json", "JSON", "for programs"],
];

/** @param {OpenFile} vehicle */
export function vehicleMenu(vehicle) {
  const entry = (
    /** @type {string} */ text,
    /** @type {() => unknown} */ act,
    disabled = false,
  ) => {
    const onclick = () => {
      document.getElementById("menu")?.hidePopover();
      act();
    };
    return h("button", { disabled, onclick }, text);
  };
  const [lacksSheet, page] = [workspace.view.isSheetStale, standalone];
  return [
    h("button.quiet", { popovertarget: "menu", "data-repeats": true }, "More"),
    h(
      "div.menu",
      { id: "menu", popover: "auto" },
      isForPlayers && entry("Send to your GM…", sendVehicle),
      entry("Save as…", () => save(true)),
      entry("Print", () => print(), lacksSheet),
      entry("Download the sheet…", () => downloadSheet(vehicle), lacksSheet),
      page &&
        entry("Download its file", () => downloadFile(page, vehicle.file)),
      entry("Make a variant", () => makeVariant(vehicle)),
      !isForPlayers &&
        entry("Turn it into an example", makeExample, lacksSheet),
      entry("Revert the vehicle", () => revert(vehicle), !vehicle.isChanged),
    ),
  ];
}

/** @param {OpenFile} vehicle */
async function downloadSheet(vehicle) {
  const choice = (/** @type {string[]} */ [format, , name, use]) =>
    h(
      "button",
      { onclick: () => closeDialog(format) },
      h("b", {}, name),
      " ",
      h("span.help", {}, use),
    );
  const format = await showDialog(() =>
    h(
      "div.question",
      {},
      h("h2", { id: "dialog-title" }, "Download the sheet"),
      h("div.choices", {}, FORMATS.map(choice)),
      h(
        "div.buttons",
        {},
        h("button", { onclick: () => closeDialog() }, "Cancel"),
      ),
    ),
  );
  const ending = FORMATS.find(([name]) => name === format)?.[1];
  if (!ending) return;
  await attempt(async () => {
    await workspace.settled();
    const { text } = await workspace.ask("sheet", {
      ...workspace.draft(),
      format,
    });
    download(baseName(vehicle.file).replace(/\.\w+$/, ending), [text]);
  });
}

/**
 * A variant starts from a file, so its base is saved first.
 * @param {OpenFile} vehicle
 */
async function makeVariant(vehicle) {
  if (await saveVehicle())
    await goTo(() => workspace.files.fetch("variant", { file: vehicle.file }));
}

export function makeExample() {
  return attempt(() => showWritten("example", {}));
}
