// The labelled boxes that the panels are made of.

import { redraw, workspace } from "../state.js";
import { h, withText } from "./dom.js";

/** @import {Child} from "./dom.js" */
/** @typedef {{formula: string, isTyped: boolean}} Chosen A figure from the menu, or a formula of the GM's own. */

/** No formula is spelt like this. */
const TYPED = "=";

/**
 * Makes a text box that keeps `holder[name]`.
 * @template {string} Name
 * @param {string} label
 * @param {Record<NoInfer<Name>, string>} holder
 * @param {Name} name
 * @param {Record<string, unknown>} props
 */
export function textBox(label, holder, name, props = {}) {
  const oninput = withText((text) => {
    holder[name] = text;
    redraw();
  });
  const input = h("input", {
    type: "text",
    autocomplete: "off",
    spellcheck: "false",
    value: holder[name],
    oninput,
    ...props,
  });
  return h(
    "label.stacked",
    { key: name, class: props.list ? "long" : "slim" },
    label,
    input,
  );
}

/**
 * @param {string} label
 * @param {string} value
 * @param {[string, string, (string | null)?][]} options Each value, what to call it, and any heading that it stands under.
 * @param {(value: string) => unknown} choose
 */
export function menu(label, value, options, choose) {
  const onchange = withText((chosen) => {
    choose(chosen);
    redraw();
  });
  const select = h(
    "select",
    { "aria-label": label, value, onchange },
    grouped(options),
  );
  return h("label.stacked.long", { key: label }, label, select);
}

/**
 * @param {[string, string, (string | null)?][]} options
 * @returns {Child}
 */
export function grouped(options) {
  return [...new Set(options.map(([, , group]) => group))].map((group) => {
    const own = options
      .filter((option) => option[2] === group)
      .map(([value, text]) => h("option", { key: value, value }, text));
    return group ? h("optgroup", { key: group, label: group }, own) : own;
  });
}

/** @returns {Chosen} */
export function noFigure() {
  return { formula: "", isTyped: false };
}

/**
 * Offers the sheet's figures by their labels, and a box for any other formula.
 * @param {string} label
 * @param {Chosen} chosen
 * @param {boolean} wantsNumber
 */
export function figureMenu(label, chosen, wantsNumber) {
  const figures = (workspace.view.form?.figures ?? []).filter(
    ({ suffix }) => suffix !== null || !wantsNumber,
  );
  // A house rule's own figure goes from the menu with its rule.
  const isTyped =
    chosen.isTyped ||
    (chosen.formula !== "" &&
      !figures.some(({ formula }) => formula === chosen.formula));
  /** @type {[string, string, string?][]} */
  const options = figures.map(({ formula, label, section }) => [
    formula,
    label,
    section ?? "Not on the sheet",
  ]);
  const choose = (/** @type {string} */ value) =>
    Object.assign(
      chosen,
      value === TYPED ? { isTyped: true } : { formula: value, isTyped: false },
    );
  return [
    menu(
      label,
      isTyped ? TYPED : chosen.formula,
      [["", "Choose…"], [TYPED, "A formula…"], ...options],
      choose,
    ),
    isTyped &&
      textBox("Formula", chosen, "formula", {
        list: "values",
        "aria-label": `${label}: formula`,
      }),
  ];
}
