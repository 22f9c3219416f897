// The Roll panel. A result is kept by writing it into the vehicle, and a new seed throws the rest again.

import { h, withText } from "./dom.js";
import { fullLabel, set } from "./form.js";
import { allFields, refresh, state } from "./state.js";

/** @import {Field} from "./types.js" */

export function rolledFields() {
  return allFields().filter((field) => field.rolled);
}

export function throwDice() {
  return refresh({
    path: ["seed"],
    value: 1 + Math.floor(Math.random() * 999_999),
  });
}

export function roll() {
  const all = rolledFields();
  if (!all.length)
    return h(
      "p.help",
      {},
      "These rules leave nothing about this vehicle to the dice.",
    );
  const kept = all.filter((field) => field.given);
  const outermost = kept.filter(
    (field) =>
      !kept.some(
        (other) =>
          field.id.startsWith(`${other.id}[`) ||
          field.id.startsWith(`${other.id}.`),
      ),
  );
  const oninput = withText((text) =>
    refresh({
      path: ["seed"],
      value: /^\d{1,15}$/.test(text) ? Number(text) : text.trim() || null,
    }),
  );
  const headings = ["Keep", "What", "Result"].map((text) =>
    h("th", { scope: "col" }, text),
  );
  return [
    h(
      "div.toolbar",
      {},
      h(
        "button.primary",
        { onclick: throwDice },
        kept.length ? "Roll the rest" : "Roll",
      ),
      h(
        "button",
        {
          disabled: !kept.length,
          onclick: () =>
            refresh(...outermost.map(({ path }) => ({ path, value: null }))),
        },
        "Keep none",
      ),
      h(
        "label.inline.last",
        {},
        "Seed",
        h("input.short", {
          type: "text",
          inputmode: "numeric",
          settled: state.form?.seed ?? "",
          oninput,
        }),
      ),
    ),
    h(
      "p.help",
      {},
      "Tick the results that you like, and roll again. The same seed always gives the same vehicle.",
    ),
    h(
      "table.plain",
      {},
      h("thead", {}, h("tr", {}, headings)),
      h("tbody", {}, all.map(result)),
    ),
  ];
}

/** @param {Field} field */
function result(field) {
  const [id, checked] = [`keep-${field.id}`, Boolean(field.given)];
  const box = h("input", {
    id,
    type: "checkbox",
    checked,
    disabled: !checked && field.keep === undefined,
    onchange: () => set(field.path, checked ? null : field.keep),
  });
  return h(
    "tr",
    { key: field.id, class: checked && "is-kept" },
    h("td.tick", {}, box),
    h("td", {}, h("label", { for: id }, fullLabel(field))),
    h("td.result", {}, field.shown ?? "–"),
  );
}
