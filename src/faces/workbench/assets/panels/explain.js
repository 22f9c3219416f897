// Shows where a number comes from, in a dialog.

import { redraw } from "../state.js";
import { closeDialog, showDialog } from "../ui/dialog.js";
import { focus, h } from "../ui/dom.js";
import { LiveRequest } from "../ui/request.js";

/** @param {string} path The path of a figure on the sheet. */
export async function explain(path) {
  /** @type {LiveRequest<{html: string}>} */
  const request = new LiveRequest("explain");
  let trail = [path];
  const follow = (/** @type {string[]} */ next) => {
    trail = next;
    redraw();
    focus("dialog-title");
  };
  // On a printed sheet this attribute opens another card. Here it holds the name to ask about.
  const onclick = (/** @type {Event} */ event) => {
    const name = /** @type {Element} */ (event.target)
      .closest("[popovertarget]")
      ?.getAttribute("popovertarget");
    if (name) follow([...trail, name]);
  };
  const step = (/** @type {string} */ name, /** @type {number} */ index) => [
    h(
      "button.link",
      { onclick: () => follow(trail.slice(0, index + 1)) },
      name,
    ),
    " › ",
  ];
  const close = h(
    "button.quiet",
    { "aria-label": "Close", onclick: () => closeDialog() },
    "×",
  );
  const content = () =>
    h(
      "div.why",
      {},
      h(
        "header",
        {},
        h(
          "h2.rubric",
          { id: "dialog-title", tabindex: -1 },
          "Where it comes from",
        ),
        close,
      ),
      h("nav.trail", { "aria-label": "Back to" }, trail.slice(0, -1).map(step)),
      request.show({ trail }, ({ html }) => h("div", { html, onclick })),
    );
  await showDialog(content);
}
