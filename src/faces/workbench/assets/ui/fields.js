// Finds and names the fields of the vehicle's form, for every panel that speaks of them.

import { workspace } from "../state.js";

/** @import {Field, Item} from "../model/types.js" */

/**
 * Lists every field, those of items included.
 * @param {Field[]} fields
 * @returns {Field[]}
 */
export function allFields(fields = workspace.view.form?.fields ?? []) {
  return fields.flatMap((field) => [
    field,
    ...(field.items ?? []).flatMap((item) => allFields(item.fields)),
  ]);
}

/**
 * An item with no name, or with the same as another, is told apart by its number.
 * @param {Item} item
 * @param {Field} list
 */
export function itemTitle(item, list) {
  const alike = (list.items ?? []).filter(({ title }) => title === item.title);
  const number =
    alike.length > 1 || (!item.title && list.list)
      ? ` ${alike.indexOf(item) + 1}`
      : "";
  return (item.title ?? list.part) + number;
}

/**
 * Names a field or an item, after the items that hold it. Anything else keeps its own spelling.
 * @param {string} id Its path, as a formula would write it.
 * @param {Field[]} fields
 * @returns {string}
 */
export function fullLabel(id, fields = workspace.view.form?.fields ?? []) {
  for (const field of fields) {
    if (field.id === id || (!field.items && id.startsWith(`${field.id}[`)))
      return field.label;
    for (const item of field.items ?? []) {
      if (item.id === id) return itemTitle(item, field);
      if (id.startsWith(`${item.id}.`))
        return `${itemTitle(item, field)} › ${fullLabel(id, item.fields)}`;
    }
  }
  return id;
}

/**
 * Puts the form's words in place of any item's path that a message quotes.
 * @param {string} message
 */
export function withLabels(message) {
  return message.replaceAll(/`([^`]+\[\d+\][^`]*)`/g, (quoted, id) =>
    fullLabel(id) === id ? quoted : fullLabel(id),
  );
}

/**
 * Names a formula as the sheet or the form does, if either has it.
 * @param {string} formula
 */
export function figureLabel(formula) {
  const figure = workspace.view.form?.figures.find(
    (one) => one.formula === formula,
  );
  return figure?.label ?? fullLabel(formula);
}

/**
 * Returns an input's bounds or, where it has none, a range up to twice its present value.
 * @param {Field} field
 */
export function usualRange(field) {
  const now = field.now ?? 0;
  const from = field.least ?? Math.min(0, now * 2);
  return [from, field.most ?? Math.max(now * 2, from + 10)].map(String);
}

/**
 * A percentage's box has its sign outside it, so a bare number typed there gets one.
 * @param {Field} field
 * @param {string} text
 */
export function withSign(field, text) {
  return field.unit === "%" ? text.trim().replace(/%?$/, "%") : text.trim();
}
