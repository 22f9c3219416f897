// Vehicles side by side, each with its verdict.

import { openVehicle } from "../navigation.js";
import { h } from "../ui/dom.js";
import { counted, link, verdictOf } from "../ui/words.js";

/** @import {Verdict} from "../model/types.js" */
/** @typedef {Verdict & {number: number, cells: (string | null)[]}} Row */
/** @typedef {{ruleset: string | null, columns: {label: string, numeric: boolean}[], rows: Row[]}} Table */
/** @typedef {{tables: Table[], files: string[]}} Comparison */

/**
 * @param {Comparison} comparison
 * @param {(file: string) => boolean} isShown
 */
export function fleet({ tables, files }, isShown = () => true) {
  const shown = tables
    .map((table) => ({
      ...table,
      rows: table.rows.filter(({ number }) => isShown(files[number - 1])),
    }))
    .filter(({ rows }) => rows.length);
  const all = shown.flatMap(({ rows }) => rows);
  if (!all.length) return null;
  const table = (/** @type {Table} */ { ruleset, columns, rows }) => {
    const kind = (/** @type {number} */ index) => ({
      class: columns[index].numeric && "number",
    });
    const row = (/** @type {Row} */ vehicle) =>
      h(
        "tr",
        { key: files[vehicle.number - 1] },
        h(
          "th",
          { scope: "row" },
          link(vehicle.title, () => openVehicle(files[vehicle.number - 1])),
          verdictOf(vehicle),
          h("span.help.detail", {}, files[vehicle.number - 1]),
        ),
        vehicle.cells.map((cell, index) => h("td", kind(index), cell)),
      );
    const headings = columns.map(({ label }, index) =>
      h("th", { scope: "col", ...kind(index) }, label),
    );
    return h(
      "div.fleet",
      { key: ruleset, tabindex: 0 },
      h(
        "table.plain",
        {},
        h(
          "thead",
          {},
          h(
            "tr",
            {},
            h("th", { scope: "col" }, ruleset ?? "Vehicle"),
            headings,
          ),
        ),
        h("tbody", {}, rows.map(row)),
      ),
    );
  };
  const failed = all.filter((one) => one.failed).length;
  const legal = all.filter((one) => one.legal && !one.failed).length;
  const counts = [
    [legal, "legal"],
    [all.length - legal - failed, "not legal"],
    [failed, "with errors"],
  ]
    .filter(([count]) => count)
    .map((pair) => pair.join(" "));
  return [
    h(
      "p.help",
      { role: "status" },
      `${counted(all.length, "vehicle")}: ${counts.join(", ")}.`,
    ),
    shown.map(table),
  ];
}
