// The sheet beside the tabs, with whatever stands between it and a legal vehicle.

import { showTab, workspace } from "../state.js";
import { h, keepsScroll } from "../ui/dom.js";
import { allFields, fullLabel } from "../ui/fields.js";
import { remarks } from "../ui/words.js";
import { canFix, fixes } from "./fixes.js";
import { reveal } from "./form.js";
import { throwDice } from "./roll.js";

/** @import {Field} from "../model/types.js" */

const MOST_CHIPS = 12;

/**
 * @param {{top: number, left: number}} scrolled
 * @param {boolean} isVisible Even out of sight it must be there, to be printed.
 */
export function sheet(scrolled, isVisible) {
  const { problems, sheet, isSheetStale, isFormStale } = workspace.view;
  const fields = isFormStale ? [] : allFields();
  const needed = fields.filter((field) => field.needed);
  const wrong = fields.filter((field) =>
    field.remarks.some(({ kind, name }) => kind === "error" && !name),
  );
  const chips = (/** @type {Field[]} */ some) =>
    some
      .slice(0, MOST_CHIPS)
      .map((field) => [
        " ",
        h("button.chip", { onclick: () => reveal(field) }, fullLabel(field.id)),
      ]);
  const dice = needed.some((field) => field.rolled) && [
    h("button.primary", { onclick: throwDice }, "Roll the dice"),
    " or give:",
  ];
  return h(
    "section.outcome",
    {
      key: isVisible,
      "aria-label": "Sheet",
      ...(isVisible && keepsScroll(scrolled)),
    },
    isSheetStale &&
      sheet &&
      h(
        "p.stale-note",
        { role: "status" },
        h("b", {}, "Stale. "),
        "This is the last good sheet. It will catch up once the mistake is corrected.",
      ),
    remarks(problems),
    needed.length > 0 &&
      h(
        "p.wanting",
        { key: "needed" },
        dice || "Still to give:",
        chips(needed),
      ),
    wrong.length > 0 &&
      h("p.wanting", { key: "wrong" }, "There is a mistake in:", chips(wrong)),
    isVisible &&
      canFix() &&
      h(
        "div.ways",
        { key: "ways" },
        h("h2.rubric", {}, "Ways to make it legal"),
        fixes(),
      ),
    sheet &&
      h("div.leaf", {
        class: isSheetStale && "is-stale",
        html: sheet.html,
        inert: isSheetStale,
      }),
  );
}

/** Draws the verdict, for when the sheet is out of sight. */
export function verdictBar() {
  const { sheet, isSheetStale } = workspace.view;
  const isStale = isSheetStale || !sheet;
  return h(
    "button.glance",
    {
      class: isStale ? "is-warning" : sheet.legal ? "is-legal" : "is-violation",
      onclick: () => showTab("sheet"),
    },
    h(
      "b",
      { "aria-live": "polite" },
      isStale ? "Stale: there is a mistake to correct." : sheet.verdict,
    ),
    h("span", {}, sheet?.summary),
  );
}
