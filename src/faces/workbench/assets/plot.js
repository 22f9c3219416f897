// The Plot panel: a value against an input, and the odds of a value under the dice.

import { chart } from "./chart.js";
import { inputOptions, menu, textBox, variableFields } from "./controls.js";
import { h } from "./dom.js";
import { fullLabel } from "./form.js";
import { LiveRequest } from "./request.js";
import { rolledFields } from "./roll.js";
import { perVehicle, state } from "./state.js";

/** @import {Series} from "./chart.js" */
/** @import {Field} from "./types.js" */
/** @typedef {{note: string, labels: string[], series: Series[]}} Odds */

const STEPS = 40;
const MOST_CHOICES = 200;

const local = perVehicle(() => ({
  value: "",
  input: "",
  from: "",
  to: "",
  rule: "",
  chance: "",
  /** @type {LiveRequest<{unit: string, series: Series[]}>} */ curve:
    new LiveRequest("plot"),
  /** @type {LiveRequest<Odds>} */ odds: new LiveRequest("odds"),
}));

export function plot() {
  const field =
    variableFields().find(({ id }) => id === local.input) ??
    variableFields().find(({ control }) => control === "number") ??
    variableFields()[0];
  return [
    field
      ? curve(field)
      : h("p.help", {}, "This vehicle has no input to plot against."),
    rolledFields().length > 0 && odds(),
  ];
}

/** @param {Field} field */
function curve(field) {
  const [from, to] = usualRange(field);
  const xs =
    field.control === "number"
      ? spread(
          number(local.from || from),
          number(local.to || to),
          Boolean(field.whole),
        )
      : null;
  const labels = xs?.map((x) => `${x}${field.unit === "%" ? "%" : ""}`) ??
    field.choices?.slice(0, MOST_CHOICES) ?? ["no", "yes"];
  const rules = (state.ruleset?.switches ?? []).map(
    ({ name }) => /** @type {[string, string]} */ ([name, name]),
  );
  const question = {
    value: local.value,
    input: field.id,
    settings: labels,
    rule: local.rule || null,
  };
  const named = (
    /** @type {string} */ name,
    /** @type {string | undefined} */ unit,
  ) => (unit ? `${name} (${unit})` : name);
  const answer = () =>
    local.curve.show(question, ({ unit, series }) =>
      chart({
        across: named(fullLabel(field), field.unit),
        up: named(local.value, unit),
        labels,
        xs,
        series,
      }),
    );
  return h(
    "section",
    { key: "curve" },
    h("h3.rubric", {}, "A value against an input"),
    h(
      "div.boxes",
      {},
      textBox("Plot", local, "value", {
        list: "values",
        placeholder: "A value or a formula",
      }),
      rules.length > 0 &&
        menu(
          "With and without",
          local.rule,
          [["", "No house rule"], ...rules],
          (rule) => (local.rule = rule),
        ),
    ),
    h(
      "div.boxes",
      {},
      menu("Against", field.id, inputOptions(), (input) =>
        Object.assign(local, { input, from: "", to: "" }),
      ),
      xs && [
        textBox("From", local, "from", { placeholder: from }),
        textBox("To", local, "to", { placeholder: to }),
      ],
    ),
    !labels.length
      ? h(
          "p.said.is-error",
          {},
          "From and To must be plain numbers, the smaller first.",
        )
      : local.value
        ? answer()
        : h("p.help", {}, "Choose a value to plot."),
  );
}

/** @param {string} text */
function number(text) {
  return Number(text.replaceAll(/,(?=\d{3}\b)/g, ""));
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
 * Returns round steps from one number to another, or none if those make no range.
 * @param {number} from
 * @param {number} to
 * @param {boolean} whole
 */
function spread(from, to, whole) {
  if (!(from < to && Number.isFinite(to - from))) return [];
  const size = 10 ** Math.floor(Math.log10((to - from) / STEPS));
  const step = Math.max(
    ([1, 2, 5].find((times) => (to - from) / (times * size) <= STEPS) ?? 10) *
      size,
    whole ? 1 : 0,
  );
  const between = Array.from({ length: STEPS + 1 }, (_, index) =>
    Number(((Math.ceil(from / step) + index) * step).toPrecision(12)),
  );
  return [...new Set([from, ...between.filter((x) => x > from && x < to), to])];
}

function odds() {
  const render = (/** @type {Odds} */ { note, labels, series }) => [
    chart({ across: local.chance, up: "Chance (%)", labels, xs: null, series }),
    h("p.help", {}, note),
  ];
  return h(
    "section",
    { key: "odds" },
    h("h3.rubric", {}, "Odds"),
    h(
      "div.boxes",
      {},
      textBox("Odds of", local, "chance", {
        list: "values",
        placeholder: "A value or a formula",
      }),
    ),
    local.chance
      ? local.odds.show({ value: local.chance }, render)
      : h(
          "p.help",
          {},
          "How a value falls over all the vehicles that the dice could give. Results that you have kept stay fixed.",
        ),
  );
}
