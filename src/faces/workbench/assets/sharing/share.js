// "Share with players": the GM picks what goes in, sees the files that this comes to, and downloads the page.

import { recall, remember } from "../model/remember.js";
import {
  attempt,
  folder,
  folderName,
  redraw,
  standalone,
  workspace,
} from "../state.js";
import { textBox } from "../ui/controls.js";
import { choose, closeDialog, showDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { LiveRequest } from "../ui/request.js";
import { download } from "../ui/transfer.js";
import { prose, slug, someOf } from "../ui/words.js";

/** @import {FolderListing} from "../model/types.js" */
/** @typedef {{ruleset: string, title: string, is_campaign: boolean, is_usual: boolean}} RulesChoice */
/** @typedef {{contents: string, files: string[], packs: string[]}} Shared */

const TITLE = "Share with players";

export function share() {
  return attempt(async () => {
    /** @type {{rules: RulesChoice[], shell: string | null}} */
    const choices = await workspace.ask("share-choices", {});
    const shell = standalone?.shell ?? choices.shell;
    const lack = !shell
      ? "This program was built without the page's engine. Run `.ci/page` in its source, and start `serve` with `--page target/wainwright.html`."
      : !choices.rules.length &&
        "There is nothing to share yet. Start a campaign or a ruleset, or save a vehicle.";
    if (lack) return choose(TITLE, prose(lack), ["OK"]);
    /** @type {FolderListing} */
    const { vehicles } = await workspace.ask("shelf", {});
    void pick(choices.rules, vehicles, shell ?? "");
  });
}

/**
 * @param {RulesChoice[]} rules
 * @param {FolderListing["vehicles"]} vehicles
 * @param {string} shell
 */
function pick(rules, vehicles, shell) {
  // A newer page should hold what the last one did, since players may have built on it.
  const key = `shared:${folder.folder_id}`;
  const last = recall(() => localStorage, key);
  const named = { title: last?.title ?? folderName() };
  const usual = rules.filter((one) => one.is_usual).map((one) => one.ruleset);
  /** @type {Set<string>} */
  const ticked = new Set(last?.ticked ?? usual);
  /** @type {LiveRequest<Shared>} */
  const request = new LiveRequest("share", 200);
  const box = (/** @type {string} */ value, /** @type {string} */ text) =>
    h(
      "label.inline",
      { key: value },
      h("input", {
        type: "checkbox",
        checked: ticked.has(value),
        onchange: () => {
          if (!ticked.delete(value)) ticked.add(value);
          redraw();
        },
      }),
      h("span", {}, text, " ", h("code", {}, value.replace(/^\.\//, ""))),
    );
  const isTicked = (/** @type {string} */ value) => ticked.has(value);
  const summary = (/** @type {Shared} */ { files, packs }) => {
    const unsaved = workspace.unsaved
      .map(({ file }) => file)
      .filter((file) => files.includes(file));
    const names = (/** @type {string[]} */ all) => someOf(all, Infinity);
    return [
      files.length > 0 &&
        h(
          "p.help",
          {},
          prose(
            `Players will be able to read all of ${names(files)}, with any comments.`,
          ),
        ),
      packs.length > 0 &&
        h("p.help", {}, prose(`From the packs, it holds ${names(packs)}.`)),
      unsaved.length > 0 &&
        h(
          "p.said.is-warning",
          {},
          prose(`Your unsaved changes to ${names(unsaved)} are not in it.`),
        ),
    ];
  };
  return showDialog(() => {
    const question = {
      title: named.title.trim() || folderName(),
      rules: rules.map(({ ruleset }) => ruleset).filter(isTicked),
      vehicles: vehicles.map(({ file }) => file).filter(isTicked),
    };
    const outcome = question.rules.length
      ? request.show(question, summary)
      : h("p.help", {}, "Tick the rules that your players are to use.");
    const shared = question.rules.length && !request.pending && request.answer;
    const onclick = () => {
      if (!shared) return;
      download(`${slug(question.title) || "players"}.html`, [
        shell,
        shared.contents,
      ]);
      remember(() => localStorage, key, { ...named, ticked: [...ticked] });
      closeDialog();
    };
    return h(
      "form.question",
      { onsubmit: (/** @type {Event} */ event) => event.preventDefault() },
      h("h2", { id: "dialog-title" }, TITLE),
      h(
        "p.help",
        {},
        "This makes one file, in which your players design vehicles under your rules. Send it to them, or put it on a web site.",
      ),
      textBox("What is it called?", named, "title"),
      h(
        "fieldset.ticks",
        {},
        h("legend", {}, "The rules that they design under"),
        rules.map(({ ruleset, title, is_campaign }) =>
          box(ruleset, is_campaign ? `A campaign for ${title}` : title),
        ),
      ),
      vehicles.length > 0 &&
        h(
          "fieldset.ticks",
          {},
          h("legend", {}, "Vehicles that they may see"),
          vehicles.map(({ file, title }) => box(file, title)),
        ),
      outcome,
      h(
        "div.buttons",
        {},
        h("button", { type: "button", onclick: () => closeDialog() }, "Cancel"),
        h(
          "button.primary",
          { type: "button", disabled: !shared, onclick },
          "Download the page",
        ),
      ),
    );
  });
}
