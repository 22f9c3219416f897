// Keeps the address, the browser's history and the page in step.

import { isVehicleFile } from "./model/document.js";
import { receiveVehicle } from "./sharing/receive.js";
import { attempt, editedFile, shown, workspace } from "./state.js";
import { closeDialog } from "./ui/dialog.js";

/** @import {OpenFile} from "./model/document.js" */

/** @type {Promise<unknown>} Each move waits for the one before, so the last one asked for wins. */
let moving = Promise.resolve();
let moves = 0;

function address() {
  const [{ vehicle }, edited] = [workspace, editedFile()];
  const page = location.pathname + location.search;
  if (!vehicle) return page;
  const parts = new URLSearchParams({ file: vehicle.file });
  if (shown.tab !== "design") parts.set("tab", shown.tab);
  if (edited && edited !== vehicle) parts.set("rules", edited.file);
  return `${page}#${parts}`;
}

/** Makes the address name what is shown, unless the page is on its way somewhere else. */
export function updateAddress() {
  const { pathname, search, hash } = location;
  if (!moves && pathname + search + hash !== address())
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
    await arrive(vehicle, options, vehicle !== workspace.vehicle);
  });
}

/**
 * @param {OpenFile | null} vehicle
 * @param {{tab?: string | null, rules?: string | null}} options
 */
async function arrive(vehicle, { tab, rules }, isNewStep = false) {
  closeDialog();
  const edited = rules
    ? await workspace.files.open(rules).catch(() => null)
    : null;
  if (!vehicle) await workspace.recover();
  // This happens with the move itself, so that it can't undo a click made while the sheet is on its way.
  const place = () => {
    if (edited) edited.isInUse = true;
    Object.assign(shown, { tab: tab ?? "design", rules: edited });
    if (isNewStep) history.pushState(null, "", address());
  };
  if (vehicle && vehicle === workspace.vehicle) return place();
  workspace.addEventListener("begin", place, { once: true });
  await workspace.show(vehicle);
  // A vehicle that has no form can be mended only in the editor.
  if (shown.tab === "design" && workspace.view.stamp && !workspace.view.form)
    shown.tab = "editor";
}

export function goHome() {
  return goTo(async () => null);
}

/** @param {string} file */
export function openVehicle(file) {
  return goTo(() => workspace.files.open(file));
}

/** @param {string} ruleset */
export function newVehicle(ruleset) {
  return goTo(() => workspace.files.fetch("new", { ruleset }));
}

/**
 * Opens a file of rules in the editor, with a vehicle's sheet beside it.
 * @param {string} file
 */
export function openRules(file) {
  return goTo(() => trialVehicle({ file }), { tab: "editor", rules: file });
}

/** @param {string} file */
export function openVehicleOrRules(file) {
  return isVehicleFile(file) ? openVehicle(file) : openRules(file);
}

/** @param {{file: string} | {ruleset: string}} rules */
export async function trialVehicle(rules) {
  if ("file" in rules) await workspace.files.open(rules.file);
  const { buffers } = workspace.draft();
  const vehicle = await workspace.files.fetch("trial", { ...rules, buffers });
  vehicle.isScratch = vehicle.status === "new" && !vehicle.isChanged;
  return vehicle;
}

/** Shows what the address names or, if that can't be opened, the first page. */
export function followAddress() {
  const parts = new URLSearchParams(location.hash.slice(1));
  const [file, tab, rules, sent] = ["file", "tab", "rules", "vehicle"].map(
    (key) => parts.get(key),
  );
  return move(async () => {
    try {
      if (file && /\.rules$/i.test(file))
        await arrive(await trialVehicle({ file }), {
          tab: "editor",
          rules: file,
        });
      else
        await arrive(file ? await workspace.files.open(file) : null, {
          tab,
          rules,
        });
      if (sent) void receiveVehicle({ pasted: sent });
    } catch (error) {
      await arrive(null, {});
      throw error;
    }
  });
}
