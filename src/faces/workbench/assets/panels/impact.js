// Shows which of the folder's vehicles a change of rules would alter.

import { h } from "../ui/dom.js";
import { counted, verdictOf } from "../ui/words.js";

/** @import {Verdict} from "../model/types.js" */
/** @typedef {Verdict & {file: string, was_legal: boolean, changes: string[]}} Altered */
/** @typedef {{tried: number, vehicles: Altered[]}} Impact */

const MOST_CHANGES = 4;

/** @param {Altered} vehicle */
function isNewlyIllegal({ was_legal, legal, failed }) {
  return was_legal && (failed || !legal);
}

/** @param {Impact} impact */
export function impactSummary({ tried, vehicles }) {
  if (!tried) return "The folder has no saved vehicle to try it on.";
  const broken = vehicles.filter(isNewlyIllegal).length;
  if (tried === 1)
    return `It ${vehicles.length ? "changes" : "does not change"} the folder's one vehicle${broken ? ", which would no longer be legal" : ""}.`;
  const share = `${vehicles.length || "none"} of the folder's ${counted(tried, "vehicle")}`;
  return `It changes ${share}${broken ? `, and ${broken} would no longer be legal` : ""}.`;
}

/** @param {Impact} impact */
export function impactList(
  impact,
  summary = h("p", {}, impactSummary(impact)),
) {
  const entry = (/** @type {Altered} */ vehicle) => {
    const { title, file, changes, was_legal, legal, failed } = vehicle;
    const more =
      changes.length > MOST_CHANGES
        ? ` · and ${changes.length - MOST_CHANGES} more`
        : "";
    return h(
      "li",
      { key: file },
      h("b", { title: file }, title),
      (failed || was_legal !== legal) && verdictOf(vehicle),
      h(
        "span.help.detail",
        {},
        changes.slice(0, MOST_CHANGES).join(" · "),
        more,
      ),
    );
  };
  return [summary, h("ul.listing.impact", {}, impact.vehicles.map(entry))];
}
