// The box, menu or switch for one value of the form.

import { boxText, elementTexts } from "../model/items.js";
import { perVehicle, workspace } from "../state.js";
import { grouped } from "../ui/controls.js";
import { h, withText } from "../ui/dom.js";
import { LiveRequest } from "../ui/request.js";

/** @import {Ref} from "../model/items.js" */
/** @import {Field} from "../model/types.js" */
/** @import {Child} from "../ui/dom.js" */
/** @typedef {{designs: {value: string, title: string, built_in: boolean}[]}} Designs */

/** A number, between whatever is written before and after it. */
const QUANTITY =
  /^([^\d.-]*)(-?(?:\d{1,3}(?:,\d{3})+|\d*)(?:\.\d*)?)([^\d/,]*|\s*\p{L}.*)$/u;

const local = perVehicle(() => ({
  /** @type {Map<string, LiveRequest<Designs>>} The designs to choose from, for each ruleset. */
  designs: new Map(),
}));

/**
 * Sets a value, or removes it with null.
 * @param {Ref} ref
 * @param {unknown} value
 * @param {string} [typed] What was typed, if it was.
 */
export function set(ref, value, typed) {
  return workspace.change({ kind: "set", ref, value, typed });
}

/**
 * Returns what a box must show, which is its latest change if that is still on its way.
 * @param {Ref} ref
 * @param {string} given
 */
export function latest(ref, given) {
  const last = workspace.vehicle?.queue.findLast(
    (change) => change.kind === "set" && change.ref.join("/") === ref.join("/"),
  );
  if (last?.kind !== "set") return given;
  return last.typed ?? boxText(last.value);
}

/**
 * Converts the text in a box to the value for the vehicle's file.
 * @param {Field} field
 * @param {string} typed
 */
function valueOf(field, typed) {
  const text = typed.trim();
  if (field.control === "yes_no") return text === "yes";
  if (field.control !== "number" || !/^-?(\d+\.?\d*|\.\d+)$/.test(text))
    return text;
  return field.unit === "%" ? `${text}%` : Number(text);
}

/**
 * @param {Field} field
 * @param {number} [index] The box's position in a list.
 * @returns {Child}
 */
export function box(field, index) {
  const isElement = index !== undefined;
  const ref = isElement
    ? [...field.ref, field.elements?.[index] ?? 0]
    : field.ref;
  const text = latest(
    ref,
    (isElement ? elementTexts(field)[index] : field.given?.[0]) ?? "",
  );
  const shown = isElement ? null : field.shown;
  const props = {
    id: `field-${field.id}${index ? `-${index}` : ""}`,
    key: "box",
    "aria-label": isElement ? `${field.label} ${index + 1}` : null,
    "aria-describedby": `about-${field.id}`,
    "aria-required": field.needed,
    "aria-invalid": field.remarks.some((message) => message.kind === "error"),
  };
  const choose = (/** @type {string} */ chosen) =>
    set(ref, chosen ? valueOf(field, chosen) : null);
  if (
    field.control === "yes_no" &&
    (text ? ["yes", "no"].includes(text) : shown) &&
    !field.rolled
  ) {
    const checked = (text || shown) === "yes";
    return h("input", {
      ...props,
      type: "checkbox",
      role: "switch",
      checked,
      onchange: () => choose(checked ? "no" : "yes"),
    });
  }
  const choices = choicesOf(field);
  if (!choices) {
    const type = (/** @type {string} */ typed) =>
      set(ref, typed.trim() || isElement ? valueOf(field, typed) : null, typed);
    const input = h("input", {
      ...props,
      type: "text",
      autocomplete: "off",
      spellcheck: "false",
      placeholder: text
        ? ""
        : field.unit
          ? shown?.replace(field.unit, "").trim()
          : shown,
      settled: text,
      oninput: withText(type),
      onkeydown: field.control === "number" ? stepper(field, type) : undefined,
    });
    const hasOwnUnit = /[^\d\s.,/½¼¾-]/u.test(text);
    return [
      input,
      field.control === "number" &&
        h("span.unit", {}, !hasOwnUnit && field.unit),
    ];
  }
  const usual = shown
    ? `${shown} (${field.rolled ? "rolled" : "default"})`
    : "Choose…";
  const unset = text ? (isElement ? "(remove)" : "(not set)") : usual;
  if (text && !choices.some(([value]) => value === text))
    choices.unshift([text, text]);
  return h(
    "select",
    {
      ...props,
      class: !text && "is-unset",
      value: text,
      onchange: withText(choose),
    },
    grouped([["", unset], ...choices]),
  );
}

/**
 * @param {Field} field
 * @returns {[string, string, string?][] | undefined}
 */
function choicesOf(field) {
  if (field.control !== "design")
    return (field.control === "yes_no" ? ["yes", "no"] : field.choices)?.map(
      (name) => [name, name],
    );
  const ruleset = field.of ?? workspace.view.ruleset?.name ?? "";
  const request = local.designs.get(ruleset) ?? new LiveRequest("designs");
  local.designs.set(ruleset, request);
  // Listing them reads the whole folder, which is too much to do at every keystroke.
  const answer = request.answer ?? request.follow({ ruleset });
  return (answer?.designs ?? []).map(({ value, title, built_in }) =>
    built_in
      ? [value, title, "The pack's examples"]
      : [value, `${title} (${value.replace(/^\.\//, "")})`, "Your vehicles"],
  );
}

/**
 * The arrow keys step a number, and leave any unit as it was typed.
 * @param {Field} field
 * @param {(text: string) => void} type
 */
function stepper(field, type) {
  return (/** @type {KeyboardEvent} */ event) => {
    const input = /** @type {HTMLInputElement} */ (event.target);
    const step = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    const [, before, digits, after] =
      (input.value || String(field.now ?? 0)).match(QUANTITY) ?? [];
    const now = Number(digits?.replaceAll(",", ""));
    if (!step || !digits || Number.isNaN(now)) return;
    event.preventDefault();
    let stepped = Number(
      (now + step * (event.shiftKey ? 10 : 1)).toPrecision(12),
    );
    // The bounds are known only in the input's own unit.
    if (["", field.unit].includes((before + after).trim()))
      stepped = Math.min(
        Math.max(stepped, field.least ?? -Infinity),
        field.most ?? Infinity,
      );
    input.value = before + stepped + after;
    type(input.value);
  };
}
