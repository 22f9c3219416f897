// What a search is asked: the inputs to vary, the parts to add, the goals and the limits.

import { perVehicle, redraw, workspace } from "../state.js";
import { figureMenu, menu, noFigure, textBox } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { allFields, fullLabel, usualRange, withSign } from "../ui/fields.js";
import { link } from "../ui/words.js";

/** @import {Field} from "../model/types.js" */
/** @import {Chosen} from "../ui/controls.js" */
/** @typedef {{key: string, from: string, to: string, step: string, most: string}} Axis An input to vary, or a list to add to. */
/** @typedef {Chosen & {direction: string}} Goal */
/** @typedef {Chosen & {comparison: string, amount: string}} Limit */

const local = perVehicle(() => ({
  /** @type {Axis[]} */ axes: [],
  /** The key of the field in the menu, which is not added until it is asked for. */
  offered: "",
  /** @type {Goal[]} */ goals: [{ direction: "maximize", ...noFigure() }],
  /** @type {Limit[]} */ limits: [],
}));

/** An axis whose item has been removed is passed over, and is back if that is undone. */
function axes() {
  const fields = allFields();
  return local.axes.flatMap((axis) => {
    const field = fields.find(({ key, varies }) => varies && key === axis.key);
    return field ? [{ axis, field }] : [];
  });
}

/** Adds the input that is chosen in the menu, if one is. */
export function addOffered() {
  if (local.offered)
    local.axes.push({
      key: local.offered,
      from: "",
      to: "",
      step: "",
      most: "",
    });
  local.offered = "";
  redraw();
}

export function hasAxes() {
  return axes().length > 0 || local.offered !== "";
}

export function queryForm() {
  const unused = allFields().filter(
    ({ key, varies }) => varies && !local.axes.some((axis) => axis.key === key),
  );
  /** @type {[string, string, string][]} */
  const options = unused.map(({ key, id, list }) =>
    list
      ? [key, `Add to ${fullLabel(id)}`, "Parts to add"]
      : [key, fullLabel(id), "Inputs to vary"],
  );
  const another = (
    /** @type {string} */ text,
    /** @type {() => unknown} */ add,
  ) =>
    h(
      "p.actions",
      {},
      link(text, () => add() && redraw()),
    );
  return [
    h("h3.rubric", {}, "What may change"),
    axes().map(axisRow),
    h(
      "div.controls",
      { key: "add" },
      menu(
        "Also vary",
        local.offered,
        [["", "Choose…"], ...options],
        (key) => (local.offered = key),
      ),
      h(
        "button",
        { type: "button", disabled: !local.offered, onclick: addOffered },
        "Add",
      ),
    ),
    h("h3.rubric", {}, "What is best"),
    local.goals.map(goalRow),
    local.goals.length < 2 &&
      another("Trade it off against a second goal", () =>
        local.goals.push({ direction: "minimize", ...noFigure() }),
      ),
    h("h3.rubric", {}, "What must hold, besides being legal"),
    local.limits.map(limitRow),
    another("Add a limit", () =>
      local.limits.push({ comparison: "<=", amount: "", ...noFigure() }),
    ),
  ];
}

/**
 * @template T
 * @param {T[]} all
 * @param {T} one
 * @param {string} label
 */
function remover(all, one, label) {
  const onclick = () => all.splice(all.indexOf(one), 1) && redraw();
  return h(
    "button.quiet",
    { type: "button", "aria-label": label, onclick },
    "×",
  );
}

/**
 * Steps of 1 would pass right over a short range.
 * @param {Axis} axis
 * @param {Field} field
 */
function usualStep(axis, field) {
  const [from, to] = [axis.from, axis.to].map((text, end) =>
    parseFloat(text.replaceAll(",", "") || usualRange(field)[end]),
  );
  const isShort = !field.whole && to > from && to - from < 5;
  return isShort
    ? String(Number(`1e${Math.floor(Math.log10((to - from) / 5))}`))
    : "1";
}

