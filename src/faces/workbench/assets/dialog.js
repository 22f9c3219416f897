// Shows questions and explanations in a modal dialog.

import { problemsOf } from "./api.js";
import { h, withText } from "./dom.js";
import { remarks } from "./words.js";
import { redraw, state } from "./state.js";

/** @import {Child} from "./dom.js" */
/** @import {Problem} from "./types.js" */

function element() {
  return /** @type {HTMLDialogElement} */ (document.getElementById("dialog"));
}

export function dialog() {
  const onclick = (/** @type {Event} */ event) =>
    event.target === element() && closeDialog();
  return h(
    "dialog",
    { id: "dialog", "aria-labelledby": "dialog-title", onclick },
    state.dialog?.(),
  );
}

/**
 * @param {() => Child} content
 * @returns {Promise<string>} The answer that it is closed with.
 */
export function showDialog(content) {
  state.dialog = content;
  redraw();
  element().returnValue = "";
  if (!element().open) element().showModal();
  return new Promise((resolve) =>
    element().addEventListener("close", () => resolve(element().returnValue), {
      once: true,
    }),
  );
}

export function closeDialog(answer = "") {
  element().close(answer);
}

/**
 * @param {string} title
 * @param {string} message
 * @param {string[]} answers The answers, with the safest first.
 */
export function choose(title, message, answers) {
  const buttons = answers.map((answer) =>
    h("button", { onclick: () => closeDialog(answer) }, answer),
  );
  return showDialog(() =>
    h(
      "div.question",
      {},
      h("h2", { id: "dialog-title" }, title),
      h("p", {}, message),
      h("div.buttons", {}, buttons),
    ),
  );
}

/**
 * Asks for a file's name until `use` takes it, or the user gives up.
 * @param {string} title
 * @param {string} verb
 * @param {string} name The suggested name.
 * @param {string} ending
 * @param {(file: string) => Promise<void>} use
 */
export async function askName(title, verb, name, ending, use) {
  /** @type {Problem[]} */
  let problems = [];
  const onsubmit = async (/** @type {Event} */ event) => {
    event.preventDefault();
    try {
      await use(
        name.trim().toLowerCase().endsWith(ending)
          ? name.trim()
          : name.trim() + ending,
      );
      closeDialog();
    } catch (error) {
      problems = problemsOf(error);
      redraw();
    }
  };
  const box = () =>
    h("input", {
      id: "file-name",
      type: "text",
      required: true,
      spellcheck: "false",
      value: name,
      oninput: withText((text) => (name = text)),
    });
  const buttons = [
    h("button", { type: "button", onclick: () => closeDialog() }, "Cancel"),
    h("button.primary", {}, verb),
  ];
  await showDialog(() =>
    h(
      "form.question",
      { onsubmit },
      h("h2", { id: "dialog-title" }, title),
      h("label.stacked", {}, "File name", box()),
      remarks(problems),
      h("div.buttons", {}, buttons),
    ),
  );
}
