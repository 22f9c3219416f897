// Keeps the address, the browser's history and the page in step.

import { attempt, editedFile, shown, workspace } from "./state.js";
import { closeDialog } from "./ui/dialog.js";

/** @import {OpenFile} from "./model/document.js" */

/** @type {Promise<unknown>} Each move waits for the one before, so the last one asked for wins. */
let moving = Promise.resolve();
let moves = 0;

function address() {
  const [{ vehicle }, edited] = [workspace, editedFile()];
  if (!vehicle) return location.pathname;
  const parts = new URLSearchParams({ file: vehicle.file });
  if (shown.tab !== "design") parts.set("tab", shown.tab);
  if (edited && edited !== vehicle) parts.set("rules", edited.file);
  return `${location.pathname}#${parts}`;
}

/** Makes the address name what is shown, unless the page is on its way somewhere else. */
export function updateAddress() {
  if (!moves && location.pathname + location.hash !== address())
    history.replaceState(null, "", address());
}

/** @param {() => Promise<unknown>} work */
function move(work) {
  moves++;
  moving = moving.then(() => attempt(() => work().finally(() => moves--)));
  return moving;
}

/**
 * Goes to a vehicle, or to the first page, so that Back returns.
 * @param {() => Promise<OpenFile | null>} find
 * @param {{tab?: string, rules?: string}} [options]
 */
export function goTo(find, options = {}) {
  return move(async () => {
    const vehicle = await find();
    const isMove = vehicle !== workspace.vehicle;
    await arrive(vehicle, options);
    if (isMove) history.pushState(null, "", address());
  });
}

/**
 * @param {OpenFile | null} vehicle
 * @param {{tab?: string | null, rules?: string | null}} options
 */
async function arrive(vehicle, { tab, rules }) {
  closeDialog();
  const edited = rules ? await workspace.open(rules).catch(() => null) : null;
  if (!vehicle) await workspace.recover();
  if (!vehicle || vehicle !== workspace.vehicle) await workspace.show(vehicle);
  if (edited) edited.isInUse = true;
  // A vehicle that has no form can be mended only in the editor.
  const isBroken = vehicle && !workspace.view.form && workspace.view.stamp;
  Object.assign(shown, {
    tab: tab ?? (isBroken ? "editor" : "design"),
    rules: edited,
  });
}

export function goHome() {
  return goTo(async () => null);
}

/** @param {string} file */
export function openVehicle(file) {
  return goTo(() => workspace.open(file));
}

/**
 * Opens a file of rules in the editor, with a vehicle's sheet beside it.
 * @param {string} file
 */
export function openRules(file) {
  return goTo(() => trialVehicle({ file }), { tab: "editor", rules: file });
}

/** @param {{file: string} | {ruleset: string}} rules */
export async function trialVehicle(rules) {
  if ("file" in rules) await workspace.open(rules.file);
  const { buffers } = workspace.draft();
  const vehicle = await workspace.fetch("trial", { ...rules, buffers });
  vehicle.isScratch = vehicle.status === "new" && !vehicle.isChanged;
  return vehicle;
}

/** Shows what the address names or, if that can't be opened, the first page. */
export function followAddress() {
  const parts = new URLSearchParams(location.hash.slice(1));
  const [file, tab, rules] = ["file", "tab", "rules"].map((key) =>
    parts.get(key),
  );
  return move(async () => {
    try {
      if (file && /\.rules$/i.test(file))
        await arrive(await trialVehicle({ file }), {
          tab: "editor",
          rules: file,
        });
      else
        await arrive(file ? await workspace.open(file) : null, { tab, rules });
    } catch (error) {
      await arrive(null, {});
      throw error;
    }
  });
}
