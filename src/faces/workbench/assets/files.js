// Opens, saves and watches files.

import { RequestError, post, problemsOf } from "./api.js";
import { askName, choose } from "./dialog.js";
import {
  attempt,
  begin,
  isChanged,
  openBuffers,
  redraw,
  refresh,
  reload,
  rewrite,
  settled,
  state,
} from "./state.js";

/** @import {FileBuffer} from "./state.js" */
/** @import {Revisions} from "./types.js" */

const WATCH_EVERY_MS = 300;

/**
 * @param {"open" | "new"} route
 * @param {object} body
 * @returns {Promise<FileBuffer>}
 */
export async function fetchBuffer(route, body) {
  const buffer = await post(route, body);
  return { ...buffer, saved: buffer.text };
}

/**
 * @param {"open" | "new"} route
 * @param {object} body
 */
export function start(route, body) {
  return attempt(async () => {
    await begin(await fetchBuffer(route, body));
    updateAddress();
  });
}

/** Puts the file's name in the address, so that reloading the page opens the same file. */
function updateAddress() {
  history.replaceState(
    null,
    "",
    state.vehicle?.revision
      ? `#${new URLSearchParams({ file: state.vehicle.file })}`
      : "/",
  );
}

export async function goHome() {
  await settled();
  const unsaved = openBuffers()
    .filter(isChanged)
    .map((buffer) => buffer.file);
  const warning = `Your changes to ${unsaved.join(" and ")} are not saved.`;
  if (
    unsaved.length &&
    (await choose("Leave without saving?", warning, ["Stay", "Leave"])) !==
      "Leave"
  )
    return;
  await attempt(async () => {
    state.listing = await post("shelf", {});
    await begin(null);
    updateAddress();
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
    for (const buffer of [...state.rules.values()].filter(isChanged))
      if (!(await saveInPlace(buffer))) return;
    const { vehicle } = state;
    if (vehicle && (renames || !vehicle.revision)) await saveAs(vehicle);
    else if (vehicle && isChanged(vehicle)) await saveInPlace(vehicle);
  });
  isSaving = false;
  updateAddress();
  await refresh();
}

/**
 * @param {FileBuffer} buffer
 * @param {string} file
 */
async function write(buffer, file) {
  const { text } = buffer;
  const saved = await post("save", {
    file,
    text,
    from: buffer.file,
    revision: file === buffer.file ? buffer.revision : null,
  });
  if (buffer.text === text) buffer.text = saved.text;
  // The undo history is dropped, because its texts name their rules relative to the old folder.
  if (saved.text !== text) [state.past, state.future] = [[], []];
  Object.assign(buffer, {
    file: saved.file,
    saved: saved.text,
    revision: saved.revision,
    hasConflict: false,
  });
}

/** @param {FileBuffer} buffer */
async function saveInPlace(buffer) {
  try {
    await write(buffer, buffer.file);
    return true;
  } catch (error) {
    if (!(error instanceof RequestError && error.status === 409)) throw error;
    return resolveConflict(buffer);
  }
}

/**
 * @param {FileBuffer} buffer
 * @returns {Promise<boolean>} Whether the page now holds nothing of this file that is unsaved.
 */
export async function resolveConflict(buffer) {
  const message = `${buffer.file} has been changed elsewhere, so saving would wipe that out.`;
  const answer = await choose("Two versions", message, [
    "Cancel",
    "Drop my changes",
    "Save mine as a copy",
  ]);
  if (answer === "Drop my changes") await takeFromDisk(buffer, true);
  else if (answer === "Save mine as a copy") await saveAs(buffer);
  await reload();
  return !isChanged(buffer);
}

/** @param {FileBuffer} buffer */
async function saveAs(buffer) {
  const [old, isVehicle] = [buffer.file, buffer === state.vehicle];
  const ending = isVehicle ? ".toml" : ".rules";
  const words = state.title.toLowerCase().match(/[\p{L}\p{N}]+/gu);
  const fresh =
    isVehicle && !buffer.revision && words
      ? old.replace(/[^/]*$/, words.join("-") + ending)
      : old;
  const suggestion = buffer.revision
    ? old.replace(/\.\w+$/, `-copy${ending}`)
    : fresh;
  await askName("Save as", "Save", suggestion, ending, (file) =>
    write(buffer, file),
  );
  if (!isVehicle) state.rules.delete(old);
  if (!isVehicle) state.rules.set(buffer.file, buffer);
  updateAddress();
}

/**
 * @param {FileBuffer} buffer
 * @param {boolean} discards Whether to discard unsaved changes.
 */
async function takeFromDisk(buffer, discards) {
  const disk = await fetchBuffer("open", { file: buffer.file });
  if (isChanged(buffer) && buffer.text !== disk.text && !discards)
    return void (buffer.hasConflict = true);
  if (buffer === state.vehicle) rewrite(disk.text);
  Object.assign(buffer, disk, { hasConflict: false });
}

/** Polls for changes that other programs make to the files in use. */
export async function watch() {
  let wasOffline = false;
  for (;;) {
    await new Promise((wake) => setTimeout(wake, WATCH_EVERY_MS));
    if (!state.vehicle || isSaving) continue;
    try {
      await checkForChanges();
      if (wasOffline) await attempt(refresh);
      wasOffline = false;
    } catch (error) {
      const problems = problemsOf(error);
      if (wasOffline || !(error instanceof RequestError) || error.status !== 0)
        continue;
      [wasOffline, state.requestProblems] = [true, problems];
      redraw();
    }
  }
}

async function checkForChanges() {
  const [open, watched, savesBefore] = [
    openBuffers().filter((buffer) => buffer.revision && !buffer.read_only),
    state.watch,
    saves,
  ];
  /** @type {Revisions} */
  const now = await post("revisions", {
    paths: [...Object.keys(watched), ...open.map((buffer) => buffer.file)],
  });
  await settled();
  if (saves !== savesBefore) return;
  const edited = open.filter(
    (buffer) =>
      now[buffer.file] &&
      now[buffer.file] !== buffer.revision &&
      !buffer.hasConflict,
  );
  for (const buffer of edited) await takeFromDisk(buffer, false);
  if (edited.length) await reload();
  else if (Object.keys(watched).some((path) => watched[path] !== now[path]))
    await refresh();
}
