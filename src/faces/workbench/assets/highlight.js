// Highlights a file's syntax, and marks its mistakes.

import { h } from "./dom.js";

/** @import {FileBuffer} from "./state.js" */
/** @import {Problem} from "./types.js" */

const OPENERS =
  "house rule|ruleset|extends|include|input|table|part|function|unit|sheet|show|summary|example|given|expect|change|add to|remove|extend|needs|after|excludes|error|violation|warning|note";
const PIECES = new RegExp(
  `(?<row>^\\s*\\|.*)|(?<text>"[^"]*"?)|(?<comment>#.*)|(?<word>^\\s*(?:${OPENERS})(?= [^=])|\\b(?:if|then|else|when|previous|and|or|not|with|for|in|roll|to)\\b|(?<=[\\w\\])] )(?:by|as)(?= [\\w(-]))`,
  "g",
);

/**
 * @param {FileBuffer} buffer
 * @param {Problem[]} problems
 * @param {number} markedLine The line to highlight.
 */
export function highlight(buffer, problems, markedLine) {
  const marks = problems.flatMap((problem) =>
    problem.places.map((place, index) => ({
      ...place,
      problem,
      isMain: index === 0,
    })),
  );
  return buffer.text.split("\n").map((text, index) => {
    const mark = marks.find(
      (place) => place.file === buffer.file && place.line === index + 1,
    );
    // A mistake may be at a gap or at the end of the line, so at least one character is underlined.
    const under =
      mark &&
      h(
        "span.under-line",
        {},
        text.slice(0, mark.from),
        h(
          "u",
          {},
          text.slice(mark.from, Math.max(mark.to, mark.from + 1)) || " ",
        ),
      );
    const aside =
      mark &&
      h(
        "span.aside",
        {},
        (mark.isMain ? mark.problem.message : mark.label).replaceAll("`", ""),
      );
    return h(
      "div.code-line",
      {
        class: mark
          ? `is-${mark.problem.kind}`
          : index + 1 === markedLine && "is-sought",
      },
      under,
      coloured(text),
      aside,
    );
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
