// The Design panel: a field for each input that applies.

import { focus, h, withText } from "./dom.js";
import { allFields, perVehicle, redraw, refresh, state } from "./state.js";
import { capital, counted, prose, remark } from "./words.js";

/** @import {Child} from "./dom.js" */
/** @import {Edit, Field, Item, Path, FieldMessage} from "./types.js" */

const local = perVehicle(() => ({
  /** @type {Set<string>} The items that are unfolded. */ open: new Set(),
}));

export function form() {
  if (!state.form)
    return h(
      "p.help",
      {},
      "The form will appear once the mistakes beside the sheet are mended.",
    );
  const oninput = withText((value) => refresh({ path: ["title"], value }));
  const title = h(
    "div.field",
    {},
    h("label", { for: "title" }, "Title"),
    h(
      "div.control",
      {},
      h("input", { id: "title", type: "text", settled: state.title, oninput }),
    ),
  );
  return h(
    "div.form",
    {},
    title,
    fields(state.form.fields),
    waivers(state.form.waived),
  );
}

/**
 * @param {Field[]} all
 * @returns {Child}
 */
function fields(all) {
  const groups = [...new Set(all.map((field) => field.group))];
  const ofRules = new Set(
    all.filter((field) => field.by_house_rule).map((field) => field.group),
  );
  const isSplit = groups.filter(Boolean).length - ofRules.size > 1;
  return groups.map((group) => [
    group &&
      (isSplit || ofRules.has(group)) &&
      h("h3.rubric", { key: group }, group),
    all
      .filter((field) => field.group === group)
      .map((field) => (field.control === "items" ? items(field) : row(field))),
  ]);
}

/**
 * Sets a value. A list that the rules supply is first written out, so that the rest of it stays as it is.
 * @param {Path} path
 * @param {unknown} value
 */
export function set(path, value) {
  const holds = (/** @type {Field} */ field) =>
    field.path.length < path.length &&
    field.path.every((key, index) => key === path[index]);
  const supplied = allFields().filter(
    (field) => field.keep !== undefined && holds(field),
  );
  /** @type {Edit[]} */
  const written = supplied.map((field) => ({
    path: field.path,
    value: field.keep,
  }));
  supplied.forEach((field) => delete field.keep);
  return refresh(...written, { path, value });
}

/**
 * Converts the text in a box to the value for the vehicle's file.
 * @param {Field} field
 * @param {string} typed
 */
export function valueOf(field, typed) {
  const text = typed.trim();
  if (field.control === "yes_no") return text === "yes";
  if (field.control !== "number" || !/^-?(\d+\.?\d*|\.\d+)$/.test(text))
    return text;
  return field.unit === "%" ? `${text}%` : Number(text);
}

/** @param {Field} field */
function row(field) {
  const help = [field.help, field.bounds && `${capital(field.bounds)}.`]
    .filter(Boolean)
    .join(" ");
  const remove = h(
    "button",
    {
      id: `field-${field.id}`,
      "aria-label": `Remove ${field.label}`,
      onclick: () => set(field.path, null),
    },
    "Remove",
  );
  const onChange = (/** @type {string} */ text) =>
    set(field.path, text.trim() ? valueOf(field, text) : null);
  return h(
    "div.field",
    { key: field.id, "data-field": field.id },
    h("label", { for: `field-${field.id}` }, field.label, badges(field)),
    field.control === "stray"
      ? h("div.control", {}, h("s", {}, field.given), remove)
      : field.list
        ? boxes(field)
        : h("div.control", {}, box(field, field.given?.[0] ?? "", onChange)),
    h(
      "div.about",
      { id: `about-${field.id}` },
      help && h("p.help", {}, prose(help)),
      fieldMessages(field.remarks),
    ),
  );
}

/** @param {Field} field */
function badges(field) {
  const isRolled = field.rolled && !field.given && field.shown !== null;
  return [
    field.needed &&
      h("span.badge.is-needed", { "aria-hidden": true }, "needed"),
    isRolled && h("span.badge", { "aria-hidden": true }, "rolled"),
  ];
}

