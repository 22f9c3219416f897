// The Design panel: a field for each input that applies.

import { elementTexts } from "../model/items.js";
import {
  isForPlayers,
  perVehicle,
  redraw,
  showTab,
  workspace,
} from "../state.js";
import { focus, h, withText } from "../ui/dom.js";
import { allFields, itemTitle } from "../ui/fields.js";
import { capital, counted, link, prose, remark } from "../ui/words.js";
import { box, latest, set } from "./boxes.js";
import { canFix, fixes } from "./fixes.js";

/** @import {Ref} from "../model/items.js" */
/** @import {Field, FieldMessage, Item} from "../model/types.js" */
/** @import {Child} from "../ui/dom.js" */

const local = perVehicle(() => ({
  /** @type {Set<string>} The keys of the items that are unfolded. */ open: new Set(),
  /** The broken rule that has the fixes under it, and where that is. */ fixing:
    "",
}));

export function form() {
  const { form, title, isFormStale } = workspace.view;
  const wait = h(
    "p.said.is-warning",
    {},
    "The form can't be used until the mistake is corrected. ",
    link("Go to the editor", () => showTab("editor")),
  );
  if (!form) return workspace.view.stamp && wait;
  const oninput = withText((text) => set(["title"], text, text));
  const titleField = h(
    "div.field",
    {},
    h("label", { for: "title" }, "Title"),
    h(
      "div.control",
      {},
      h("input", {
        id: "title",
        type: "text",
        settled: latest(["title"], title),
        oninput,
      }),
    ),
  );
  return [
    isFormStale && wait,
    h(
      "fieldset.form",
      { disabled: isFormStale },
      titleField,
      fields(form.fields),
      waivers(form.waived),
    ),
  ];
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
      onclick: () => set(field.ref, null),
    },
    "Remove",
  );
  return h(
    "div.field",
    { key: field.key, "data-field": field.id },
    h("label", { for: `field-${field.id}` }, field.label, badges(field)),
    field.control === "stray"
      ? h("div.control", {}, h("s", {}, field.given), remove)
      : field.list
        ? boxes(field)
        : h("div.control", {}, box(field)),
    h(
      "div.about",
      { id: `about-${field.id}`, key: "about" },
      help && h("p.help", {}, prose(help)),
      fieldMessages(field),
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
 * A list of plain values has a box for each, and a spare one.
 * @param {Field} field
 */
function boxes(field) {
  const count = elementTexts(field).length;
  const one = (/** @type {number} */ key, /** @type {number} */ index) =>
    h(
      "div.control",
      { key },
      box(field, index),
      index < count &&
        h(
          "button.quiet",
          {
            "aria-label": `Remove ${field.label} ${index + 1}`,
            onclick: () => set([...field.ref, key], null),
          },
          "×",
        ),
    );
  return h("div.several", {}, field.elements?.map(one));
}

/** @param {Field} field */
function items(field) {
  const all = field.items ?? [];
  const add = async () => {
    const ref = field.list
      ? [...field.ref, field.elements?.at(-1) ?? 0]
      : field.ref;
    local.open.add(ref.join("/"));
    await workspace.change({ kind: "add", ref });
    /** @type {HTMLElement | null | undefined} */ (
      document
        .getElementById(`item-${ref.join("/")}`)
        ?.querySelector("input, select")
    )?.focus();
  };
  // A name such as ECM keeps its capitals.
  const part = field.part?.replace(/^\p{Lu}(?!\p{Lu})/u, (first) =>
    first.toLowerCase(),
  );
  return h(
    "fieldset.items",
    { key: field.key, "data-field": field.id },
    h("legend", {}, field.label, badges(field)),
    field.help && h("p.help", {}, prose(field.help)),
    fieldMessages(field),
    all.map((one) => item(one, field)),
    Boolean(field.more) &&
      h(
        "p.help",
        {},
        `And ${counted(field.more ?? 0, "more item")}, which the editor shows.`,
      ),
    field.given &&
      field.shown === null &&
      link("Start this list again", () => set(field.ref, null)),
    (field.list || !all.length) &&
      h(
        "button.add",
        { id: `field-${field.id}`, key: "add", onclick: add },
        `Add ${part}`,
      ),
  );
}

/**
 * @param {Item} one
 * @param {Field} list
 */
function item(one, list) {
  const [isOpen, title] = [local.open.has(one.key), itemTitle(one, list)];
  const fold = () => {
    if (!local.open.delete(one.key)) local.open.add(one.key);
    redraw();
  };
  const remove = async () => {
    await set(one.ref, null);
    document.getElementById(`field-${list.id}`)?.focus({ preventScroll: true });
  };
  const inside = allFields(one.fields);
  const kinds = [one, ...inside]
    .flatMap(({ remarks }) => remarks)
    .map(({ kind }) => kind);
  const worst = inside.some((field) => field.needed)
    ? "needed"
    : ["error", "violation", "warning"].find((kind) => kinds.includes(kind));
  const summary = one.fields
    .filter(
      (field) =>
        field.given && field.shown && !field.items && field.shown !== one.title,
    )
    .map((field) => `${field.label} ${field.shown}`);
  const heading = [
    h("b", {}, title),
    worst && h("span.badge", { class: `is-${worst}` }, worst),
    h("span.gist", {}, !isOpen && summary.join(" · ")),
  ];
  return h(
    "div.item",
    { id: `item-${one.key}` },
    h(
      "div.item-head",
      {},
      h(
        "button.fold",
        { "aria-expanded": isOpen, "data-repeats": true, onclick: fold },
        heading,
      ),
      list.list && arrangers(one, list),
      h(
        "button.quiet",
        {
          key: "remove",
          "aria-label": `Remove ${title}`,
          title: "Remove",
          onclick: remove,
        },
        "×",
      ),
    ),
    isOpen && h("div.item-body", {}, fieldMessages(one), fields(one.fields)),
  );
}

/**
 * @param {Item} one
 * @param {Field} list
 */
function arrangers(one, list) {
  const [all, { ref }, title] = [list.items ?? [], one, itemTitle(one, list)];
  const mover = (
    /** @type {number} */ by,
    /** @type {string} */ way,
    /** @type {string} */ sign,
  ) => {
    const id = `${way}-${one.key}`;
    const onclick = () =>
      workspace.change({ kind: "move", ref, by }).then(() => focus(id));
    const disabled = !all[all.indexOf(one) + by];
    return h(
      "button.quiet",
      {
        id,
        "aria-label": `Move ${title} ${way}`,
        title: `Move ${way}`,
        disabled,
        onclick,
      },
      sign,
    );
  };
  const duplicate = () =>
    workspace.change({ kind: "duplicate", ref, name: nameOfCopy(one, all) });
  return [
    all.length > 1 && [mover(-1, "up", "↑"), mover(1, "down", "↓")],
    h(
      "button.quiet",
      {
        key: "copy",
        "aria-label": `Duplicate ${title}`,
        title: "Duplicate",
        onclick: duplicate,
      },
      h(
        "svg",
        { viewBox: "0 0 12 12", "aria-hidden": true },
        h("path", { d: "M1 4h7v7H1zM4 4V1h7v7H8" }),
      ),
    ),
  ];
}

/**
 * Other items may name this one, so its copy must not have the same name.
 * @param {Item} one
 * @param {Item[]} all
 */
function nameOfCopy(one, all) {
  const name = one.fields.find(
    ({ path, control }) => path.at(-1) === "name" && control === "text",
  );
  const stem = name?.shown?.replace(/ \d+$/, "");
  if (!stem) return undefined;
  let number = 2;
  while (all.some(({ title }) => title === `${stem} ${number}`)) number++;
  return `${stem} ${number}`;
}

/** @param {Field | Item} owner */
function fieldMessages({ remarks, key }) {
  const message = (/** @type {FieldMessage} */ one) => {
    const { kind, name } = one;
    if (!name || !["violation", "error"].includes(kind)) return remark(one);
    const [place, isFixable] = [`${key} ${name}`, canFix()];
    const isFixing = isFixable && local.fixing === place;
    const toggle = () => {
      local.fixing = isFixing ? "" : place;
      redraw();
    };
    return remark(one, [
      h(
        "p.actions",
        {},
        isFixable &&
          link("Ways to fix it", toggle, { "aria-expanded": isFixing }),
        kind === "violation" &&
          !isForPlayers &&
          link("Waive", () =>
            workspace.change({ kind: "waive", name, on: true }),
          ),
      ),
      isFixing && fixes(),
    ]);
  };
  return remarks.length > 0 && h("ul.remarks", {}, remarks.map(message));
}

/** @param {string[]} names */
function waivers(names) {
  const waiver = (/** @type {string} */ name) =>
    h(
      "p",
      { key: name },
      capital(name.replaceAll("_", " ")),
      " ",
      link("Withdraw", () =>
        workspace.change({ kind: "waive", name, on: false }),
      ),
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
 * @param {{id: string, ref: Ref}} field
 */
export function reveal({ id, ref }) {
  ref.forEach((_, depth) => local.open.add(ref.slice(0, depth).join("/")));
  showTab("design");
  focus(`field-${id}`);
}
