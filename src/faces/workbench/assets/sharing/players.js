// The first page as players see it: a way to start designing, the vehicles so far, and the rules.

import { newVehicle } from "../navigation.js";
import { fleet } from "../panels/fleet.js";
import { redraw } from "../state.js";
import { menu } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { LiveRequest } from "../ui/request.js";
import { link, section } from "../ui/words.js";
import { receiveVehicle } from "./receive.js";

/** @import {Comparison} from "../panels/fleet.js" */
/** @import {SharedCampaign} from "../standalone/start.js" */

/** @type {LiveRequest<{html: string}>} */
const book = new LiveRequest("tables");
let shownRules = "";

/** @param {SharedCampaign} campaign */
export function playersStart({ title, rules }) {
  const button = (/** @type {SharedCampaign["rules"][0]} */ one) =>
    h(
      "button.primary",
      { onclick: () => newVehicle(one.ruleset) },
      rules.length > 1
        ? `Design a vehicle: ${nameOf(one, rules)}`
        : "Design a vehicle",
    );
  return [
    h("h1", {}, title),
    h(
      "p.actions.start",
      {},
      rules.map(button),
      h("a", { href: "#rules" }, "Read the rules"),
      link("Open a link or code", () => receiveVehicle()),
    ),
  ];
}

/**
 * @param {SharedCampaign["rules"][0]} one
 * @param {SharedCampaign["rules"]} all
 */
function nameOf({ title, ruleset }, all) {
  const isShared = all.filter((other) => other.title === title).length > 1;
  return isShared
    ? `${title} (${ruleset.replace(/^\.\/|\.rules$/g, "")})`
    : title;
}

/**
 * @param {SharedCampaign} campaign
 * @param {Comparison} comparison
 */
export function playersVehicles({ files }, comparison) {
  const isShared = (/** @type {string} */ file) => Object.hasOwn(files, file);
  return [
    section(
      "Your vehicles",
      fleet(comparison, (file) => !isShared(file)),
    ),
    section("From your GM", fleet(comparison, isShared)),
  ];
}

/** @param {SharedCampaign} campaign */
export function playersRules({ rules }) {
  const ruleset = shownRules || rules[0].ruleset;
  const blank = {
    file: "rules.toml",
    text: `ruleset = ${JSON.stringify(ruleset)}`,
  };
  const choose = (/** @type {string} */ value) => {
    shownRules = value;
    redraw();
  };
  return section(
    "The rules",
    h(
      "div",
      { id: "rules" },
      rules.length > 1 &&
        menu(
          "Rules for",
          ruleset,
          rules.map((one) => [one.ruleset, nameOf(one, rules)]),
          choose,
        ),
      book.show(blank, ({ html }) => h("div.book", { html })),
    ),
  );
}