/** @param {{axis: Axis, field: Field}} row */
function axisRow({ axis, field }) {
  const [[from, to], label] = [usualRange(field), fullLabel(field.id)];
  const range = () => [
    textBox("From", axis, "from", { placeholder: from }),
    textBox("To", axis, "to", { placeholder: to }),
    textBox("Step", axis, "step", { placeholder: usualStep(axis, field) }),
  ];
  return h(
    "div.controls.axis",
    { key: axis.key, role: "group", "aria-label": label },
    h(
      "p",
      {},
      field.list && "Add to ",
      label,
      h("span.help", {}, field.unit && ` (${field.unit})`),
    ),
    field.list
      ? textBox("At most", axis, "most", {
          placeholder: "1",
          inputmode: "numeric",
          pattern: "[1-9][0-9]{0,2}",
          title: "A whole number",
        })
      : field.control === "number"
        ? range()
        : h("span.help", {}, "Every choice"),
    remover(local.axes, axis, `Do not vary ${label}`),
  );
}

/**
 * @param {Goal} goal
 * @param {number} index
 */
function goalRow(goal, index) {
  const choose = (/** @type {string} */ chosen) => (goal.direction = chosen);
  return h(
    "div.controls",
    { key: `goal ${index}` },
    menu(
      index ? "Against" : "Look for",
      goal.direction,
      [
        ["maximize", "The most"],
        ["minimize", "The least"],
      ],
      choose,
    ),
    figureMenu(index ? "Second goal" : "Goal", goal, true),
    index > 0 && remover(local.goals, goal, "Remove the second goal"),
  );
}

/**
 * @param {Limit} limit
 * @param {number} index
 */
function limitRow(limit, index) {
  const choose = (/** @type {string} */ chosen) => (limit.comparison = chosen);
  return h(
    "div.controls",
    {
      key: `limit ${index}`,
      role: "group",
      "aria-label": `Limit ${index + 1}`,
    },
    figureMenu("Figure", limit, true),
    !limit.isTyped && [
      menu(
        "Must be",
        limit.comparison,
        [
          ["<=", "at most"],
          [">=", "at least"],
          ["==", "exactly"],
        ],
        choose,
      ),
      textBox("Amount", limit, "amount", {
        placeholder: suffixOf(limit).trim(),
        required: limit.formula !== "",
      }),
    ],
    remover(local.limits, limit, `Remove limit ${index + 1}`),
  );
}

/** @param {Chosen} chosen */
function suffixOf({ formula }) {
  return (
    workspace.view.form?.figures.find((figure) => figure.formula === formula)
      ?.suffix ?? ""
  );
}

/**
 * An amount may be typed as the sheet prints it, and a bare one is in the sheet's unit.
 * @param {Limit} limit
 */
function condition(limit) {
  if (limit.isTyped) return limit.formula;
  const amount = limit.amount.trim().replaceAll(/(?<=\d),(?=\d{3}(?!\d))/g, "");
  const formula = /^[\p{L}\p{N}_.]+$/u.test(limit.formula)
    ? limit.formula
    : `(${limit.formula})`;
  const quantity = /^-?[\d.]+$/.test(amount)
    ? amount + suffixOf(limit)
    : amount.replace(/^(\p{L}+)\s*([\d.]+)$/u, "$2 $1");
  return `${formula} ${limit.comparison} ${quantity}`;
}

/** @param {{axis: Axis, field: Field}} row */
function varied({ axis, field }) {
  if (field.control !== "number")
    return { path: field.path, written: field.id };
  const usual = [...usualRange(field), usualStep(axis, field)];
  const [from, to, step] = [axis.from, axis.to, axis.step].map((text, at) =>
    withSign(field, text.trim() || usual[at]),
  );
  return { path: field.path, written: `${field.id}=${from}..${to}:${step}` };
}

export function query() {
  const [lists, inputs] = [true, false].map((isList) =>
    axes().filter(({ field }) => field.list === isList),
  );
  const goals = (/** @type {string} */ wanted) =>
    local.goals
      .filter(({ direction }) => direction === wanted)
      .map(({ formula }) => formula.trim())
      .filter(Boolean);
  return {
    vary: inputs.map(varied),
    add: lists.map(({ axis, field }) => ({
      written: field.id,
      most: Number(axis.most) || 1,
    })),
    conditions: local.limits
      .filter(({ formula }) => formula.trim())
      .map(condition),
    maximize: goals("maximize"),
    minimize: goals("minimize"),
  };
}
