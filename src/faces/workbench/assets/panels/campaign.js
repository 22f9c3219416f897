// Puts the vehicle in a campaign, and makes the rules that it has on stand for one.

import { saveRules } from "../saving.js";
import { attempt, workspace } from "../state.js";
import { menu } from "../ui/controls.js";
import { askFor } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { link, prose } from "../ui/words.js";
import { write } from "../editor/editor.js";

/** @import {ListedRules, Ruleset} from "../model/types.js" */

/**
 * @param {Ruleset} ruleset
 * @param {ListedRules[]} files
 */
export function campaignBox({ campaign, ruleset, switches }, files) {
  const campaigns = files.filter(
    (one) => one.standing.length && one.ruleset === ruleset,
  );
  const names = [
    ...new Set([...campaigns.map(({ file }) => file), campaign ?? ""]),
  ].filter(Boolean);
  const differs = switches.some(
    (rule) => rule.on !== rule.stands && !rule.needed_by.length,
  );
  const isOwn = campaigns.some(({ file }) => file === campaign);
  const join = (/** @type {string} */ campaign) =>
    workspace.change({ kind: "rules", edit: { campaign } });
  const help = !campaign
    ? "Switch on the rules that your whole group plays by, and then make them a campaign."
    : differs
      ? `This vehicle's rules differ from those that stand in \`${campaign}\`.`
      : `The rules that are on stand for every vehicle in \`${campaign}\`.`;
  return h(
    "div.campaign",
    {},
    names.length > 0 &&
      menu(
        "Campaign",
        campaign ?? "",
        [
          ["", "None"],
          ...names.map(
            (name) => /** @type {[string, string]} */ ([name, name]),
          ),
        ],
        join,
      ),
    h("p.help", {}, prose(help)),
    differs &&
      h(
        "p.actions",
        {},
        campaign &&
          isOwn &&
          h(
            "button",
            {
              onclick: () => attempt(() => makeStand(campaign).then(saveRules)),
            },
            "Make these its standing rules",
          ),
        campaign
          ? link("Make a new campaign of them", newCampaign)
          : h("button", { onclick: newCampaign }, "Make these a campaign"),
      ),
  );
}

async function newCampaign() {
  const help =
    "The house rules that are on now will stand for every vehicle in it, and new vehicles will join it.";
  const blanks = [
    { label: "File name", value: "campaign.rules", ending: ".rules" },
  ];
  if (
    await askFor(
      { title: "New campaign", verb: "Make it", help, blanks },
      makeStand,
    )
  )
    await attempt(saveRules);
}

/** @param {string} into */
async function makeStand(into) {
  const { answer, vehicle, text } = await write("campaign", { into });
  if (!vehicle || vehicle.text !== text) return;
  const { isScratch } = vehicle;
  const done = workspace.replace(vehicle, answer.vehicle);
  vehicle.isScratch = isScratch;
  await done;
}
