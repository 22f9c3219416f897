// Messages, and the small pieces of text that every panel shows.

import { h } from "./dom.js";

/** @import {Child} from "./dom.js" */
/** @import {Problem, FieldMessage, Place} from "./types.js" */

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
  const places =
    "places" in problem
      ? problem.places.slice(0, 4).map((place) => [" ", placeLink(place)])
      : [];
  const message = [
    h("b", {}, `${capital(problem.kind)} `),
    prose(capital(problem.message)),
  ];
  return h(
    "li.said",
    { class: `is-${problem.kind}` },
    h("p", {}, message, places, action && [" ", action]),
    problem.help && h("p.help", {}, prose(problem.help)),
  );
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
