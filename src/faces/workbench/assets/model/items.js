// Gives each element of a list a key that stays with it while others come, go and move.
// A change names its item by key, and becomes a position only at the moment when it is sent.

/** @import {Field, Form} from "./types.js" */
/** @typedef {(string | number)[]} Ref A path with keys in place of positions. */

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
 * Converts a value in the vehicle's file to the text of its box.
 * @param {unknown} value
 */
export function boxText(value) {
  return value === true ? "yes" : value === false ? "no" : String(value ?? "");
}

/**
 * Lists the texts in the boxes of a list of plain values.
 * @param {Field} field
 * @returns {string[]}
 */
export function elementTexts(field) {
  const kept = Array.isArray(field.keep) ? field.keep : [];
  return field.given ?? kept.map(boxText);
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
