// Saves and reverts, with the questions that those may need.

import { RequestError } from "./model/api.js";
import { impactList } from "./panels/impact.js";
import { attempt, shown, workspace } from "./state.js";
import { askFor, choose } from "./ui/dialog.js";
import { h } from "./ui/dom.js";
import { link, prose, slug } from "./ui/words.js";

/** @import {OpenFile} from "./model/document.js" */
/** @import {Impact} from "./panels/impact.js" */

let isSaving = false;

/**
 * Saves every rules file that has been changed, and then the vehicle.
 * @param {boolean} renames Whether to ask for a new name for the vehicle.
 */
export async function save(renames) {
  if (isSaving) return;
  isSaving = true;
  await attempt(async () => {
    await workspace.settled();
    await workspace.files.look();
    const hadRules = workspace.unsaved.some((open) => !open.isVehicle);
    const { vehicle } = workspace;
    if (!(await saveRules()) || !vehicle) return;
    const isOnlyATrial =
      !vehicle.holdsWork &&
      (hadRules || (shown.tab === "editor" && shown.rules));
    if (renames || (vehicle.status === "new" && !isOnlyATrial))
      await saveAs(vehicle);
    else if (vehicle.holdsWork) await saveInPlace(vehicle);
  }).finally(() => (isSaving = false));
}

/** @returns {Promise<boolean>} Whether they are all saved now. */
export async function saveRules() {
  const rules = workspace.unsaved.filter((open) => !open.isVehicle);
  if (rules.length && !(await acceptsImpact())) return false;
  for (const open of rules) if (!(await saveInPlace(open))) return false;
  return true;
}

/** @returns {Promise<boolean>} Whether the vehicle is saved now. */
export async function saveVehicle() {
  await workspace.settled();
  const { vehicle } = workspace;
  if (vehicle?.status !== "saved") await save(vehicle?.status === "new");
  return vehicle?.status === "saved";
}

/** The open vehicle's own sheet has shown what happens to it, so only the others call for a question. */
async function acceptsImpact() {
  const { file, buffers } = workspace.draft();
  /** @type {Impact} */
  const impact = await workspace.ask("impact", { buffers });
  if (impact.vehicles.every((vehicle) => vehicle.file === file)) return true;
  const title = "These rules change other vehicles";
  return (
    (await choose(title, impactList(impact), ["Cancel", "Save"])) === "Save"
  );
}

/** @param {OpenFile} open */
async function saveInPlace(open) {
  if (open.status === "conflict") return resolveConflict(open);
  try {
    await workspace.write(open);
    return true;
  } catch (error) {
    await workspace.files.look();
    if (!(error instanceof RequestError) || error.status !== 409) throw error;
    if (open.disk?.revision === open.base.revision) return !open.holdsWork;
    if (!open.disk) throw error;
    return resolveConflict(open);
  }
}

/**
 * @param {OpenFile} open
 * @returns {Promise<boolean>} Whether the page now holds nothing of this file that is unsaved.
 */
async function resolveConflict(open) {
  const message = `\`${open.file}\` has been changed elsewhere, so saving would wipe that out.`;
  const answer = await choose("Two versions", prose(message), [
    "Cancel",
    "Drop my changes",
    "Save mine as a copy",
  ]);
  if (answer === "Drop my changes") await workspace.revert(open);
  else if (answer === "Save mine as a copy") await saveAs(open);
  return !open.holdsWork;
}

/** @param {OpenFile} open */
function saveAs(open) {
  const ending = open.file.match(/\.\w+$/)?.[0] ?? "";
  const stem = open.file.slice(0, -ending.length);
  const title = open === workspace.vehicle && slug(workspace.view.title);
  const name = open.disk
    ? `${stem}-copy`
    : title
      ? stem.replace(/[^/]*$/, title)
      : stem;
  const blanks = [{ label: "File name", value: name + ending, ending }];
  return askFor({ title: "Save as", verb: "Save", blanks }, (file) =>
    workspace.write(open, file),
  );
}

/**
 * It asks first, unless Undo is at hand to bring the text back.
 * @param {OpenFile} open
 */
export async function revert(open) {
  const isUndoable =
    workspace.vehicle && (open.disk || open === workspace.vehicle);
  const loss = open.disk
    ? "has changes that are not saved, and they"
    : "is not on the disk, so all of it";
  const message = prose(`\`${open.file}\` ${loss} will be lost.`);
  if (
    isUndoable ||
    (await choose("Discard it?", message, ["Keep it", "Discard"])) === "Discard"
  )
    await workspace.revert(open);
}

/** Says what has happened to files behind the page's back. Each notice lasts exactly as long as its cause. */
export function fileNotices() {
  const notice = (
    /** @type {string} */ text,
    /** @type {import("./ui/dom.js").Child} */ action,
  ) => h("p.said.is-warning", { role: "alert" }, prose(text), " ", action);
  const about = (/** @type {OpenFile} */ open) => {
    if (open.status === "conflict")
      return notice(
        `\`${open.file}\` has been changed elsewhere, and here too.`,
        link("Decide what to keep", () => attempt(() => resolveConflict(open))),
      );
    return (
      open.status === "missing" &&
      notice(
        `\`${open.file}\` has been moved or deleted. Save will write it again.`,
        open !== workspace.vehicle && link("Let it go", () => revert(open)),
      )
    );
  };
  const { hasFailed, waiting } = workspace.files.keeper;
  return [
    workspace.inPlay.map(about),
    hasFailed &&
      notice(
        "This browser won't store your unsaved work, so a reload would lose it. Save soon.",
        null,
      ),
    waiting.map((file) =>
      notice(
        `Another window left different changes to \`${file}\`. They will show on the first page once yours are saved or reverted.`,
        null,
      ),
    ),
  ];
}