/**
 * @param {Field} field
 * @param {string} text
 * @param {(text: string) => void} onChange
 * @param {number} [index] The box's position in a list.
 * @returns {Child}
 */
function box(field, text, onChange, index) {
  const props = {
    id: `field-${field.id}${index ? `-${index}` : ""}`,
    "aria-label": index === undefined ? null : `${field.label} ${index + 1}`,
    "aria-describedby": `about-${field.id}`,
    "aria-required": field.needed,
    "aria-invalid": field.remarks.some((message) => message.kind === "error"),
  };
  const shown = index === undefined ? field.shown : null;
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
      onchange: () => onChange(checked ? "no" : "yes"),
    });
  }
  const choices = field.control === "yes_no" ? ["yes", "no"] : field.choices;
  if (!choices) {
    const placeholder = text
      ? ""
      : field.unit
        ? shown?.replace(field.unit, "").trim()
        : shown;
    const input = h("input", {
      ...props,
      type: "text",
      autocomplete: "off",
      spellcheck: "false",
      placeholder,
      settled: text,
      oninput: withText(onChange),
      onkeydown: stepper(field, onChange),
    });
    return [
      input,
      field.control === "number" && h("span.unit", {}, field.unit),
    ];
  }
  const unset = text
    ? index === undefined
      ? "(not set)"
      : "(remove)"
    : shown
      ? `${shown} (${field.rolled ? "rolled" : "default"})`
      : "Choose…";
  const options = (
    text && !choices.includes(text) ? [text, ...choices] : choices
  ).map((value) => h("option", { key: value, value }, value));
  return h(
    "select",
    {
      ...props,
      class: !text && "is-unset",
      settled: text,
      onchange: withText(onChange),
    },
    h("option", { value: "" }, unset),
    options,
  );
}

/**
 * The arrow keys step a number. The box is a text box, so that it can take `1.5 t`.
 * @param {Field} field
 * @param {(text: string) => void} onChange
 */
function stepper(field, onChange) {
  return (/** @type {KeyboardEvent} */ event) => {
    const input = /** @type {HTMLInputElement} */ (event.target);
    const step = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    const now = Number(input.value || input.placeholder.replaceAll(",", ""));
    if (!step || field.control !== "number" || Number.isNaN(now)) return;
    event.preventDefault();
    const stepped = Number(
      (now + step * (event.shiftKey ? 10 : 1)).toPrecision(12),
    );
    input.value = String(
      Math.min(
        Math.max(stepped, field.least ?? -Infinity),
        field.most ?? Infinity,
      ),
    );
    onChange(input.value);
  };
}

/**
 * A list of plain values has a box for each, and a spare one.
 * @param {Field} field
 */
function boxes(field) {
  const kept = Array.isArray(field.keep)
    ? field.keep.map((value) =>
        value === true ? "yes" : value === false ? "no" : String(value),
      )
    : [];
  const texts = field.given ?? kept;
  const one = (/** @type {string} */ text, /** @type {number} */ index) => {
    const onChange = (/** @type {string} */ typed) =>
      set(
        [...field.path, index],
        field.choices && !typed ? null : valueOf(field, typed),
      );
    const remove = h(
      "button.quiet",
      {
        "aria-label": `Remove ${field.label} ${index + 1}`,
        onclick: () => set([...field.path, index], null),
      },
      "×",
    );
    return h(
      "div.control",
      { key: index },
      box(field, text, onChange, index),
      index < texts.length && remove,
    );
  };
  return h("div.several", {}, [...texts, ""].map(one));
}

/** @param {Field} field */
function items(field) {
  const all = field.items ?? [];
  const part = field.part?.toLowerCase();
  const add = async () => {
    const id = field.list
      ? `${field.id}[${all.length + (field.more ?? 0) + 1}]`
      : field.id;
    local.open.add(id);
    await set(
      field.list ? [...field.path, all.length + (field.more ?? 0)] : field.path,
      {},
    );
    /** @type {HTMLElement | null | undefined} */ (
      document.getElementById(`item-${id}`)?.querySelector("input, select")
    )?.focus();
  };
  const reset = h(
    "button.link",
    { onclick: () => set(field.path, null) },
    "Start this list again",
  );
  return h(
    "fieldset.items",
    { key: field.id, "data-field": field.id },
    h("legend", {}, field.label, badges(field)),
    field.help && h("p.help", {}, prose(field.help)),
    fieldMessages(field.remarks),
    all.map((one) => item(one, field)),
    Boolean(field.more) &&
      h(
        "p.help",
        {},
        `And ${counted(field.more ?? 0, "more item")}, which the editor shows.`,
      ),
    field.given && field.shown === null && reset,
    (field.list || !all.length) &&
      h("button.add", { id: `field-${field.id}`, onclick: add }, `Add ${part}`),
  );
}

