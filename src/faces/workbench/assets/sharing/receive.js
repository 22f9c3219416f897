// Takes a vehicle that someone has sent, shows what this folder's own rules make of it, and adds it.

import { namedBytes } from "../model/bytes.js";
import { openVehicle } from "../navigation.js";
import { attempt, isForPlayers, redraw, workspace } from "../state.js";
import { menu } from "../ui/controls.js";
import { closeDialog, showDialog } from "../ui/dialog.js";
import { h, withText } from "../ui/dom.js";
import { LiveRequest } from "../ui/request.js";
import { fileButton } from "../ui/transfer.js";
import { prose, someOf, verdictOf } from "../ui/words.js";

/** @import {NamedBytes} from "../model/bytes.js" */
/** @import {Verdict} from "../model/types.js" */
/** @typedef {[name: string, text: string][]} SentFiles */
/** @typedef {{sent: SentFiles, judged: SentFiles, notes: string[], rules: string | null, choices: string[], verdict: Verdict, html: string | null}} Received */

/** @param {{pasted?: string, dropped?: NamedBytes}} first */
export async function receiveVehicle(first = {}) {
  /** @type {{pasted: string, dropped?: NamedBytes, rules?: string}} */
  let source = { pasted: "", ...first };
  /** @type {LiveRequest<Received>} */
  const request = new LiveRequest("receive", 100);
  const use = (/** @type {typeof source} */ next) => {
    source = next;
    redraw();
  };
  const take = async (/** @type {File[]} */ [file]) =>
    file && use({ pasted: "", dropped: await namedBytes(file) });
  const ondrop = (/** @type {DragEvent} */ event) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    take([...event.dataTransfer.files]);
  };
  /** @type {SentFiles} */
  let accepted = [];
  const accept = (
    /** @type {string} */ text,
    /** @type {SentFiles | undefined} */ files,
    props = {},
  ) => {
    const onclick = () => {
      accepted = files ?? [];
      closeDialog();
    };
    return h(
      "button",
      { type: "button", disabled: !files, onclick, ...props },
      text,
    );
  };
  await showDialog(() => {
    const hasSource = Boolean(source.pasted.trim() || source.dropped);
    const taken = workspace.unsaved.map(({ file }) => file);
    const outcome =
      hasSource &&
      request.show({ ...source, taken }, (received) =>
        judgement(received, (rules) => use({ ...source, rules })),
      );
    const received = hasSource && !request.pending ? request.answer : null;
    const differs =
      received && String(received.sent) !== String(received.judged);
    return h(
      "form.question",
      {
        ondrop,
        onsubmit: (/** @type {Event} */ event) => event.preventDefault(),
      },
      h(
        "h2",
        { id: "dialog-title" },
        isForPlayers ? "Open a link or code" : "Check a player's vehicle",
      ),
      h(
        "label.stacked",
        {},
        "Paste its link or code",
        h("textarea.sent-code", {
          rows: 2,
          spellcheck: "false",
          value: source.pasted,
          oninput: withText((pasted) => use({ pasted })),
        }),
      ),
      h(
        "p.actions",
        {},
        fileButton("Or choose its file", {}, take),
        h("span.help", {}, source.dropped?.name),
      ),
      outcome,
      h(
        "div.buttons",
        {},
        h("button", { type: "button", onclick: () => closeDialog() }, "Cancel"),
        differs && accept("Add it as it was sent", received.sent),
        accept("Add it", received?.judged, { class: "primary" }),
      ),
    );
  });
  if (!accepted.length) return;
  await attempt(async () => {
    for (const [file, text] of accepted.toReversed())
      await workspace.ask("save", { file, text, revision: null });
    await openVehicle(accepted[0][0]);
  });
}

/**
 * @param {Received} received
 * @param {(rules: string) => void} chooseRules
 */
function judgement(
  { judged, notes, rules, choices, verdict, html },
  chooseRules,
) {
  const others = judged.slice(1).map(([name]) => name);
  return [
    h(
      "p.verdict-line",
      { role: "status" },
      h("b", {}, verdict.title),
      " ",
      verdictOf(verdict),
    ),
    choices.length > 1
      ? menu(
          "Judged by",
          rules ?? "",
          choices.map((one) => [one, one]),
          chooseRules,
        )
      : rules &&
        h(
          "p.help",
          {},
          prose(`It is judged by the rules that are here, in \`${rules}\`.`),
        ),
    notes.length > 0 &&
      h(
        "div.said.is-warning",
        {},
        h(
          "p",
          {},
          "It asks for more than those rules give. Its own waivers and house rules have not been counted.",
        ),
        notes.map((note) => h("p.help", {}, prose(note))),
      ),
    others.length > 0 &&
      h("p.help", {}, prose(`It comes with ${someOf(others)}.`)),
    html &&
      h("div.sent-sheet", { tabindex: 0 }, h("div", { html, inert: true })),
  ];
}
