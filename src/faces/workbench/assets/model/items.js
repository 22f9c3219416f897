// Gives each element of a list a key that stays with it while others come, go and move.
// A change names its item by key, and becomes a position only at the moment when it is sent.

/** @import {Edit, Field, Form, Path} from "./types.js" */
/** @typedef {(string | number)[]} Ref A path with keys in place of positions. */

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
 * @typedef {object} List
 * @property {number[]} keys
 * @property {number} spare The key of the next element to be added.
 * @property {number} more How many elements the form leaves out.
 * @property {string[][]} marks What each element held, and what it was called, when it was last seen.
 * @property {unknown} [supplied] What the rules or a base supply, which must be written out before it can be changed.
 */

/** @typedef {{text: string | null, next: number, lists: Record<string, List>, waived: string[]}} Keys They describe one text. */

/** @returns {Keys} */
export function noKeys() {
  return { text: null, next: 1, lists: {}, waived: [] };
}

/**
 * Gives every field and item of a form its `ref`.
 * @param {Keys} old
 * @param {Form} form
 * @param {string} text The text that the form shows. If the old keys describe another, elements are known by what they hold.
 * @returns {Keys}
 */
export function assignKeys(old, form, text) {
  /** @type {Keys} */
  const keys = { text, next: old.next, lists: {}, waived: form.waived };
  const visit = (/** @type {Field[]} */ fields, /** @type {Ref} */ owner) => {
    for (const field of fields) {
      field.ref = [...owner, /** @type {string} */ (field.path.at(-1))];
      field.key = field.ref.join("/");
      if (!field.list && !field.items) continue;
      const [before, marks] = [old.lists[field.key], marksOf(field)];
      const isForeseen =
        old.text === text && before?.keys.length === marks.length;
      const found = isForeseen ? before.keys : matched(before, marks);
      const list = {
        keys: found.map((key) => key ?? keys.next++),
        spare: before?.spare ?? keys.next++,
        more: field.more ?? 0,
        marks,
        supplied: field.keep,
      };
      keys.lists[field.key] = list;
      field.elements = [...list.keys, list.spare];
      field.items?.forEach((item, index) => {
        item.ref = field.list ? [...field.ref, list.keys[index]] : field.ref;
        item.key = item.ref.join("/");
        visit(item.fields, item.ref);
      });
    }
  };
  visit(form.fields, []);
  return keys;
}

/**
 * Lists the texts in the boxes of a list of plain values.
 * @param {Field} field
 * @returns {string[]}
 */
export function elementTexts(field) {
  const kept = Array.isArray(field.keep) ? field.keep : [];
  const text = (/** @type {unknown} */ value) =>
    value === true ? "yes" : value === false ? "no" : String(value);
  return field.given ?? kept.map(text);
}

/**
 * @param {Field} field
 * @returns {string[][]}
 */
function marksOf(field) {
  if (!field.items) return elementTexts(field).map((text) => [text, text]);
  return field.items.map(({ fields, title }) => [
    JSON.stringify(fields.map((one) => (one.items ? marksOf(one) : one.given))),
    title ?? "",
  ]);
}

/**
 * Finds the old key of each element: by all that it holds or else, where only one could be meant, by its name.
 * @param {List | undefined} before
 * @param {string[][]} marks
 */
function matched(before, marks) {
  /** @type {(number | undefined)[]} */
  const found = marks.map(() => undefined);
  // These are marks of a text that has been edited since, so they can't be trusted.
  if (!before || before.marks.length !== before.keys.length) return found;
  for (const which of [0, 1]) {
    const mark = (/** @type {string[]} */ both) =>
      JSON.stringify(both.slice(which));
    for (const wanted of new Set(marks.map(mark))) {
      const olds = before.keys.filter(
        (key, at) => !found.includes(key) && mark(before.marks[at]) === wanted,
      );
      const news = [...marks.keys()].filter(
        (at) => !found[at] && mark(marks[at]) === wanted,
      );
      if (!which || (olds.length === 1 && news.length === 1))
        news.forEach((at, index) => (found[at] = olds[index]));
    }
  }
  return found;
}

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
  if (!list || !isElement)
    return [...edits, { path, value: "value" in change ? change.value : {} }];
  const shift = (
    /** @type {number} */ to,
    /** @type {number[]} */ added,
    removed = 0,
  ) => {
    list.keys.splice(to, removed, ...added);
    list.marks = [];
  };
  const value = "value" in change ? change.value : {};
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