/**
 * @param {Item} one
 * @param {Field} list
 */
function item(one, list) {
  const [isOpen, title] = [
    local.open.has(one.id),
    one.title ?? `New ${list.part?.toLowerCase()}`,
  ];
  const fold = () => {
    if (!local.open.delete(one.id)) local.open.add(one.id);
    redraw();
  };
  const remove = async () => {
    // The later items are about to be renumbered, so their ids no longer say which are open.
    local.open = new Set(
      [...local.open].filter((id) => !id.startsWith(`${list.id}[`)),
    );
    await set(one.path, null);
    focus(`field-${list.id}`);
  };
  const inside = allFields(one.fields);
  const kinds = [
    ...one.remarks,
    ...inside.flatMap((field) => field.remarks),
  ].map((message) => message.kind);
  const worst = inside.some((field) => field.needed)
    ? "needed"
    : ["error", "violation", "warning"].find((kind) => kinds.includes(kind));
  const summary = one.fields
    .filter((field) => field.given && field.shown && field.shown !== one.title)
    .map((field) => `${field.label} ${field.shown}`);
  const heading = [
    h("b", {}, title),
    worst && h("span.badge", { class: `is-${worst}` }, worst),
    h("span.gist", {}, !isOpen && summary.join(" · ")),
  ];
  return h(
    "div.item",
    { id: `item-${one.id}` },
    h(
      "div.item-head",
      {},
      h("button.fold", { "aria-expanded": isOpen, onclick: fold }, heading),
      h(
        "button.quiet",
        { "aria-label": `Remove ${title}`, title: "Remove", onclick: remove },
        "×",
      ),
    ),
    isOpen &&
      h("div.item-body", {}, fieldMessages(one.remarks), fields(one.fields)),
  );
}

/** @param {FieldMessage[]} all */
function fieldMessages(all) {
  const waive = (/** @type {string | null} */ name) =>
    h(
      "button.link",
      { onclick: () => set(["waive"], [...(state.form?.waived ?? []), name]) },
      "Waive",
    );
  return (
    all.length > 0 &&
    h(
      "ul.remarks",
      {},
      all.map((one) =>
        remark(one, one.kind === "violation" && waive(one.name)),
      ),
    )
  );
}

/** @param {string[]} names */
function waivers(names) {
  const withdraw = (/** @type {string} */ name) =>
    set(
      ["waive"],
      names.length > 1 ? names.filter((other) => other !== name) : null,
    );
  const waiver = (/** @type {string} */ name) =>
    h(
      "p",
      {},
      h("code", {}, name),
      " ",
      h("button.link", { onclick: () => withdraw(name) }, "Withdraw"),
    );
  return (
    names.length > 0 && [
      h("h3.rubric", {}, "Waived by the GM"),
      names.map(waiver),
    ]
  );
}

/**
 * Goes to a field, unfolding the items that hold it.
 * @param {Field} field
 */
export function reveal(field) {
  for (const dot of field.id.matchAll(/\./g))
    local.open.add(field.id.slice(0, dot.index));
  state.tab = "design";
  redraw();
  focus(`field-${field.id}`);
}

/**
 * Returns a field's label, after the names of the items that hold it.
 * @param {Field} field
 */
export function fullLabel(field) {
  const holders = allFields().flatMap(
    (list) => (field.id.startsWith(list.id) && list.items) || [],
  );
  return [
    ...holders
      .filter((one) => field.id.startsWith(`${one.id}.`))
      .map((one) => one.title ?? one.id),
    field.label,
  ].join(" › ");
}
