// The one workspace, and the little that the page knows besides: which tab and which file it shows.

import { post, problemsOf } from "./model/api.js";
import { Keeper } from "./model/keeper.js";
import { Workspace } from "./model/workspace.js";

/** @import {OpenFile} from "./model/document.js" */
/** @import {FolderListing} from "./model/types.js" */

/** @type {FolderListing} */
export const folder = await post("shelf", {});

export const workspace = new Workspace(
  (route, body, signal) =>
    post(route, { ...body, folder_id: folder.folder_id }, signal),
  new Keeper(() => localStorage, navigator.locks, folder.folder_id),
);

export function redraw() {
  workspace.dispatchEvent(new Event("change"));
}

/**
 * Makes a panel's own state, which starts afresh with each vehicle.
 * @template {object} T
 * @param {() => T} make
 */
export function perVehicle(make) {
  const local = make();
  workspace.addEventListener("begin", () => Object.assign(local, make()));
  return local;
}

export const shown = perVehicle(() => ({
  tab: "design",
  /** @type {OpenFile | null} The file of rules in the editor. With none, it has the vehicle. */
  rules: null,
}));

export function editedFile() {
  const { rules } = shown;
  const isOpen = rules && workspace.files.get(rules.file) === rules;
  return isOpen ? rules : workspace.vehicle;
}

/** @param {string} tab */
export function showTab(tab) {
  shown.tab = tab;
  redraw();
}

/**
 * Runs `work`, and shows the problems if a request fails.
 * @param {() => Promise<unknown>} work
 */
export async function attempt(work) {
  try {
    workspace.problems = [];
    await work();
  } catch (error) {
    const problems = problemsOf(error);
    // The server's absence has a notice of its own, which goes when it is back.
    if (!workspace.outage.length) workspace.problems = problems;
  }
  redraw();
}
