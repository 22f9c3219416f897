// The Roll panel. A result is kept by writing it into the vehicle, and a new seed throws the rest again.

import { workspace } from "../state.js";
import { h, withText } from "../ui/dom.js";
import { allFields, fullLabel } from "../ui/fields.js";
import { latest, set } from "./boxes.js";

/** @import {Field} from "../model/types.js" */

export function rolledFields() {
  return allFields().filter((field) => field.rolled);
}

export function throwDice() {
  return set(["seed"], 1 + Math.floor(Math.random() * 999_999));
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
    ({ key }) => !kept.some((other) => key.startsWith(`${other.key}/`)),
  );
  const oninput = withText((text) =>
    set(
      ["seed"],
      /^\d{1,15}$/.test(text) ? Number(text) : text.trim() || null,
      text,
    ),
  );
  const headings = ["Keep", "What", "Result"].map((text) =>
    h("th", { scope: "col" }, text),
  );
  const seed = latest(["seed"], workspace.view.form?.seed ?? "");
  return [
    h(
      "div.toolbar",
      {},
      h(
        "button.primary",
        { "data-repeats": true, onclick: throwDice },
        kept.length ? "Roll the rest" : "Roll",
      ),
      h(
        "button",
        {
          disabled: !kept.length,
          onclick: () => outermost.forEach(({ ref }) => set(ref, null)),
        },
        "Keep none",
      ),
      h(
        "label.inline.last",
        {},
        "Seed",
        h("input.seed", {
          type: "text",
          inputmode: "numeric",
          settled: seed,
          oninput,
        }),
      ),
    ),
    h(
      "p.help",
      {},
      "Tick the results that you like, and roll again. A result keeps those that it depends on. The same seed always gives the same vehicle.",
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
  const [id, checked] = [`keep-${field.key}`, Boolean(field.given)];
  const box = h("input", {
    id,
    type: "checkbox",
    checked,
    disabled:
      workspace.view.isFormStale || (!checked && field.keep === undefined),
    onchange: () =>
      workspace.change({ kind: "keep", ref: field.ref, keep: !checked }),
  });
  return h(
    "tr",
    { key: field.key, class: checked && "is-kept" },
    h("td.tick", {}, box),
    h("td", {}, h("label", { for: id }, fullLabel(field.id))),
    h("td.thrown", {}, field.shown ?? "–"),
  );
}
