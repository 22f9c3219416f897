// The credits and terms of the packs that a page carries, and of the page itself.

import { h } from "../ui/dom.js";
import { LiveRequest } from "../ui/request.js";
import { section } from "../ui/words.js";

/** @typedef {{title: string, source: string | null, licence: string | null, texts: [string, string][]}} PackCredits */

/** @type {LiveRequest<{packs: PackCredits[]}>} */
const request = new LiveRequest("credits");

/** @type {Record<string, string>} */
const NAMES = {
  "README.md": "Notes and full credits",
  "LICENSE.md": "The licence in full",
};

/** @param {string} licence The page's own. */
export function credits(licence) {
  const text = (/** @type {string[]} */ [name, text]) =>
    h("details", {}, h("summary", {}, NAMES[name]), h("pre", {}, text));
  const entry = (
    /** @type {PackCredits} */ { title, source, licence, texts },
  ) =>
    h(
      "li",
      {},
      h("b", {}, title),
      source && h("p.help", {}, `Source: ${source}`),
      licence && h("p.help", {}, `Terms: ${licence}`),
      texts.map(text),
    );
  /** @type {PackCredits} */
  const own = {
    title: "Wainwright",
    source: null,
    licence: "MIT or Apache-2.0, as you choose",
    texts: [["LICENSE.md", licence]],
  };
  // A page's packs never change, so it asks only once.
  const packs = (request.answer ?? request.follow({}))?.packs ?? [];
  return section(
    "Credits and terms",
    h("ul.credits", {}, [...packs, own].map(entry)),
  );
}
