// Shows questions and explanations in a modal dialog.

import { problemsOf } from "../model/api.js";
import { redraw } from "../state.js";
import { h, withText } from "./dom.js";
import { prose, remarks } from "./words.js";

/** @import {Child} from "./dom.js" */
/** @import {Problem} from "../model/types.js" */

/** @type {{content: () => Child, resolve: (answer: string) => void, key: number} | null} */
let shown = null;
let count = 0;

function element() {
  return /** @type {HTMLDialogElement} */ (document.getElementById("dialog"));
}

export function dialog() {
  // A drag that starts in a box may end outside, and that must not close it.
  const onpointerdown = (/** @type {Event} */ event) =>
    event.target === element() &&
    !element().querySelector("form") &&
    closeDialog();
  const onclose = () => element().open || closeDialog();
  return h(
    "dialog",
    { id: "dialog", "aria-labelledby": "dialog-title", onpointerdown, onclose },
    shown && h("div", { key: shown.key }, shown.content()),
  );
}

/**
 * @param {() => Child} content
 * @returns {Promise<string>} The answer that it is closed with.
 */
export function showDialog(content) {
  closeDialog();
  return new Promise((resolve) => {
    shown = { content, resolve, key: count++ };
    redraw();
    element().showModal();
  });
}

export function closeDialog(answer = "") {
  if (!shown) return;
  shown.resolve(answer);
  shown = null;
  element().close();
  redraw();
}

/**
 * @param {string} title
 * @param {Child} message
 * @param {string[]} answers The answers, with the safest first.
 */
export function choose(title, message, answers) {
  const buttons = () =>
    answers.map((answer) =>
      h("button", { onclick: () => closeDialog(answer) }, answer),
    );
  return showDialog(() =>
    h(
      "div.question",
      {},
      h("h2", { id: "dialog-title" }, title),
      h("div", {}, message),
      h("div.buttons", {}, buttons()),
    ),
  );
}

/**
 * @typedef {object} Blank
 * @property {string} label
 * @property {string} value
 * @property {string} [ending] A file's name is given this if it lacks it.
 * @property {string[]} [offers]
 */

/**
 * Asks for some words until `use` takes them, or the user gives up.
 * @param {{title: string, verb: string, help?: string, blanks: Blank[]}} question
 * @param {(...answers: string[]) => Promise<unknown>} use
 * @returns {Promise<boolean>} Whether they were taken.
 */
export async function askFor({ title, verb, help, blanks }, use) {
  /** @type {Problem[]} */
  let problems = [];
  let isWorking = false;
  const answer = (/** @type {Blank} */ { value, ending = "" }) =>
    value.trim() + (value.trim().toLowerCase().endsWith(ending) ? "" : ending);
  const onsubmit = async (/** @type {Event} */ event) => {
    event.preventDefault();
    if (isWorking) return;
    try {
      isWorking = true;
      await use(...blanks.map(answer));
      closeDialog(verb);
    } catch (error) {
      [problems, isWorking] = [problemsOf(error), false];
      redraw();
    }
  };
  const box = (/** @type {Blank} */ blank, /** @type {number} */ index) => [
    h(
      "label.stacked",
      {},
      blank.label,
      h("input", {
        type: "text",
        required: true,
        spellcheck: "false",
        autocomplete: "off",
        list: blank.offers && `offers-${index}`,
        value: blank.value,
        oninput: withText((text) => (blank.value = text)),
      }),
    ),
    blank.offers &&
      h(
        "datalist",
        { id: `offers-${index}` },
        blank.offers.map((value) => h("option", { value })),
      ),
  ];
  const buttons = () => [
    h("button", { type: "button", onclick: () => closeDialog() }, "Cancel"),
    h("button.primary", {}, verb),
  ];
  const closed = showDialog(() =>
    h(
      "form.question",
      { onsubmit },
      h("h2", { id: "dialog-title" }, title),
      help && h("p.help", {}, prose(help)),
      blanks.map(box),
      remarks(problems),
      h("div.buttons", {}, buttons()),
    ),
  );
  element().querySelector("input")?.select();
  return (await closed) === verb;
}
