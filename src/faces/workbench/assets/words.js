// Messages, and the small pieces of text that every panel shows.

import { h } from "./dom.js";

/** @import {Child} from "./dom.js" */
/** @import {Problem, Remark, Spot} from "./types.js" */

/**
 * Renders text in which `backticks` mark names.
 * @param {string} text
 */
export function prose(text) {
  return text.split(/`([^`]+)`/).map((piece, index) => (index % 2 ? h("code", {}, piece) : piece));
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
 * @param {Spot} spot
 * @param {string} [text]
 */
export function placeLink(spot, text) {
  return h("button.link", { type: "button", "data-file": spot.file, "data-line": spot.line }, text ?? `${baseName(spot.file)}:${spot.line}`);
}

/**
 * @param {Problem | Remark} said
 * @param {Child} [action]
 */
export function remark(said, action) {
  const places = "places" in said ? said.places.slice(0, 4).map((spot) => [" ", placeLink(spot)]) : [];
  const message = [h("b", {}, `${capital(said.kind)} `), prose(capital(said.message))];
  return h("li.said", { class: `is-${said.kind}` }, h("p", {}, message, places, action && [" ", action]), said.help && h("p.help", {}, prose(said.help)));
}

/** @param {(Problem | Remark)[]} all */
export function remarks(all) {
  return all.length > 0 && h("ul.remarks", { role: "alert" }, all.map((said) => remark(said)));
}
