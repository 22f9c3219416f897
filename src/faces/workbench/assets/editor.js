// The Editor panel: the text of the rules or of the vehicle, with each mistake shown in its place.

import { RequestError, plainProblem } from "./api.js";
import { askName, closeDialog } from "./dialog.js";
import { focus, h, withText } from "./dom.js";
import { fetchBuffer } from "./files.js";
import { ruleSwitch } from "./house.js";
import { LiveRequest } from "./request.js";
import {
  attempt,
  isChanged,
  perVehicle,
  redraw,
  refresh,
  rewrite,
  state,
} from "./state.js";
import { highlight } from "./highlight.js";
import { remarks } from "./words.js";

/** @import {FileBuffer} from "./state.js" */
/** @import {Problem} from "./types.js" */

const local = perVehicle(() => ({
  file: "",
  /** The line that a link last jumped to. */
  line: 0,
  /** @type {LiveRequest<{problems: Problem[]}>} */ check: new LiveRequest(
    "check",
  ),
}));

export function editor() {
  const buffer = state.rules.get(local.file) ?? state.vehicle;
  if (!buffer || !state.vehicle) return null;
  const files = [
    ...new Set([
      state.vehicle.file,
      ...state.rules.keys(),
      ...(state.ruleset?.files ?? []),
    ]),
  ].sort();
  const isUnsaved = (/** @type {string} */ file) =>
    [state.rules.get(file)].some((open) => open && isChanged(open));
  const option = (/** @type {string} */ file) =>
    h(
      "option",
      { key: file, value: file },
      file.replace("<built in>/", ""),
      isUnsaved(file) && " (unsaved)",
    );
  const group = (/** @type {string} */ label, /** @type {string[]} */ some) =>
    some.length > 0 && h("optgroup", { key: label, label }, some.map(option));
  const rules = files.filter((file) => file !== state.vehicle?.file);
  const isBuiltIn = (/** @type {string} */ file) =>
    file.startsWith("<built in>");
  const problems = problemsIn(buffer);
  const switches = (state.ruleset?.switches ?? []).filter(
    (rule) => rule.at?.file === buffer.file && !buffer.read_only,
  );
  return [
    h(
      "div.toolbar",
      {},
      h(
        "select.grow",
        {
          "aria-label": "File",
          value: buffer.file,
          onchange: withText((file) => openFile(file, 0)),
        },
        group("This vehicle", [state.vehicle.file]),
        group(
          "Your rules",
          rules.filter((file) => !isBuiltIn(file)),
        ),
        group("Built in", rules.filter(isBuiltIn)),
      ),
      h("button", { onclick: newRules }, "New house rules"),
    ),
    buffer.read_only &&
      h(
        "p.help",
        {},
        "A built-in pack can't be edited here. Change it with a house rule, or make it your own with ",
        h("code", {}, "wainwright copy"),
        ".",
      ),
    codeBox(buffer, problems),
    h(
      "div.under",
      {},
      remarks(problems),
      h("div.rule-row", {}, switches.map(ruleSwitch)),
    ),
  ];
}

/**
 * The vehicle's view checks only the house rules that are on, so a rules file is also checked on its own.
 * @param {FileBuffer} buffer
 */
function problemsIn(buffer) {
  const here = state.problems.filter((problem) =>
    problem.places.some((place) => place.file === buffer.file),
  );
  if (buffer === state.vehicle || buffer.read_only) return here;
  local.check.follow({ file: buffer.file });
  const checked = local.check.answer?.problems ?? local.check.problems;
  return [
    ...checked,
    ...here.filter(
      (problem) => !checked.some((other) => other.message === problem.message),
    ),
  ];
}

/**
 * The text is typed into a transparent box, which lies over a highlighted copy of it.
 * @param {FileBuffer} buffer
 * @param {Problem[]} problems
 */
function codeBox(buffer, problems) {
  const oninput = withText((text) => {
    if (buffer === state.vehicle) rewrite(text, "editor");
    else buffer.text = text;
    local.line = 0;
    redraw();
    refresh();
  });
  const props = {
    id: "source",
    "aria-label": `Text of ${buffer.file}`,
    wrap: "off",
    spellcheck: "false",
    autocapitalize: "off",
    readonly: Boolean(buffer.read_only),
  };
  return h(
    "div.code-box",
    { key: buffer.file },
    h(
      "div.code-page",
      {},
      h(
        "div.painted",
        { "aria-hidden": true },
        highlight(buffer, problems, local.line),
      ),
      h("textarea", {
        ...props,
        value: buffer.text,
        oninput,
        onkeydown: keepIndent,
      }),
    ),
  );
}

/** @param {KeyboardEvent} event */
function keepIndent(event) {
  const box = /** @type {HTMLTextAreaElement} */ (event.target);
  if (event.key !== "Enter" || event.isComposing || box.readOnly) return;
  const line = box.value.slice(0, box.selectionStart).split("\n").at(-1) ?? "";
  event.preventDefault();
  // No other way of inserting text is recorded by the browser's own undo.
  document.execCommand(
    "insertText",
    false,
    `\n${line.match(/^[ \t]*/)}${line.trimEnd().endsWith("{") ? "  " : ""}`,
  );
}

/**
 * @param {string} file
 * @param {number} line The line from 1, or 0 to leave the focus where it is.
 */
export async function openFile(file, line) {
  closeDialog();
  await attempt(async () => {
    if (file !== state.vehicle?.file && !state.rules.has(file))
      state.rules.set(file, await fetchBuffer("open", { file }));
    [local.file, local.line, state.tab] = [file, line, "editor"];
  });
  const box = /** @type {HTMLTextAreaElement | null} */ (
    document.getElementById("source")
  );
  if (!box || !line) return;
  const start = box.value
    .split("\n", line - 1)
    .reduce((sum, text) => sum + text.length + 1, 0);
  box.setSelectionRange(start, start);
  box.focus({ preventScroll: true });
  document
    .querySelector(".painted .is-sought")
    ?.scrollIntoView({ block: "center", inline: "start" });
}

export async function newRules() {
  await askName(
    "New house rules",
    "Start",
    "my-rules.rules",
    ".rules",
    async (file) => {
      if (state.rules.has(file))
        throw new RequestError(
          409,
          plainProblem(`There is already a file called ${file}.`),
        );
      const buffer = await fetchBuffer("new", {
        ruleset: state.ruleset?.name,
        file,
      });
      state.rules.set(buffer.file, { ...buffer, saved: "" });
      [local.file, local.line, state.tab] = [buffer.file, 0, "editor"];
      await refresh();
    },
  );
  focus("source");
}
