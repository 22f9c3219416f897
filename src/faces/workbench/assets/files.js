// Opens, saves and watches files.

import { Refusal, ask, problemsOf } from "./api.js";
import { askName, choose } from "./dialog.js";
import { attempt, begin, isChanged, papers, redraw, refresh, reload, rewrite, settled, state } from "./state.js";

/** @import {Paper} from "./state.js" */
/** @import {Revisions} from "./types.js" */

const WATCH_EVERY_MS = 300;

/**
 * @param {"open" | "new"} route
 * @param {object} body
 * @returns {Promise<Paper>}
 */
export async function fetchPaper(route, body) {
  const paper = await ask(route, body);
  return { ...paper, saved: paper.text };
}

/**
 * @param {"open" | "new"} route
 * @param {object} body
 */
export function start(route, body) {
  return attempt(async () => {
    await begin(await fetchPaper(route, body));
    remember();
  });
}

/** Puts the file's name in the address, so that reloading the page opens the same file. */
function remember() {
  history.replaceState(null, "", state.vehicle?.revision ? `#${new URLSearchParams({ file: state.vehicle.file })}` : "/");
}

export async function goHome() {
  await settled();
  const unsaved = papers().filter(isChanged).map((paper) => paper.file);
  const warning = `Your changes to ${unsaved.join(" and ")} are not saved.`;
  if (unsaved.length && (await choose("Leave without saving?", warning, ["Stay", "Leave"])) !== "Leave") return;
  await attempt(async () => {
    state.shelf = await ask("shelf", {});
    await begin(null);
    remember();
  });
}

/** The watcher checks these, so that it does not take the page's own save for an outside change. */
let saves = 0;
let isSaving = false;

/**
 * Saves the vehicle, and every rules file that has been changed.
 * @param {boolean} renames
 */
export async function save(renames) {
  if (isSaving) return;
  [isSaving, saves] = [true, saves + 1];
  await settled();
  await attempt(async () => {
    for (const paper of [...state.rules.values()].filter(isChanged)) if (!(await saveInPlace(paper))) return;
    const { vehicle } = state;
    if (vehicle && (renames || !vehicle.revision)) await saveAs(vehicle);
    else if (vehicle && isChanged(vehicle)) await saveInPlace(vehicle);
  });
  isSaving = false;
  remember();
  await refresh();
}

/**
 * @param {Paper} paper
 * @param {string} file
 */
async function write(paper, file) {
  const { text } = paper;
  const saved = await ask("save", { file, text, from: paper.file, revision: file === paper.file ? paper.revision : null });
  if (paper.text === text) paper.text = saved.text;
  // The undo history is dropped, because its texts name their rules relative to the old folder.
  if (saved.text !== text) [state.past, state.future] = [[], []];
  Object.assign(paper, { file: saved.file, saved: saved.text, revision: saved.revision, clashes: false });
}

/** @param {Paper} paper */
async function saveInPlace(paper) {
  try {
    await write(paper, paper.file);
    return true;
  } catch (error) {
    if (!(error instanceof Refusal && error.status === 409)) throw error;
    return settleClash(paper);
  }
}

/**
 * @param {Paper} paper
 * @returns {Promise<boolean>} Whether the page now holds nothing of this file that is unsaved.
 */
export async function settleClash(paper) {
  const message = `${paper.file} has been changed elsewhere, so saving would wipe that out.`;
  const answer = await choose("Two versions", message, ["Cancel", "Drop my changes", "Save mine as a copy"]);
  if (answer === "Drop my changes") await takeFromDisk(paper, true);
  else if (answer === "Save mine as a copy") await saveAs(paper);
  await reload();
  return !isChanged(paper);
}

/** @param {Paper} paper */
async function saveAs(paper) {
  const [old, isVehicle] = [paper.file, paper === state.vehicle];
  const ending = isVehicle ? ".toml" : ".rules";
  const words = state.title.toLowerCase().match(/[\p{L}\p{N}]+/gu);
  const fresh = isVehicle && !paper.revision && words ? old.replace(/[^/]*$/, words.join("-") + ending) : old;
  const suggestion = paper.revision ? old.replace(/\.\w+$/, `-copy${ending}`) : fresh;
  await askName("Save as", "Save", suggestion, ending, (file) => write(paper, file));
  if (!isVehicle) state.rules.delete(old);
  if (!isVehicle) state.rules.set(paper.file, paper);
  remember();
}

/**
 * @param {Paper} paper
 * @param {boolean} discards Whether to discard unsaved changes.
 */
async function takeFromDisk(paper, discards) {
  const disk = await fetchPaper("open", { file: paper.file });
  if (isChanged(paper) && paper.text !== disk.text && !discards) return void (paper.clashes = true);
  if (paper === state.vehicle) rewrite(disk.text);
  Object.assign(paper, disk, { clashes: false });
}

/** Polls for changes that other programs make to the files in use. */
export async function watch() {
  let wasAway = false;
  for (;;) {
    await new Promise((wake) => setTimeout(wake, WATCH_EVERY_MS));
    if (!state.vehicle || isSaving) continue;
    try {
      await look();
      if (wasAway) await attempt(refresh);
      wasAway = false;
    } catch (error) {
      const problems = problemsOf(error);
      if (wasAway || !(error instanceof Refusal) || error.status !== 0) continue;
      [wasAway, state.trouble] = [true, problems];
      redraw();
    }
  }
}

async function look() {
  const [open, watched, savesBefore] = [papers().filter((paper) => paper.revision && !paper.read_only), state.watch, saves];
  /** @type {Revisions} */
  const now = await ask("revisions", { paths: [...Object.keys(watched), ...open.map((paper) => paper.file)] });
  await settled();
  if (saves !== savesBefore) return;
  const edited = open.filter((paper) => now[paper.file] && now[paper.file] !== paper.revision && !paper.clashes);
  for (const paper of edited) await takeFromDisk(paper, false);
  if (edited.length) await reload();
  else if (Object.keys(watched).some((path) => watched[path] !== now[path])) await refresh();
}
