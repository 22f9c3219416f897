// The first page: the folder's vehicles, and the packs to start a new one from.

import { h } from "./dom.js";
import { start } from "./files.js";

/** @import {ListedVehicle, Pack, FolderListing} from "./types.js" */

/** @param {FolderListing} listing */
export function home(listing) {
  const none = h(
    "p.help",
    {},
    "There are none yet. Start one below, and save it here.",
  );
  return h(
    "main.home",
    { key: "home" },
    h("h1", {}, "What shall we build?"),
    h(
      "section",
      {},
      h("h2.rubric", {}, `Vehicles in ${listing.folder}`),
      listing.vehicles.length
        ? h("ul.shelf", {}, listing.vehicles.map(vehicle))
        : none,
    ),
    h(
      "section",
      {},
      h("h2.rubric", {}, "Start from a ruleset"),
      h("ul.packs", {}, listing.packs.map(pack)),
    ),
  );
}

/** @param {ListedVehicle} listed */
function vehicle({ file, title, ruleset }) {
  return h(
    "li",
    {},
    h(
      "button",
      { onclick: () => start("open", { file }) },
      h("b", {}, title),
      h("span.help", {}, `${file} · ${ruleset}`),
    ),
  );
}

/** @param {Pack} pack */
function pack({ ruleset, name, title, built_in, examples }) {
  const example = (/** @type {ListedVehicle} */ { file, title }) =>
    h(
      "li",
      {},
      h("button.link", { onclick: () => start("open", { file }) }, title),
    );
  return h(
    "li.pack",
    {},
    h("h3", {}, title ?? name),
    h(
      "p.help",
      {},
      h("code", {}, ruleset),
      built_in ? " · built in" : " · yours",
    ),
    h("ul.examples", { "aria-label": "Examples" }, examples.map(example)),
    h(
      "button",
      {
        "aria-label": `New ${name} vehicle`,
        onclick: () => start("new", { ruleset }),
      },
      "New vehicle",
    ),
  );
}
