// Offers the smallest changes that make an illegal vehicle legal.

import { perVehicle, workspace } from "../state.js";
import { h } from "../ui/dom.js";
import { allFields, fullLabel } from "../ui/fields.js";
import { LiveRequest } from "../ui/request.js";

/** @typedef {{path: string, before: string | null, after: string | null}} Step */
/** @typedef {{label: string, before: string | null, after: string | null}} Effect */
/** @typedef {{changes: Step[], effects: Effect[], text: string}} Fix */

const MOST_EFFECTS = 3;

const local = perVehicle(() => ({
  /** @type {LiveRequest<{fixes: Fix[]}>} */ request: new LiveRequest(
    "fix",
    250,
  ),
}));

/** A fix never makes up a figure, so a vehicle that still lacks one is offered none. */
export function canFix() {
  const { sheet, isSheetStale } = workspace.view;
  return (
    sheet?.legal === false &&
    !isSheetStale &&
    !allFields().some((field) => field.needed)
  );
}

export function fixes() {
  const { request } = local;
  return request.show({}, ({ fixes }) => {
    if (!workspace.isCurrent(request.stamp))
      return h("p.help.waiting", {}, "Working it out…");
    if (!fixes.length)
      return h(
        "p.help",
        {},
        "No small change was found. The Search tab looks further, and can add parts.",
      );
    return h("div.choices", {}, fixes.map(offer));
  });
}

/** @param {Fix} fix */
function offer({ changes, effects, text }) {
  const onclick = () => {
    const { vehicle } = workspace;
    if (vehicle && workspace.isCurrent(local.request.stamp))
      workspace.replace(vehicle, text);
  };
  const effect = (/** @type {Effect} */ { label, before, after }) =>
    `${label} ${before ?? "–"} → ${after ?? "–"}`;
  return h(
    "button.fix",
    { onclick },
    h("b", {}, changes.map(described).join("; ")),
    h("span.help", {}, effects.slice(0, MOST_EFFECTS).map(effect).join(" · ")),
  );
}

/** @param {Step} step */
function described({ path, before, after }) {
  const list = fullLabel(path.replace(/\[\d+\]$/, ""));
  const isItem = allFields().some(({ items }) =>
    items?.some(({ id }) => id === path),
  );
  if (after === null)
    return `Remove ${isItem ? fullLabel(path) : `${before} from ${list}`}`;
  if (before === null) return `Add ${after} to ${list}`;
  return `${fullLabel(path)}: ${before} → ${after}`;
}
