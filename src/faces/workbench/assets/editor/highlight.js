// Highlights a file's syntax, and marks its mistakes.

import { h } from "../ui/dom.js";

/** @import {OpenFile} from "../model/document.js" */
/** @import {Problem} from "../model/types.js" */
/** @import {Tag} from "../ui/dom.js" */

const OPENERS =
  "house rule|ruleset|extends|include|input|table|part|function|unit|sheet|show|summary|example|given|expect|change|add to|remove|extend|needs|after|excludes|error|violation|warning|note";
const PIECES = new RegExp(
  `(?<row>^\\s*\\|.*)|(?<text>"[^"]*"?)|(?<comment>#.*)|(?<word>^\\s*(?:${OPENERS})(?= [^=])|\\b(?:if|then|else|when|previous|and|or|not|with|for|in|roll|to)\\b|(?<=[\\w\\])] )(?:by|as)(?= [\\w(-]))`,
  "g",
);

/** @type {Map<string, Tag>} A line that is as it was is not drawn again. */
let plainLines = new Map();

/**
 * @param {OpenFile} open
 * @param {Problem[]} problems
 * @param {number} soughtLine The line that a link has led to.
 */
export function highlight(open, problems, soughtLine) {
  const marks = problems.flatMap(({ places, kind }) =>
    places
      .filter(({ file }) => file === open.file)
      .map((place) => ({ ...place, kind })),
  );
  const known = plainLines;
  plainLines = new Map();
  return open.text.split("\n").map((text, index) => {
    const mark = marks.find(({ line }) => line === index + 1);
    const words = () => h("span.words", {}, coloured(text));
    if (!mark && index + 1 === soughtLine)
      return h("div.code-line.is-sought", {}, words());
    if (!mark) {
      const line = known.get(text) ?? h("div.code-line", {}, words());
      plainLines.set(text, line);
      return line;
    }
    // A mistake may be at a gap or at the end of the line, so at least one character is underlined.
    const wrong =
      text.slice(mark.from, Math.max(mark.to, mark.from + 1)) || " ";
    const under = h(
      "span.under-line",
      {},
      text.slice(0, mark.from),
      h("u", {}, wrong),
    );
    return h("div.code-line", { class: `is-${mark.kind}` }, under, words());
  });
}

/** @param {string} line */
function coloured(line) {
  let end = 0;
  const pieces = [...line.matchAll(PIECES)].map((match) => {
    const before = line.slice(end, match.index);
    end = match.index + match[0].length;
    const kind = Object.keys(match.groups ?? {}).find(
      (name) => match.groups?.[name],
    );
    return [before, h("span", { class: `as-${kind}` }, match[0])];
  });
  return [pieces, line.slice(end)];
}
