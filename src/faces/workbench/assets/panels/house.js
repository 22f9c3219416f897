// The House rules panel: a switch for each, and what it does to this vehicle.

import { folderRules, showWritten } from "../editor/editor.js";
import { BUILT_IN } from "../model/document.js";
import { perVehicle, redraw, workspace } from "../state.js";
import { askFor } from "../ui/dialog.js";
import { h, withText } from "../ui/dom.js";
import { figureLabel } from "../ui/fields.js";
import { LiveRequest } from "../ui/request.js";
import { baseName, capital, link, placeLink, prose } from "../ui/words.js";
import { campaignBox } from "./campaign.js";
import { impactList } from "./impact.js";

/** @import {ListedRules, Ruleset, Switch} from "../model/types.js" */
/** @import {Impact} from "./impact.js" */

const local = perVehicle(() => ({
  query: "",
  onlyOn: false,
  /** The rule whose effect is shown. */
  shown: "",
  isForAll: false,
  /** @type {LiveRequest<{html: string}>} */ effect: new LiveRequest("effect"),
  /** @type {LiveRequest<Impact>} */ impact: new LiveRequest("impact"),
}));

/** @param {Partial<typeof local>} changes */
function change(changes) {
  Object.assign(local, changes);
  redraw();
}

/**
 * @param {Switch} rule
 * @param {string} query
 */
export function isFound(rule, query) {
  const text =
    `${rule.name} ${rule.title ?? ""} ${rule.doc ?? ""} ${topic(rule)}`.toLowerCase();
  return query
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.includes(word));
}

export function houseRules() {
  const { ruleset } = workspace.view;
  if (!ruleset)
    return h(
      "p.help",
      {},
      "The house rules will show once the mistake is corrected.",
    );
  const [all, files] = [ruleset.switches, folderRules()];
  const found = all.filter(
    (rule) => (rule.on || !local.onlyOn) && isFound(rule, local.query),
  );
  // The GM's own rules come before a pack's, of which there may be dozens.
  const isPacks = (/** @type {Switch} */ rule) =>
    Number(rule.at?.file.startsWith(BUILT_IN));
  found.sort((a, b) => isPacks(a) - isPacks(b));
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
  const count = `${all.filter((rule) => rule.on).length} of ${all.length} on`;
  return [
    all.length > 0 && campaignBox(ruleset, files),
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
      h("button", { onclick: () => newHouseRule(null) }, "Write one"),
    ),
    h(
      "p.help",
      { role: "status" },
      all.length
        ? `${count}${found.length < all.length ? `, ${found.length} shown` : ""}.`
        : "These rules have no house rules yet.",
    ),
    h(
      "ul.remarks",
      {},
      ruleset.missing.map(missingRule),
      files
        .filter(
          (one) =>
            one.mistake && (one.ruleset === ruleset.ruleset || !one.extends),
        )
        .map(brokenFile),
    ),
    [...new Set(found.map(topic))].map(section),
  ];
}

/** @param {Ruleset["missing"][0]} missing */
function missingRule({ id, at }) {
  const isOwn = at?.file === workspace.vehicle?.file;
  return h(
    "li.said.is-error",
    { key: id },
    prose(
      `${isOwn ? "The vehicle" : "Its base"} names \`${id}\`, which is not there. It may have been renamed. `,
    ),
    isOwn ? link("Take it out", () => setRule(id, false)) : at && placeLink(at),
  );
}

