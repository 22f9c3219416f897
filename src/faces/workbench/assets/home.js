// The first page: unsaved work, the folder's vehicles side by side, its campaigns and rules, and the packs.

import {
  goTo,
  newVehicle,
  openRules,
  openVehicle,
  openVehicleOrRules,
  trialVehicle,
} from "./navigation.js";
import { fleet } from "./panels/fleet.js";
import { revert } from "./saving.js";
import { credits } from "./sharing/credits.js";
import {
  playersRules,
  playersStart,
  playersVehicles,
} from "./sharing/players.js";
import { receiveVehicle } from "./sharing/receive.js";
import { share } from "./sharing/share.js";
import { filesPanel } from "./standalone/panel.js";
import {
  folder,
  folderName,
  perVehicle,
  standalone,
  workspace,
} from "./state.js";
import { askFor } from "./ui/dialog.js";
import { h, keepsScroll } from "./ui/dom.js";
import { LiveRequest } from "./ui/request.js";
import {
  baseName,
  capital,
  counted,
  link,
  prose,
  section,
} from "./ui/words.js";

/** @import {OpenFile} from "./model/document.js" */
/** @import {FolderListing, ListedRules, Pack, Revisions} from "./model/types.js" */
/** @import {Comparison} from "./panels/fleet.js" */
/** @typedef {{comparison: Comparison, rules: ListedRules[], watch: Revisions}} Survey */

const local = perVehicle(() => ({
  /** @type {LiveRequest<Survey>} */ survey: new LiveRequest("compare"),
  /** @type {LiveRequest<FolderListing>} */ listing: new LiveRequest("shelf"),
}));
const scrolled = { top: 0, left: 0 };

export function home() {
  const survey = local.survey.follow({});
  if (survey && !local.survey.pending) workspace.files.watched = survey.watch;
  const { unsaved } = workspace;
  const notSaved = section(
    "Not saved yet",
    unsaved.length > 0 && h("ul.listing", {}, unsaved.map(unsavedFile)),
  );
  const files = standalone && section("Your files", filesPanel(standalone));
  const shared = standalone?.campaign;
  return h(
    "main.home",
    { ...(survey && keepsScroll(scrolled)), key: `home ${Boolean(survey)}` },
    shared
      ? [
          playersStart(shared),
          notSaved,
          local.survey.show({}, ({ comparison }) =>
            playersVehicles(shared, comparison),
          ),
          files,
          playersRules(shared),
        ]
      : [h("h1", {}, "What shall we build?"), notSaved, files, ownWork(survey)],
    standalone && survey && credits(standalone.licence),
  );
}

/** @param {Survey | null} survey */
function ownWork(survey) {
  const { packs } = local.listing.follow({}) ?? folder;
  const rules = survey?.rules ?? [];
  const campaigns = rules.filter(
    ({ standing, ruleset }) => standing.length && ruleset,
  );
  const none = h(
    "p.help",
    {},
    "There are none yet. Start one below, and save it here.",
  );
  return [
    section(
      `Vehicles in ${folderName()}`,
      local.survey.show({}, ({ comparison }) => fleet(comparison) ?? none),
    ),
    (survey || local.survey.problems.length > 0) && [
      section(
        "Campaigns",
        campaigns.length > 0 && h("ul.packs", {}, campaigns.map(campaign)),
      ),
      section(
        "Your players",
        rules.length + (survey?.comparison.files.length ?? 0) > 0 &&
          h(
            "p.actions",
            {},
            h("button", { onclick: share }, "Share with players"),
            h(
              "button",
              { onclick: () => receiveVehicle() },
              "Check a player's vehicle",
            ),
          ),
      ),
      section(
        "Start from a ruleset",
        h(
          "ul.packs",
          {},
          ownRuleset(),
          packs
            .toSorted((a, b) => Number(a.built_in) - Number(b.built_in))
            .map((one) => pack(one, campaigns)),
        ),
      ),
      section("Your rules", rules.length > 0 && ruleFiles(rules)),
    ],
  ];
}

/** @param {OpenFile} open */
function unsavedFile(open) {
  return h(
    "li",
    { key: open.file },
    link(open.file, () => openVehicleOrRules(open.file)),
    h("span.badge.is-unsaved", {}, "unsaved"),
    link("Discard", () => revert(open), {
      class: "last",
      "aria-label": `Discard ${open.file}`,
    }),
  );
}

/** @param {string} ruleset A ruleset, to start a campaign, or a campaign's file. */
function chooseRules(ruleset) {
  return goTo(() => trialVehicle({ ruleset }), { tab: "house" });
}

