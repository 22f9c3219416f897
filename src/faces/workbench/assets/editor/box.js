// The box that a file is typed in. It is transparent, and lies over a highlighted copy of its text.

import { redraw, workspace } from "../state.js";
import { h, keepsScroll } from "../ui/dom.js";
import { assistKey, closeOffers, hover, suggest } from "./assist.js";
import { highlight } from "./highlight.js";
import { importTables, pastedTable } from "./import.js";
import { changedRange, indentation, lineOf } from "./text.js";

/** @import {OpenFile} from "../model/document.js" */
/** @import {Problem} from "../model/types.js" */

/** Typing is undone in runs, and a pause this long ends one. */
const RUN_MS = 800;

/** @type {{open: OpenFile, line: number, isPending: boolean} | null} Where the cursor has been sent. */
let sought = null;
let typing = { run: 0, at: 0, kind: "", end: 0 };
/** After Escape, Tab leaves the box as it does anywhere else. */
let letsTabOut = false;

/**
 * Puts the cursor somewhere, and brings that into view.
 * @param {OpenFile} open
 * @param {number[]} range
 * @param {boolean} marksLine
 */
export function select(open, [start, end], marksLine) {
  Object.assign(open.place, { start, end });
  sought = {
    open,
    line: marksLine ? lineOf(open.text, start) + 1 : 0,
    isPending: true,
  };
  redraw();
}

/**
 * Replaces a stretch of the text, as one step to undo.
 * @param {OpenFile} open
 * @param {{from: number, to: number, text: string, selected?: number[]}} edit
 */
export function splice(open, { from, to, text, selected }) {
  const box = /** @type {HTMLTextAreaElement} */ (
    document.getElementById("source")
  );
  box.setRangeText(text, from, to, "end");
  if (selected) box.setSelectionRange(selected[0], selected[1]);
  take(open, box, "");
  revealCursor(box, "nearest");
}

/**
 * @param {OpenFile} open
 * @param {HTMLTextAreaElement} box
 * @param {string} run
 */
function take(open, box, run) {
  sought = null;
  Object.assign(open.place, {
    start: box.selectionStart,
    end: box.selectionEnd,
  });
  workspace.replace(open, box.value, run);
}

/**
 * @param {HTMLTextAreaElement} box
 * @param {ScrollLogicalPosition} block
 */
function revealCursor(box, block) {
  const line =
    box.previousElementSibling?.children[lineOf(box.value, box.selectionEnd)];
  line?.scrollIntoView({ block, inline: "start" });
}

/**
 * @param {OpenFile} open
 * @param {Problem[]} problems
 */
