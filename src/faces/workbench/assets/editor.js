// The Editor panel: the text of the rules or of the vehicle, with each mistake shown in its place.

import { Refusal, plain } from "./api.js";
import { askName, closeDialog } from "./dialog.js";
import { focus, h, withText } from "./dom.js";
import { fetchPaper } from "./files.js";
import { ruleSwitch } from "./house.js";
import { Inquiry } from "./inquiry.js";
import { attempt, isChanged, perVehicle, redraw, refresh, rewrite, state } from "./state.js";
import { paint } from "./paint.js";
import { remarks } from "./words.js";

/** @import {Paper} from "./state.js" */
/** @import {Problem} from "./types.js" */

const own = perVehicle(() => ({
  file: "",
  /** The line that a link last jumped to. */
  line: 0,
  /** @type {Inquiry<{problems: Problem[]}>} */ check: new Inquiry("check"),
}));

export function editor() {
  const paper = state.rules.get(own.file) ?? state.vehicle;
  if (!paper || !state.vehicle) return null;
  const files = [...new Set([state.vehicle.file, ...state.rules.keys(), ...(state.ruleset?.files ?? [])])].sort();
  const isUnsaved = (/** @type {string} */ file) => [state.rules.get(file)].some((open) => open && isChanged(open));
  const option = (/** @type {string} */ file) => h("option", { key: file, value: file }, file.replace("<built in>/", ""), isUnsaved(file) && " (unsaved)");
  const group = (/** @type {string} */ label, /** @type {string[]} */ some) => some.length > 0 && h("optgroup", { key: label, label }, some.map(option));
  const rules = files.filter((file) => file !== state.vehicle?.file);
  const isBuiltIn = (/** @type {string} */ file) => file.startsWith("<built in>");
  const problems = problemsIn(paper);
  const switches = (state.ruleset?.switches ?? []).filter((rule) => rule.at?.file === paper.file && !paper.read_only);
  return [
    h(
      "div.toolbar",
      {},
      h(
        "select.grow",
        { "aria-label": "File", value: paper.file, onchange: withText((file) => openFile(file, 0)) },
        group("This vehicle", [state.vehicle.file]),
        group("Your rules", rules.filter((file) => !isBuiltIn(file))),
        group("Built in", rules.filter(isBuiltIn)),
      ),
      h("button", { onclick: newRules }, "New house rules"),
    ),
    paper.read_only && h("p.help", {}, "A built-in pack can't be edited here. Change it with a house rule, or make it your own with ", h("code", {}, "wainwright copy"), "."),
    page(paper, problems),
    h("div.under", {}, remarks(problems), h("div.rule-row", {}, switches.map(ruleSwitch))),
  ];
}

/**
 * The vehicle's view checks only the house rules that are on, so a rules file is also checked on its own.
 * @param {Paper} paper
 */
function problemsIn(paper) {
  const here = state.problems.filter((problem) => problem.places.some((spot) => spot.file === paper.file));
  if (paper === state.vehicle || paper.read_only) return here;
  own.check.follow({ file: paper.file });
  const checked = own.check.answer?.problems ?? own.check.problems;
  return [...checked, ...here.filter((problem) => !checked.some((other) => other.message === problem.message))];
}

/**
 * The text is typed into a transparent box, which lies over a highlighted copy of it.
 * @param {Paper} paper
 * @param {Problem[]} problems
 */
function page(paper, problems) {
  const oninput = withText((text) => {
    if (paper === state.vehicle) rewrite(text, "editor");
    else paper.text = text;
    own.line = 0;
    redraw();
    refresh();
  });
  const props = { id: "source", "aria-label": `Text of ${paper.file}`, wrap: "off", spellcheck: "false", autocapitalize: "off", readonly: Boolean(paper.read_only) };
  return h(
    "div.code-box",
    { key: paper.file },
    h("div.code-page", {}, h("div.painted", { "aria-hidden": true }, paint(paper, problems, own.line)), h("textarea", { ...props, value: paper.text, oninput, onkeydown: keepIndent })),
  );
}

/** @param {KeyboardEvent} event */
function keepIndent(event) {
  const box = /** @type {HTMLTextAreaElement} */ (event.target);
  if (event.key !== "Enter" || event.isComposing || box.readOnly) return;
  const line = box.value.slice(0, box.selectionStart).split("\n").at(-1) ?? "";
  event.preventDefault();
  // No other way of inserting text is recorded by the browser's own undo.
  document.execCommand("insertText", false, `\n${line.match(/^[ \t]*/)}${line.trimEnd().endsWith("{") ? "  " : ""}`);
}

/**
 * @param {string} file
 * @param {number} line The line from 1, or 0 to leave the focus where it is.
 */
export async function openFile(file, line) {
  closeDialog();
  await attempt(async () => {
    if (file !== state.vehicle?.file && !state.rules.has(file)) state.rules.set(file, await fetchPaper("open", { file }));
    [own.file, own.line, state.tab] = [file, line, "editor"];
  });
  const box = /** @type {HTMLTextAreaElement | null} */ (document.getElementById("source"));
  if (!box || !line) return;
  const start = box.value.split("\n", line - 1).reduce((sum, text) => sum + text.length + 1, 0);
  box.setSelectionRange(start, start);
  box.focus({ preventScroll: true });
  document.querySelector(".painted .is-sought")?.scrollIntoView({ block: "center", inline: "start" });
}

export async function newRules() {
  await askName("New house rules", "Start", "my-rules.rules", ".rules", async (file) => {
    if (state.rules.has(file)) throw new Refusal(409, plain(`There is already a file called ${file}.`));
    const paper = await fetchPaper("new", { ruleset: state.ruleset?.name, file });
    state.rules.set(paper.file, { ...paper, saved: "" });
    [own.file, own.line, state.tab] = [paper.file, 0, "editor"];
    await refresh();
  });
  focus("source");
}
