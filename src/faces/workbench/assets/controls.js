// The labelled boxes that the Plot and Search panels are made of.

import { h, withText } from "./dom.js";
import { fullLabel } from "./form.js";
import { allFields, redraw } from "./state.js";

/** Lists the inputs that can be stepped through. */
export function variableFields() {
  return allFields().filter(
    (field) =>
      !field.list && ["number", "choice", "yes_no"].includes(field.control),
  );
}

/** @returns {[string, string][]} */
export function inputOptions() {
  return variableFields().map((field) => [field.id, fullLabel(field)]);
}

/**
 * Makes a text box that sets `holder[name]` when it loses focus or Enter is pressed.
 * @template {string} Name
 * @param {string} label
 * @param {Record<NoInfer<Name>, string>} holder
 * @param {Name} name
 * @param {Record<string, unknown>} props
 */
export function textBox(label, holder, name, props = {}) {
  const onchange = withText((text) => {
    holder[name] = text.trim();
    // The redraw waits, because the box may have lost focus to a click or to a redraw that is still running.
    queueMicrotask(redraw);
  });
  const input = h("input", {
    type: "text",
    autocomplete: "off",
    spellcheck: "false",
    settled: holder[name],
    onchange,
    ...props,
  });
  return h(
    "label.stacked",
    { key: name, class: props.list ? "wide" : "slim" },
    label,
    input,
  );
}

/**
 * @param {string} label
 * @param {string} value
 * @param {[string, string][]} options Each value, and what to call it.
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
    options.map(([value, text]) => h("option", { value }, text)),
  );
  return h("label.stacked.wide", { key: label }, label, select);
}
