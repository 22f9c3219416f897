// Starts the page, and hands it the clicks and keys that no one element owns.

import { openFile } from "./editor/editor.js";
import { page, undoTarget } from "./frame.js";
import { namedBytes } from "./model/bytes.js";
import { isVehicleFile } from "./model/document.js";
import { followAddress, updateAddress } from "./navigation.js";
import { explain } from "./panels/explain.js";
import { newHouseRule } from "./panels/house.js";
import { save } from "./saving.js";
import { receiveVehicle } from "./sharing/receive.js";
import { dropped } from "./standalone/incoming.js";
import { makeRoomForShared, openFiles } from "./standalone/opening.js";
import { holdsOnlyCopy } from "./standalone/panel.js";
import {
  attempt,
  isForPlayers,
  redraw,
  standalone,
  workspace,
} from "./state.js";
import { draw, ignoreRepeats } from "./ui/dom.js";
import { fitTables } from "./ui/fit.js";

const LOOK_EVERY_MS = 300;

/** Whether what is being typed in a box must give way, because the text behind it has been replaced. */
let overrules = false;
let isDrawing = false;

function drawPage() {
  // Removing an element can fire its events, and those may ask for another drawing.
  if (isDrawing) return queueMicrotask(drawPage);
  isDrawing = true;
  try {
    draw(
      /** @type {Element} */ (document.getElementById("app")),
      page(),
      overrules,
    );
  } finally {
    isDrawing = false;
  }
  overrules &&= workspace.isBusy;
  // On paper a file and line are only words. Here they lead to the editor.
  for (const source of document.querySelectorAll("span[data-file]"))
    Object.assign(source, { tabIndex: 0, role: "link" });
  const mark = workspace.unsaved.length ? "• " : "";
  document.title = `${mark}${workspace.view.title ? `${workspace.view.title} – ` : ""}${standalone?.campaign?.title ?? "Wainwright"}`;
  document.body.ariaBusy = String(workspace.isBusy);
  updateAddress();
  fitTables();
}

ignoreRepeats();

// The server's fragments carry no handlers, only these attributes.
document.addEventListener("click", (event) => {
  const target = /** @type {Element} */ (event.target).closest(
    ".figure[data-path], [data-file], [data-change], a[href^='#']",
  );
  if (!(target instanceof HTMLElement)) return;
  event.preventDefault();
  const { path, file, line, change, formula } = target.dataset;
  if (path !== undefined) explain(path);
  else if (change) newHouseRule([change, formula ?? ""]);
  else if (file) openFile(file.replaceAll("\\", "/"), Number(line));
  else
    document
      .getElementById(target.getAttribute("href")?.slice(1) ?? "")
      ?.scrollIntoView();
});

document.addEventListener("keydown", (event) => {
  const target = /** @type {HTMLElement} */ (event.target);
  if (event.key === "Enter" && target.matches("span[data-file]")) {
    event.preventDefault();
    target.click();
  }
  if (
    !(event.ctrlKey || event.metaKey) ||
    event.altKey ||
    document.querySelector("dialog[open]")
  )
    return;
  // Other boxes hold a question and no part of a file, so they keep the browser's own undo.
  const hasOwnUndo = target.matches(
    "input:is([type=text], [type=search]):not(.form *)",
  );
  const [key, open] = [event.key.toLowerCase(), undoTarget()];
  if (key === "s") save(event.shiftKey);
  else if ((key === "z" || key === "y") && open && !hasOwnUndo)
    workspace.step(open, event.shiftKey || key === "y" ? "redo" : "undo");
  else return;
  event.preventDefault();
});

addEventListener("dragover", (event) => {
  if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
});
addEventListener("drop", async (event) => {
  const data = event.dataTransfer;
  if (!data?.types.includes("Files") || event.defaultPrevented) return;
  // Otherwise the browser would show the file in place of the page.
  event.preventDefault();
  if (document.querySelector("dialog[open]")) return;
  const [file] = data.files;
  if (standalone) openFiles(standalone, dropped(data));
  else if (file && isVehicleFile(file.name))
    receiveVehicle({ dropped: await namedBytes(file) });
});

addEventListener("beforeunload", (event) => {
  if (workspace.unsaved.length || (standalone && holdsOnlyCopy(standalone)))
    event.preventDefault();
});
addEventListener("resize", fitTables);
addEventListener("popstate", followAddress);

if (standalone) {
  const own = standalone;
  document.body.classList.toggle("for-players", isForPlayers);
  await attempt(() => makeRoomForShared(own));
  own.engine.addEventListener("change", redraw);
  own.folder.addEventListener("change", redraw);
  // The tests and the benchmark compare this engine with the program's.
  Object.assign(window, { askEngine: own.engine.post });
}
await workspace.recover();
workspace.addEventListener("replace", () => (overrules = true));
workspace.addEventListener("change", drawPage);
await followAddress();

(async () => {
  for (;;) {
    await new Promise((wake) => setTimeout(wake, LOOK_EVERY_MS));
    await workspace.files.look();
  }
})();
