// The Plot panel: a value against an input, and the odds of a value under the dice.

import { perVehicle, workspace } from "../state.js";
import { chart } from "../ui/chart.js";
import { figureMenu, menu, noFigure, textBox } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import {
  allFields,
  figureLabel,
  fullLabel,
  usualRange,
  withLabels,
  withSign,
} from "../ui/fields.js";
import { LiveRequest } from "../ui/request.js";
import { prose } from "../ui/words.js";
import { isFound } from "./house.js";
import { rolledFields } from "./roll.js";

/** @import {Field, Switch} from "../model/types.js" */
/** @import {Series} from "../ui/chart.js" */
/** @typedef {{unit: string, series: Series[], labels: string[], xs: number[] | null, notes: string[]}} Curves */
/** @typedef {{note: string, labels: string[], series: Series[]}} Odds */

const TYPING_MS = 200;
const FEW_RULES = 12;

const local = perVehicle(() => ({
  value: noFigure(),
  /** The key of the field to plot against. */
  input: "",
  from: "",
  to: "",
  rule: "",
  query: "",
  chance: noFigure(),
  /** @type {LiveRequest<Curves>} */ curve: new LiveRequest("plot", TYPING_MS),
  /** @type {LiveRequest<Odds>} */ odds: new LiveRequest("odds", TYPING_MS),
}));

export function plot() {
  const fields = allFields().filter((field) => field.varies && !field.list);
  const field =
    fields.find(({ key }) => key === local.input) ??
    fields.find(({ control }) => control === "number") ??
    fields[0];
  const switches = workspace.view.ruleset?.switches ?? [];
  const rule = switches.find(({ id }) => id === local.rule)?.id ?? null;
  return [
    switches.length > 0 && ruleMenu(switches, rule),
    field
      ? curve(field, fields, rule)
      : h("p.help", {}, "This vehicle has no input to plot against."),
    rolledFields().length > 0 && odds(rule),
  ];
}

/**
 * @param {Switch[]} switches
 * @param {string | null} rule
 */
function ruleMenu(switches, rule) {
  const found = switches.filter(
    (one) => one.id === rule || isFound(one, local.query),
  );
  /** @type {[string, string][]} */
  const options = found.map(({ id, title }) => [
    id,
    title ? `${title} (${id})` : id,
  ]);
  return h(
    "div.controls",
    { key: "rule" },
    switches.length > FEW_RULES &&
      textBox("Find a rule", local, "query", { type: "search" }),
    menu(
      "With and without",
      rule ?? "",
      [["", "No house rule"], ...options],
      (id) => (local.rule = id),
    ),
  );
}

/**
 * @param {string} name
 * @param {string | undefined} unit
 */
function named(name, unit) {
  return unit ? `${name} (${unit})` : name;
}

/**
 * @param {Field} field
 * @param {Field[]} fields
 * @param {string | null} rule
 */
function curve(field, fields, rule) {
  const [isNumber, [from, to], value] = [
    field.control === "number",
    usualRange(field),
    local.value.formula.trim(),
  ];
  const ends = [local.from.trim() || from, local.to.trim() || to];
  const steps = isNumber
    ? { range: ends.map((end) => withSign(field, end)) }
    : { settings: field.choices ?? ["no", "yes"] };
  const render = (/** @type {Curves} */ { unit, notes, ...curves }) => [
    chart({
      across: named(fullLabel(field.id), field.unit),
      up: named(figureLabel(value), unit),
      ...curves,
    }),
    notes.map((note) => h("p.said.is-warning", {}, prose(withLabels(note)))),
  ];
  return h(
    "section",
    { key: "curve" },
    h("h3.rubric", {}, "A value against an input"),
    h("div.controls", {}, figureMenu("Plot", local.value, true)),
    h(
      "div.controls",
      {},
      menu(
        "Against",
        field.key,
        fields.map(({ key, id }) => [key, fullLabel(id)]),
        (input) => Object.assign(local, { input, from: "", to: "" }),
      ),
      isNumber && [
        textBox("From", local, "from", { placeholder: from }),
        textBox("To", local, "to", { placeholder: to }),
      ],
    ),
    value
      ? local.curve.show({ value, input: field.id, rule, ...steps }, render)
      : h("p.help", {}, "Choose a value to plot."),
  );
}

/** @param {string | null} rule */
function odds(rule) {
  const value = local.chance.formula.trim();
  const render = (/** @type {Odds} */ { note, labels, series }) => [
    chart({
      across: "",
      up: `Odds of ${figureLabel(value)}`,
      labels,
      xs: null,
      series,
    }),
    h("p.help", {}, prose(note)),
  ];
  const help =
    "How a value falls over all the vehicles that the dice could give. Results that you have kept stay fixed.";
  return h(
    "section",
    { key: "odds" },
    h("h3.rubric", {}, "Odds"),
    h("div.controls", {}, figureMenu("Odds of", local.chance, false)),
    value ? local.odds.show({ value, rule }, render) : h("p.help", {}, help),
  );
}
