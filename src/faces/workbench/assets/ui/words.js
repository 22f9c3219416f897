// Messages, and the small pieces of text that every panel shows.

import { h } from "./dom.js";
import { withLabels } from "./fields.js";

/** @import {Child} from "./dom.js" */
/** @import {Problem, FieldMessage, Place, Verdict} from "../model/types.js" */

/**
 * Renders text in which `backticks` mark names.
 * @param {string} text
 */
export function prose(text) {
  return text
    .split(/`([^`]+)`/)
    .map((piece, index) => (index % 2 ? h("code", {}, piece) : piece));
}

/** @param {string} text */
export function capital(text) {
  // A file's name, or a name from the rules, keeps its own spelling.
  if (/^\S*\w[._/]\w/.test(text)) return text;
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {string} file */
export function baseName(file) {
  return file.slice(file.lastIndexOf("/") + 1);
}

/**
 * Makes a button that opens the editor at a place.
 * @param {Place} place
 * @param {string} [text]
 */
export function placeLink(place, text) {
  return h(
    "button.link",
    { type: "button", "data-file": place.file, "data-line": place.line },
    text ?? `${baseName(place.file)}:${place.line}`,
  );
}

/**
 * @param {Problem | FieldMessage} problem
 * @param {Child} [action]
 */
export function remark(problem, action) {
  const lines = ("places" in problem ? problem.places : []).filter(
    (place, at, all) =>
      all.findIndex(
        ({ file, line }) => file === place.file && line === place.line,
      ) === at,
  );
  const places = lines.slice(0, 4).map((place) => [" ", placeLink(place)]);
  const message = [
    h("b", {}, `${capital(problem.kind)} `),
    prose(capital(withLabels(problem.message))),
  ];
  return h(
    "li.said",
    { class: `is-${problem.kind}` },
    h("p", {}, message, places),
    problem.help && h("p.help", {}, prose(problem.help)),
    action,
  );
}

/**
 * Says whether a vehicle is legal, and why not.
 * @param {Verdict} verdict
 */
export function verdictOf({ legal, failed, reason, more_reasons }) {
  const [kind, word] = failed
    ? ["error", "has errors"]
    : legal
      ? ["legal", "legal"]
      : ["violation", "not legal"];
  return [
    h("span.badge", { class: `is-${kind}` }, word),
    reason &&
      h(
        "span.help.detail",
        {},
        prose(capital(reason)),
        more_reasons > 0 && ` (and ${more_reasons} more)`,
      ),
  ];
}

/**
 * @param {string} text
 * @param {() => unknown} onclick
 * @param {Record<string, unknown>} [props]
 */
export function link(text, onclick, props) {
  return h("button.link", { type: "button", onclick, ...props }, text);
}

/**
 * Makes a file's name from any words.
 * @param {string} words
 */
export function slug(words) {
  return (
    words
      .toLowerCase()
      .replaceAll(/['’]/g, "")
      .match(/[\p{L}\p{N}]+/gu) ?? []
  ).join("-");
}

/** @param {(Problem | FieldMessage)[]} all */
export function remarks(all) {
  return (
    all.length > 0 &&
    h(
      "ul.remarks",
      { role: "alert" },
      all.map((problem) => remark(problem)),
    )
  );
}

/**
 * @param {string} title
 * @param {Child} content
 */
export function section(title, content) {
  return (
    content && h("section", { key: title }, h("h2.rubric", {}, title), content)
  );
}

/**
 * Lists names for `prose`, and only counts those after the first few.
 * @param {string[]} names
 */
export function someOf(names, most = 8) {
  const shown = names.slice(0, most).map((name) => `\`${name}\``);
  if (names.length > most) shown.push(`${names.length - most} more`);
  return new Intl.ListFormat("en-GB").format(shown);
}
