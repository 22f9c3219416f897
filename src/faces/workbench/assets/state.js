// The one workspace, and the little that the page knows besides: which tab and which file it shows.

import { post, problemsOf } from "./model/api.js";
import { Keeper } from "./model/keeper.js";
import { Workspace } from "./model/workspace.js";
import { startStandalone } from "./standalone/start.js";

/** @import {OpenFile} from "./model/document.js" */
/** @import {FolderListing} from "./model/types.js" */

/** @typedef {NonNullable<typeof standalone>} Standalone */

/** This is null in a page that came from a server. */
export const standalone = await startStandalone();
export const isForPlayers = Boolean(standalone?.campaign);

/** @type {FolderListing} A page with no server lists its folder later, so that no file there can keep it from opening. */
export const folder = standalone
  ? {
      folder: "",
      folder_id: standalone.folder.record.id,
      packs: [],
      vehicles: [],
    }
  : await post("shelf", {});

export function folderName() {
  return standalone?.folder.record.name ?? folder.folder;
}

export const workspace = new Workspace(
  standalone?.engine.post ??
    ((route, body, signal) =>
      post(route, { ...body, folder_id: folder.folder_id }, signal)),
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
