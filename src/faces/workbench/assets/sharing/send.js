// "Send to your GM": the vehicle as a code, a link or a file.

import { attempt, redraw, workspace } from "../state.js";
import { closeDialog, showDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { download } from "../ui/transfer.js";
import { prose, slug, someOf, verdictOf } from "../ui/words.js";

export function sendVehicle() {
  return attempt(async () => {
    await workspace.settled();
    const { vehicle, view } = workspace;
    // A vehicle that has never been saved has no name of its own yet.
    const name = vehicle?.status === "new" && slug(view.title);
    const file = name && vehicle.file.replace(/[^/]*$/, `${name}.toml`);
    const sent = await workspace.ask("send", {
      ...workspace.draft(),
      ...(file && { file }),
    });
    // The player is told now what the GM's check will find.
    const received = await workspace.ask("receive", { pasted: sent.code });
    void offer(sent, received);
  });
}

/**
 * @param {{code: string, files: [string, string][]}} sent
 * @param {import("./receive.js").Received} received
 */
function offer({ code, files: [[name, text], ...others] }, { verdict, notes }) {
  // The address of a file on this device would be of no use to anyone else.
  const isHosted = /^https?:$/.test(location.protocol);
  const link = `${location.origin}${location.pathname}${location.search}#vehicle=${code}`;
  let copied = "";
  const copyable = (
    /** @type {string} */ what,
    /** @type {string} */ value,
  ) => {
    const onclick = () => {
      const box = document.getElementById(`sent-${what}`);
      /** @type {HTMLTextAreaElement} */ (box).select();
      // The newer clipboard is missing on a host without HTTPS.
      copied = document.execCommand("copy") ? what : "";
      redraw();
    };
    return [
      h("textarea.sent-code", {
        id: `sent-${what}`,
        "aria-label": `The ${what}`,
        readonly: true,
        rows: 3,
        value,
      }),
      h(
        "p.actions",
        {},
        h("button", { onclick }, `Copy the ${what}`),
        h("span.help", { role: "status" }, copied === what && "Copied."),
      ),
    ];
  };
  return showDialog(() =>
    h(
      "div.question",
      {},
      h("h2", { id: "dialog-title" }, "Send to your GM"),
      h("p.verdict-line", {}, "Under your GM's rules:", verdictOf(verdict)),
      notes.length > 0 &&
        h(
          "div.said.is-warning",
          {},
          h(
            "p",
            {},
            "Your GM will be told that it asks for more than those rules give.",
          ),
          notes.map((note) => h("p.help", {}, prose(note))),
        ),
      h(
        "p.help",
        {},
        "Paste this into a chat or an e-mail. Your GM's own rules will check it.",
      ),
      isHosted ? copyable("link", link) : copyable("code", code),
      others.length > 0 &&
        h(
          "p.help",
          {},
          prose(
            `It also holds ${someOf(others.map(([name]) => name))}, which this vehicle needs.`,
          ),
        ),
      h(
        "div.buttons",
        {},
        !others.length &&
          h(
            "button",
            { onclick: () => download(name, [text]) },
            "Download it as a file",
          ),
        h("button", { onclick: () => closeDialog() }, "Close"),
      ),
    ),
  );
}