/** @param {ListedRules} listed */
function campaign({ file, ruleset, standing }) {
  const name = capital(
    baseName(file)
      .replace(/\.rules$/i, "")
      .replaceAll(/[-_]/g, " "),
  );
  const more = standing.length > 8 ? `, and ${standing.length - 8} more` : "";
  return h(
    "li.pack",
    { key: file },
    h("h3", {}, name),
    h("p.help", {}, h("code", {}, file), ` · ${ruleset}`),
    h(
      "p.examples",
      {},
      `Standing rules: ${standing.slice(0, 8).join(", ")}${more}.`,
    ),
    h(
      "p.actions",
      {},
      h(
        "button",
        {
          "aria-label": `New vehicle in ${name}`,
          onclick: () => newVehicle(`./${file}`),
        },
        "New vehicle",
      ),
      link("Choose its rules", () => chooseRules(`./${file}`)),
    ),
  );
}

/**
 * @param {Pack} pack
 * @param {ListedRules[]} campaigns
 */
function pack({ ruleset, name, title, built_in, examples }, campaigns) {
  const own = campaigns.filter((one) => one.ruleset === ruleset);
  const usual = own.length === 1 ? own[0].file : null;
  const links = examples.map(({ file, title }) =>
    h(
      "li",
      {},
      link(title, () => openVehicle(file)),
    ),
  );
  const list = h("ul", { "aria-label": "Examples" }, links);
  return h(
    "li.pack",
    { key: ruleset },
    h("h3", {}, title ?? name),
    h(
      "p.help",
      {},
      h("code", {}, ruleset),
      built_in ? " · built in" : " · yours",
    ),
    h(
      "div.examples",
      {},
      links.length > 6
        ? h(
            "details",
            {},
            h("summary", {}, counted(links.length, "example")),
            list,
          )
        : list,
    ),
    usual && h("p.help", {}, prose(`New vehicles join \`${usual}\`.`)),
    h(
      "p.actions",
      {},
      h(
        "button",
        {
          "aria-label": `New ${name} vehicle`,
          onclick: () => newVehicle(usual ? `./${usual}` : ruleset),
        },
        "New vehicle",
      ),
      link("Start a campaign", () => chooseRules(ruleset)),
      built_in && link("Copy it to edit", () => copyPack(ruleset)),
    ),
  );
}

function ownRuleset() {
  const question = {
    title: "Start a ruleset",
    verb: "Start",
    help: "It is saved in the `rulesets` folder, with a trial vehicle.",
    blanks: [{ label: "Name", value: "My rules" }],
  };
  return h(
    "li.pack.is-blank",
    {},
    h("h3", {}, "Your own book"),
    h(
      "p.examples",
      {},
      "Begin with a page of rules that work, and replace them bit by bit while the sheet follows.",
    ),
    h(
      "p.actions",
      {},
      h(
        "button",
        { onclick: () => startRuleset(question, null) },
        "Start a ruleset",
      ),
    ),
  );
}

/** @param {string} from */
export function copyPack(from) {
  const help = `The copy is saved in the \`rulesets\` folder. If it keeps the name \`${from}\`, your vehicles use it in place of the built-in pack.`;
  const blanks = [{ label: "Name", value: from }];
  return startRuleset(
    { title: "Copy the pack", verb: "Copy", help, blanks },
    from,
  );
}

/**
 * @param {Parameters<typeof askFor>[0]} question
 * @param {string | null} from
 */
async function startRuleset(question, from) {
  let file = "";
  const start = async (/** @type {string} */ title) =>
    ({ file } = await workspace.ask("new-ruleset", { title, from }));
  if (await askFor(question, start)) await openRules(file);
}

/**
 * A ruleset's folder is shut unless a file in it has a mistake, since it may have dozens.
 * @param {ListedRules[]} rules
 */
function ruleFiles(rules) {
  const top = (/** @type {ListedRules} */ { file }) =>
    file.match(/^(rulesets\/)?[^/]+\//)?.[0] ?? "";
  const entry = (/** @type {ListedRules} */ { file, mistake }) =>
    h(
      "li",
      { key: file },
      link(file, () => openRules(file)),
      mistake && [
        h("span.badge.is-error", {}, "mistake"),
        h(
          "span.help.detail",
          {},
          mistake.places[0] && `Line ${mistake.places[0].line}: `,
          prose(mistake.message),
        ),
      ],
    );
  return [...new Set(rules.map(top))].sort().map((name) => {
    const own = rules.filter((one) => top(one) === name);
    const list = h("ul.listing", {}, own.map(entry));
    if (!name || own.length < 4) return list;
    const open = own.some(({ mistake }) => mistake);
    return h(
      "details.folder",
      { key: name, open },
      h("summary", {}, `${name} · ${counted(own.length, "file")}`),
      list,
    );
  });
}
