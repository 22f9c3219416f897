// The House rules panel: a switch for each, and what it does to this vehicle.

import { LiveRequest } from "./request.js";
import { h, withText } from "./dom.js";
import { newRules } from "./editor.js";
import { perVehicle, redraw, refresh, state } from "./state.js";
import { baseName, capital, placeLink, prose } from "./words.js";

/** @import {Switch} from "./types.js" */

const local = perVehicle(() => ({
  query: "",
  onlyOn: false,
  /** The rule whose effect is shown. */
  shown: "",
  /** @type {LiveRequest<{html: string}>} */ effect: new LiveRequest("effect"),
}));

export function houseRules() {
  const all = state.ruleset?.switches ?? [];
  const words = local.query.toLowerCase().split(/\s+/);
  const text = (/** @type {Switch} */ rule) =>
    `${rule.name} ${rule.title ?? ""} ${rule.doc ?? ""} ${topic(rule)}`.toLowerCase();
  const found = all.filter(
    (rule) =>
      (rule.on || !local.onlyOn) &&
      words.every((word) => text(rule).includes(word)),
  );
  const change = (/** @type {Partial<typeof local>} */ changes) =>
    Object.assign(local, changes) && redraw();
  const section = (/** @type {string} */ name) =>
    h(
      "section",
      { key: name },
      h("h3.rubric", {}, name),
      h(
        "ul.switches",
        {},
        found.filter((rule) => topic(rule) === name).map(entry),
      ),
    );
  return [
    h(
      "div.toolbar",
      {},
      h("input.grow", {
        type: "search",
        "aria-label": "Find a house rule",
        placeholder: "Find a house rule",
        value: local.query,
        oninput: withText((query) => change({ query })),
      }),
      h(
        "label.inline",
        {},
        h("input", {
          type: "checkbox",
          checked: local.onlyOn,
          onchange: () => change({ onlyOn: !local.onlyOn }),
        }),
        "Only those on",
      ),
      h("button", { onclick: newRules }, "Write one"),
    ),
    h(
      "p.help",
      { role: "status" },
      all.length
        ? `${all.filter((rule) => rule.on).length} of ${all.length} on${found.length < all.length ? `, ${found.length} shown` : ""}.`
        : "These rules have no house rules yet.",
    ),
    [...new Set(found.map(topic))].map(section),
  ];
}

/** @param {Switch} rule */
function topic(rule) {
  return capital(
    baseName(rule.at?.file ?? "")
      .replaceAll(/^\d+[-_ ]|\.rules$/gi, "")
      .replaceAll(/[-_]/g, " "),
  );
}

/**
 * @param {Switch} rule
 * @param {boolean} on
 */
async function setRule(rule, on) {
  await refresh({ rule: rule.name, on });
  local.shown = rule.name;
  redraw();
}

/**
 * Draws a rule's switch. It is disabled while another rule needs or excludes this one.
 * @param {Switch} rule
 */
export function ruleSwitch(rule) {
  const disabled = rule.on ? rule.needed_by.length > 0 : rule.rivals.length > 0;
  const onchange = () => setRule(rule, !rule.on);
  return h(
    "label.rule-name",
    {},
    h("input", {
      id: `rule-${rule.name}`,
      type: "checkbox",
      role: "switch",
      checked: rule.on,
      disabled,
      onchange,
    }),
    h(
      "span",
      {},
      h("b", {}, rule.title ?? rule.name),
      " ",
      h("code", {}, rule.name),
    ),
  );
}

/** @param {Switch} rule */
function entry(rule) {
  const isShown = local.shown === rule.name;
  const toggleEffect = () => {
    local.shown = isShown ? "" : rule.name;
    redraw();
  };
  const names = (/** @type {string[]} */ all) =>
    all.map((name) => `\`${name}\``).join(", ");
  const override = (/** @type {string} */ text) =>
    h("button.link", { onclick: () => setRule(rule, !rule.on) }, text);
  const rival = (/** @type {Switch["rivals"][0]} */ { reason, at }) =>
    h("p.hold", {}, prose(reason), " ", at && placeLink(at));
  return h(
    "li",
    { key: rule.name, "data-rule": rule.name },
    ruleSwitch(rule),
    h(
      "div.rule-body",
      {},
      rule.doc && h("p.help", {}, prose(rule.doc)),
      rule.needs.length > 0 &&
        h("p.help", {}, prose(`It turns on ${names(rule.needs)}.`)),
      rule.rivals.map(rival),
      rule.needed_by.length > 0 &&
        h("p.hold", {}, prose(`It is needed by ${names(rule.needed_by)}.`)),
      h(
        "p.actions",
        {},
        h(
          "button.link",
          { "aria-expanded": isShown, onclick: toggleEffect },
          rule.on ? "What it changes" : "What it would change",
        ),
        rule.at && placeLink(rule.at, "Read the rule"),
        !rule.on && rule.rivals.length > 0 && override("Use this one instead"),
        rule.needed_by.length > 0 &&
          override("Turn it off, with what needs it"),
      ),
      isShown &&
        local.effect.show({ rule: rule.name }, ({ html }) =>
          h("div.effect", { html }),
        ),
    ),
  );
}