/** @param {ListedRules} listed */
function brokenFile({ file, mistake }) {
  const place = mistake?.places[0] ?? {
    file,
    line: 1,
    from: 0,
    to: 0,
    label: "",
  };
  return h(
    "li.said.is-warning",
    { key: file },
    prose(
      `\`${file}\` has a mistake, so its rules may be missing here: ${mistake?.message}. `,
    ),
    placeLink(place),
  );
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
 * @param {string} rule
 * @param {boolean} on
 */
function setRule(rule, on) {
  return workspace.change({ kind: "rules", edit: { rule, on } });
}

/** @param {Switch} rule */
async function flip(rule) {
  const [on, twin] = [!isOn(rule), namesakeOn(rule)];
  if (twin && on) setRule(twin.id, false);
  await setRule(rule.id, on);
  change({ shown: rule.id, isForAll: false });
}

/**
 * A switch shows its latest flip, even while that is on its way.
 * @param {Switch} rule
 */
function isOn(rule) {
  const flips = (workspace.vehicle?.queue ?? []).flatMap((one) =>
    one.kind === "rules" && "on" in one.edit && one.edit.rule === rule.id
      ? [one.edit.on]
      : [],
  );
  return flips.at(-1) ?? rule.on;
}

/** @param {Switch} rule */
function namesakeOn(rule) {
  return workspace.view.ruleset?.switches.find(
    (other) => other.on && other.name === rule.name && other !== rule,
  );
}

/**
 * Draws a rule's switch. It is disabled while another rule needs or excludes this one.
 * @param {Switch} rule
 */
export function ruleSwitch(rule) {
  const disabled = rule.on
    ? rule.needed_by.length > 0
    : rule.rivals.length > 0 || Boolean(namesakeOn(rule));
  return h(
    "label.rule-name",
    {},
    h("input", {
      id: `rule-${rule.id}`,
      type: "checkbox",
      role: "switch",
      checked: isOn(rule),
      disabled,
      onchange: () => flip(rule),
    }),
    h(
      "span",
      {},
      h("b", {}, rule.title ?? rule.name),
      " ",
      h(
        "code",
        {},
        rule.name,
        rule.namesakes.length > 0 &&
          ` in ${rule.at?.file.replace(BUILT_IN, "")}`,
      ),
      rule.stands && h("span.badge", {}, "standing"),
    ),
  );
}

/** @param {Switch} rule */
function entry(rule) {
  const [isShown, twin] = [local.shown === rule.id, namesakeOn(rule)];
  const names = (/** @type {string[]} */ all) =>
    all.map((name) => `\`${name}\``).join(", ");
  const rival = (/** @type {Switch["rivals"][0]} */ { reason, at }) =>
    h("p.hold", {}, prose(reason), " ", at && placeLink(at));
  const show = (
    /** @type {string} */ text,
    /** @type {boolean} */ isForAll,
  ) => {
    const isOpen = isShown && local.isForAll === isForAll;
    return link(
      text,
      () => change({ shown: isOpen ? "" : rule.id, isForAll }),
      { "aria-expanded": isOpen },
    );
  };
  const effect = () =>
    local.isForAll
      ? local.impact.show({ rule: rule.id }, (impact) =>
          h("div.effect", {}, impactList(impact)),
        )
      : local.effect.show({ rule: rule.id }, ({ html }) =>
          h("div.effect", { html }),
        );
  return h(
    "li",
    { key: rule.id, "data-rule": rule.id },
    ruleSwitch(rule),
    h(
      "div.rule-body",
      {},
      rule.doc && h("p.help", {}, prose(rule.doc)),
      rule.needs.length > 0 &&
        h("p.help", {}, prose(`It turns on ${names(rule.needs)}.`)),
      rule.rivals.map(rival),
      twin &&
        h(
          "p.hold",
          {},
          prose(`The rule of this name in \`${twin.at?.file}\` is on.`),
        ),
      rule.needed_by.length > 0 &&
        h("p.hold", {}, prose(`It is needed by ${names(rule.needed_by)}.`)),
      h(
        "p.actions",
        {},
        !twin && [
          show(rule.on ? "What it changes" : "What it would change", false),
          show("Try it on every vehicle", true),
        ],
        rule.at && placeLink(rule.at, "Read the rule"),
        !rule.on &&
          (rule.rivals.length > 0 || twin) &&
          link("Use this one instead", () => flip(rule)),
        rule.needed_by.length > 0 &&
          link("Turn it off, with what needs it", () => flip(rule)),
      ),
      isShown && !twin && effect(),
    ),
  );
}

/**
 * Starts a house rule in the editor, switched on.
 * @param {[string, string] | null} change What it is to change, and the formula that the rules have for that.
 */
export async function newHouseRule(change) {
  const { ruleset } = workspace.view;
  if (!ruleset) return;
  const { rules } = await workspace
    .ask("rules", workspace.draft())
    .catch(() => ({ rules: [] }));
  const offers = /** @type {ListedRules[]} */ (rules)
    .filter(
      (one) =>
        one.extends &&
        one.ruleset === ruleset.ruleset &&
        !one.file.startsWith("rulesets/"),
    )
    .map(({ file }) => file);
  const words =
    change &&
    figureLabel(change[0])
      .replaceAll(/[^\p{L}\p{N}]+/gu, " ")
      .trim()
      .toLowerCase();
  const file =
    ruleset.campaign && offers.includes(ruleset.campaign)
      ? ruleset.campaign
      : offers[0];
  const blanks = [
    {
      label: "What is it called?",
      value: words ? `Our ${words}` : "My house rule",
    },
    {
      label: "File name",
      value: file ?? `${ruleset.name}-house-rules.rules`,
      ending: ".rules",
      offers,
    },
  ];
  const help =
    "It goes at the end of this file, and is switched on for this vehicle.";
  await askFor(
    { title: "New house rule", verb: "Start", help, blanks },
    async (title, into) => {
      const { rule } = await showWritten("house-rule", { title, into, change });
      await setRule(rule, true);
    },
  );
}