export function codeBox(open, problems) {
  const boxOf = (/** @type {Event} */ event) =>
    /** @type {HTMLTextAreaElement} */ (event.target);
  const oninput = (/** @type {InputEvent} */ event) => {
    const [box, { inputType: kind, timeStamp: at }] = [boxOf(event), event];
    const isLetter =
      Math.abs(box.value.length - open.text.length) <= 2 &&
      Math.abs(box.selectionEnd - typing.end) <= 2;
    const continues =
      (isLetter || event.isComposing) &&
      kind === typing.kind &&
      at - typing.at < RUN_MS;
    typing = {
      run: typing.run + Number(!continues),
      at,
      kind,
      end: box.selectionEnd,
    };
    take(open, box, `typing ${typing.run}`);
    suggest(open, box, kind === "insertText" ? event.data : null);
  };
  // The browser's own history is lost whenever the box is redrawn, so the file's is used in its place.
  const onbeforeinput = (/** @type {InputEvent} */ event) => {
    if (!event.inputType.startsWith("history")) return;
    event.preventDefault();
    workspace.step(open, event.inputType === "historyUndo" ? "undo" : "redo");
  };
  const onkeydown = (/** @type {KeyboardEvent} */ event) => {
    const [box, wasLetOut] = [boxOf(event), letsTabOut];
    if (event.isComposing || assistKey(open, box, event)) return;
    if (event.key !== "Shift") letsTabOut = event.key === "Escape";
    if (
      box.readOnly ||
      event.ctrlKey ||
      event.metaKey ||
      (wasLetOut && event.key === "Tab")
    )
      return;
    const edit = indentation(
      box.value,
      box.selectionStart,
      box.selectionEnd,
      event.key,
      event.shiftKey,
    );
    if (!edit) return;
    event.preventDefault();
    splice(open, edit);
  };
  const remember = (/** @type {Event} */ event) => {
    const { selectionStart: start, selectionEnd: end } = boxOf(event);
    Object.assign(open.place, { start, end });
  };
  const offerImport = (
    /** @type {Event} */ event,
    /** @type {DataTransfer | null} */ data,
  ) => {
    if (
      !data ||
      open.isVehicle ||
      open.isReadOnly ||
      !(data.files.length || pastedTable(data))
    )
      return;
    event.preventDefault();
    remember(event);
    importTables(open, data);
  };
  const after = (
    /** @type {HTMLTextAreaElement} */ box,
    /** @type {boolean} */ isNew,
  ) => {
    const isSought = sought?.open === open && sought.isPending;
    const isReplaced = !isNew && box.value !== open.text;
    if (isReplaced && !isSought) moveCursor(open, box);
    if (box.value !== open.text) box.value = open.text;
    if (isNew || isReplaced || isSought)
      box.setSelectionRange(open.place.start, open.place.end);
    if (isReplaced && box === document.activeElement)
      revealCursor(box, "nearest");
    if (!sought || !isSought) return;
    sought.isPending = false;
    // The box around this one scrolls back to its old place once it is drawn, so this comes after.
    queueMicrotask(() => {
      box.focus({ preventScroll: true });
      revealCursor(box, "center");
    });
  };
  const scroll = keepsScroll(open.place);
  const onscroll = (/** @type {Event} */ event) => {
    scroll.onscroll(event);
    hover(open, null, []);
  };
  return h(
    "div.code-box",
    { key: open.file, ...scroll, onscroll },
    h(
      "div.code-page",
      {},
      h(
        "div.painted",
        { "aria-hidden": true },
        highlight(open, problems, sought?.open === open ? sought.line : 0),
      ),
      h("textarea", {
        id: "source",
        "aria-label": `Text of ${open.file}`,
        "aria-description":
          "Tab indents. To leave the editor, press Escape and then Tab.",
        wrap: "off",
        spellcheck: "false",
        autocapitalize: "off",
        readonly: open.isReadOnly,
        after,
        oninput,
        onbeforeinput,
        onkeydown,
        onkeyup: remember,
        onselect: remember,
        onpointerup: remember,
        onpointerdown: closeOffers,
        onblur: closeOffers,
        onpaste: (/** @type {ClipboardEvent} */ event) =>
          offerImport(event, event.clipboardData),
        ondrop: (/** @type {DragEvent} */ event) =>
          offerImport(event, event.dataTransfer),
        onpointermove: (/** @type {PointerEvent} */ event) =>
          hover(open, event, problems),
        onclick: (/** @type {PointerEvent} */ event) =>
          event.pointerType === "touch" && hover(open, event, problems),
        onmouseleave: () => hover(open, null, []),
      }),
    ),
  );
}

/**
 * After an undo the cursor goes to what has changed. After any other change it stays with its own text.
 * @param {OpenFile} open
 * @param {HTMLTextAreaElement} box
 */
function moveCursor(open, box) {
  const [start, oldEnd, newEnd] = changedRange(box.value, open.text);
  const isUndo = open.future.at(-1) === box.value;
  const at = box.selectionEnd;
  const moved =
    at >= oldEnd ? at + newEnd - oldEnd : Math.min(at, Math.max(start, newEnd));
  open.place.start = open.place.end = isUndo ? newEnd : moved;
}
