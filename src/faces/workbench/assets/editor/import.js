// Takes a pasted table or a dropped file, shows what the importer makes of it, and inserts that.

import { namedBytes } from "../model/bytes.js";
import { redraw, workspace } from "../state.js";
import { menu, textBox } from "../ui/controls.js";
import { closeDialog, showDialog } from "../ui/dialog.js";
import { h, withText } from "../ui/dom.js";
import { LiveRequest } from "../ui/request.js";
import { prose, remarks } from "../ui/words.js";
import { select } from "./box.js";

/** @import {OpenFile} from "../model/document.js" */
/** @import {Problem, Written} from "../model/types.js" */
/** @typedef {{tables: string, notes: string[], problems: Problem[], written: Written}} Imported */

const TABLE_TAG = /<table[\s>]/i;

/**
 * Whether a paste comes from a spreadsheet or a web page's table, and is not rules already.
 * @param {DataTransfer} data
 */
export function pastedTable(data) {
  const lines = data.getData("text/plain").trim().split("\n");
  const hasColumns =
    lines.length > 1 &&
    lines.every((line) => /\S\t+\S/.test(line) && !/[|=]/.test(line));
  return (
    hasColumns ||
    (TABLE_TAG.test(data.getData("text/html")) &&
      lines.length > 1 &&
      !/^\s*\|/m.test(lines.join("\n")))
  );
}

/**
 * @param {OpenFile} open
 * @param {DataTransfer} [first] What has been pasted or dropped already.
 */
export async function importTables(open, first) {
  /** @type {LiveRequest<Imported>} */
  const request = new LiveRequest("import", 150);
  const options = { pasted: "", name: "", by: "", decimal: "" };
  /** @type {{name: string, base64: string}[]} */
  let sources = [];
  let [dropped, reads] = ["", 0];
  const read = async (
    /** @type {File[]} */ files,
    /** @type {string | null} */ pasted,
  ) => {
    const number = ++reads;
    [options.pasted, dropped] = [
      pasted ?? "",
      pasted === null ? files.map(({ name }) => name).join(", ") : "",
    ];
    const all = await Promise.all(
      files.filter(({ size }) => size || pasted === null).map(namedBytes),
    );
    if (number === reads) sources = all;
    redraw();
  };
  // A spreadsheet also puts a picture of its cells on the clipboard, so any text comes first.
  const receive = (
    /** @type {DataTransfer} */ data,
    /** @type {boolean} */ isDrop,
  ) => {
    const [text, html] = [
      data.getData("text/plain"),
      data.getData("text/html"),
    ];
    if (data.files.length && (isDrop || !pastedTable(data)))
      return read([...data.files], null);
    const isPage = TABLE_TAG.test(html);
    return read(
      [new File([isPage ? html : text], isPage ? "Pasted.html" : "Pasted")],
      text,
    );
  };
  const ondrop = (/** @type {DragEvent} */ event) => {
    event.preventDefault();
    if (event.dataTransfer) receive(event.dataTransfer, true);
  };
  const onpaste = (/** @type {ClipboardEvent} */ event) => {
    const { value, selectionStart, selectionEnd } =
      /** @type {HTMLTextAreaElement} */ (event.target);
    if (!event.clipboardData || selectionEnd - selectionStart < value.length)
      return;
    event.preventDefault();
    receive(event.clipboardData, false);
  };
  const question = () => ({
    file: open.file,
    text: open.text,
    at: open.place.start,
    sources,
    name: options.name.trim() || null,
    by: options.by
      .split(",")
      .map((name) => name.trim())
      .filter(Boolean),
    decimal: options.decimal || null,
    // Rules that have a mistake can't lend their units.
    rules: workspace.view.isFormStale ? null : workspace.view.ruleset?.ruleset,
  });
  const preview = (/** @type {Imported} */ { tables, notes, problems }) => [
    remarks(
      problems.map((problem) => ({
        ...problem,
        places: [],
        message: withLine(problem),
      })),
    ),
    tables && h("pre.preview", { tabindex: 0 }, tables),
    h(
      "ul.help",
      {},
      notes.map((note) => h("li", {}, prose(note))),
    ),
  ];
  const content = () =>
    h(
      "form.question.is-wide",
      {
        ondrop,
        onsubmit: (/** @type {Event} */ event) => event.preventDefault(),
      },
      h("h2", { id: "dialog-title" }, "Import a table"),
      h(
        "label.stacked",
        {},
        "Paste it from a spreadsheet or a web page, or drop a file here",
        h("textarea.paste", {
          wrap: "off",
          spellcheck: "false",
          placeholder: dropped,
          value: options.pasted,
          onpaste,
          oninput: withText((text) => read([new File([text], "Pasted")], text)),
        }),
      ),
      h("input", {
        type: "file",
        multiple: true,
        "aria-label": "Choose a file",
        onchange: (/** @type {Event} */ { target }) => {
          const { files } = /** @type {HTMLInputElement} */ (target);
          read([...(files ?? [])], null);
        },
      }),
      h(
        "div.controls",
        {},
        textBox("Table's name", options, "name"),
        textBox("Key columns", options, "by", { placeholder: "The first" }),
        menu(
          "Decimal mark",
          options.decimal,
          [
            ["", "As it looks"],
            [".", "Point: 1.5"],
            [",", "Comma: 1,5"],
          ],
          (mark) => (options.decimal = mark),
        ),
      ),
      sources.length > 0 && request.show(question(), preview),
      h(
        "div.buttons",
        {},
        h("button", { type: "button", onclick: () => closeDialog() }, "Cancel"),
        h(
          "button.primary",
          {
            type: "button",
            disabled:
              !sources.length ||
              !request.answer?.tables ||
              Boolean(request.pending),
            onclick: () => closeDialog("insert"),
          },
          "Insert",
        ),
      ),
    );
  if (first) receive(first, !first.types.includes("text/plain"));
  const written =
    (await showDialog(content)) === "insert" && request.answer?.written;
  if (!written) return;
  workspace.replace(open, written.text);
  select(open, written.selected, true);
}

/** @param {Problem} problem */
function withLine({ message, places: [place] }) {
  return place ? `line ${place.line}: ${message}` : message;
}
