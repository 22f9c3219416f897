// The changes that the form can ask for, and the edits that the server is sent for them.

import { plainProblem } from "./api.js";

/** @import {Keys, List, Ref} from "./items.js" */
/** @import {Edit, Path} from "./types.js" */

/**
 * @typedef {{kind: "set", ref: Ref, value: unknown, typed?: string}
 *   | {kind: "add", ref: Ref}
 *   | {kind: "move", ref: Ref, by: number}
 *   | {kind: "duplicate", ref: Ref, name?: string}
 *   | {kind: "keep", ref: Ref, keep: boolean}
 *   | {kind: "waive", name: string, on: boolean}
 *   | {kind: "rules", edit: Edit, run?: string}
 *   | {kind: "undo" | "redo"}} Change
 */

/**
 * Whether a change can be sent only once the keys describe the present text.
 * @param {Change} change
 */
export function needsKeys(change) {
  return change.kind === "waive" || ("ref" in change && change.ref.length > 1);
}

/**
 * Turns a change into edits, and alters the keys to describe the text that those will make.
 * @param {Keys} keys
 * @param {Change} change
 * @returns {Edit[] | null} This is null if the item is gone.
 */
export function toEdits(keys, change) {
  if (change.kind === "rules") return [change.edit];
  if (change.kind === "waive") {
    const others = keys.waived.filter((name) => name !== change.name);
    keys.waived = change.on ? [...others, change.name] : others;
    return [
      { path: ["waive"], value: keys.waived.length ? keys.waived : null },
    ];
  }
  if (!("ref" in change)) return [];
  /** @type {Edit[]} */
  const edits = [];
  /** @type {Path} */
  const path = [];
  /** @type {List | undefined} */
  let list;
  let isNew = false;
  for (const [depth, step] of change.ref.entries()) {
    list = keys.lists[change.ref.slice(0, depth).join("/")];
    if (list?.supplied !== undefined && change.kind !== "keep") {
      edits.push({ path: [...path], value: list.supplied });
      delete list.supplied;
    }
    if (typeof step === "string") path.push(step);
    else if (list?.keys.includes(step)) path.push(list.keys.indexOf(step));
    else if (list?.spare === step) {
      path.push(list.keys.length + list.more);
      isNew = true;
    } else return null;
  }
  const [at, isElement] = [
    Number(path.at(-1)),
    typeof path.at(-1) === "number",
  ];
  if (change.kind === "keep") return [{ path, keep: change.keep }];
  const value = "value" in change ? change.value : {};
  if (!list || !isElement) return [...edits, { path, value }];
  const shift = (
    /** @type {number} */ to,
    /** @type {number[]} */ added,
    removed = 0,
  ) => {
    list.keys.splice(to, removed, ...added);
    list.marks = [];
  };
  if (isNew) {
    if (value === null) return [];
    shift(list.keys.length, [list.spare]);
    list.spare = keys.next++;
    return [...edits, { path, value }];
  }
  switch (change.kind) {
    case "add":
      return [];
    case "set":
      if (value === null) shift(at, [], 1);
      return [...edits, { path, value }];
    case "duplicate": {
      shift(at + 1, [keys.next++]);
      const name = {
        path: [...path.slice(0, -1), at + 1, "name"],
        value: change.name,
      };
      return [...edits, { duplicate: path }, ...(change.name ? [name] : [])];
    }
    case "move": {
      const [to, key] = [at + change.by, list.keys[at]];
      if (to < 0 || to >= list.keys.length) return [];
      shift(at, [], 1);
      shift(to, [key]);
      return [...edits, { path, to }];
    }
  }
}

/**
 * A run of typing in one box is undone all at once.
 * @param {Change} change
 */
export function runOf(change) {
  if (change.kind === "set" && change.typed !== undefined)
    return change.ref.join("/");
  return (change.kind === "rules" && change.run) || "";
}

/**
 * Names a change that another can exactly reverse.
 * @param {Change} change
 */
export function doneBy(change) {
  if (change.kind === "rules" && "on" in change.edit)
    return change.edit.on ? "" : `rule ${change.edit.rule}`;
  const isEmptied =
    change.kind === "set" &&
    change.value === null &&
    typeof change.ref.at(-1) === "string";
  return isEmptied ? change.ref.join("/") : "";
}

/**
 * Names the change that this one reverses.
 * @param {Change} change
 */
export function undoneBy(change) {
  if (change.kind === "rules" && "on" in change.edit)
    return change.edit.on ? `rule ${change.edit.rule}` : "";
  return change.kind === "set" && change.value !== null
    ? change.ref.join("/")
    : "";
}

/** @param {Change | null} change */
export function goneProblem(change) {
  const what =
    change?.kind === "set" && change.typed
      ? `"${change.typed}" was not entered`
      : "That was not done";
  const isRemoval = change?.kind === "set" && change.value === null;
  return isRemoval
    ? []
    : plainProblem(`${what}, because its item is no longer there.`);
}
