// Completes names as they are typed, and explains the one under the pointer.

import { redraw, shown, workspace } from "../state.js";
import { h } from "../ui/dom.js";
import { capital, prose } from "../ui/words.js";
import { splice } from "./box.js";
import { offsetAt, rectAt } from "./geometry.js";
import { lineOf, lineStart } from "./text.js";

/** @import {OpenFile} from "../model/document.js" */
/** @import {Problem} from "../model/types.js" */
/** @typedef {{name: string, typed: string, summary: string, doc: string | null}} Offer */
/** @typedef {{written: string | null, summary: string, doc: string | null, changes: {rule: string, written: string}[]}} Card */

const [TYPING_MS, HOVER_MS] = [60, 350];
const [MOST_OFFERS, MOST_CHANGES] = [50, 5];

/**
 * The offers hold for as long as the text on both sides of their word stays the same.
 * @type {{open: OpenFile, before: string, after: string, all: Offer[], chosen: number} | null}
 */
let offers = null;
/** @type {{at: DOMRect, card: Card | null, problems: Problem[], range: number[]} | null} */
let tip = null;
/** Each request has a number, so that the answer to one that has been overtaken is dropped. */
const latest = { complete: 0, hover: 0 };

function box() {
  return /** @type {HTMLTextAreaElement | null} */ (
    document.getElementById("source")
  );
}

/**
 * @param {"complete" | "hover"} route
 * @param {OpenFile} open
 * @param {number} at
 * @param {number} delay
 */
async function ask(route, open, at, delay) {
  const [{ file, text }, number] = [open, ++latest[route]];
  await new Promise((wake) => setTimeout(wake, delay));
  if (number !== latest[route]) return null;
  const { buffers } = workspace.draft();
  const answer = await workspace
    .ask(route, { file, text, at, buffers })
    .catch(() => null);
  return number === latest[route] && open.text === text ? answer : null;
}

/** Returns the offers that fit what has been typed so far, and the stretch that they would replace. */
function fitting() {
  const { value = "", selectionEnd: at = 0 } = box() ?? {};
  if (
    !offers ||
    !value.startsWith(offers.before) ||
    !value.endsWith(offers.after)
  )
    return null;
  const [from, to] = [offers.before.length, value.length - offers.after.length];
  if (at < from || at > to) return null;
  const typed = value.slice(from, at).toLowerCase();
  const starts = (/** @type {Offer} */ offer) =>
    [offer.name, offer.typed].some((name) =>
      name.toLowerCase().startsWith(typed),
    );
  const holds = (/** @type {Offer} */ offer) =>
    offer.name
      .toLowerCase()
      .split(/[_ -]/)
      .some((word) => word.startsWith(typed));
  // A name that is complete is left alone, so that Enter starts a new line.
  if (offers.all.some((offer) => offer.typed === value.slice(from, to)))
    return { from, to, all: [] };
  const all = new Set([
    ...offers.all.filter(starts),
    ...offers.all.filter(holds),
  ]);
  return { from, to, all: [...all].slice(0, MOST_OFFERS) };
}

export function closeOffers() {
  latest.complete++;
  if (!offers) return;
  offers = null;
  redraw();
}

/**
 * @param {OpenFile} open
 * @param {HTMLTextAreaElement} box
 * @param {string | null} typed The letter that has just been typed, or "" to ask wherever the cursor is.
 */
export async function suggest(open, box, typed) {
  hover(open, null, []);
  const at = box.selectionEnd;
  const line = box.value.slice(lineStart(box.value, at), at);
  const opensText = typed === '"' && line.split('"').length % 2 === 0;
  const startsName =
    typed === "."
      ? /[\p{L}\])]\.$/u.test(line)
      : opensText || /^[\p{L}_]?$/u.test(typed ?? " ");
  if (offers && fitting()?.all.length && typed !== "." && typed !== '"')
    return void (offers.chosen = 0);
  if (!startsName) return closeOffers();
  offers = null;
  const answer = await ask("complete", open, at, typed ? TYPING_MS : 0);
  if (!answer?.range || box !== document.activeElement) return;
  const [from, to] = answer.range;
  offers = {
    open,
    before: open.text.slice(0, from),
    after: open.text.slice(to),
    all: answer.found,
    chosen: 0,
  };
  redraw();
}

/** @param {number} index */
function accept(index) {
  const [fit, open] = [fitting(), offers?.open];
  closeOffers();
  if (fit?.all[index] && open)
    splice(open, { from: fit.from, to: fit.to, text: fit.all[index].typed });
}

/**
 * @param {OpenFile} open
 * @param {HTMLTextAreaElement} box
 * @param {KeyboardEvent} event
 * @returns {boolean} Whether the key was meant for this.
 */
export function assistKey(open, box, event) {
  const count = fitting()?.all.length ?? 0;
  const step = { ArrowDown: 1, ArrowUp: count - 1 }[event.key];
  if (event.ctrlKey && event.key === " ") suggest(open, box, "");
  else if (event.key === "F1") explainAt(open, box.selectionEnd, [], 0);
  else if (offers && count && step !== undefined)
    offers.chosen = (offers.chosen + step) % count;
  else if (offers && count && ["Enter", "Tab"].includes(event.key))
    accept(Math.min(offers.chosen, count - 1));
  else if (count && event.key === "Escape") closeOffers();
  else {
    if (/^(Arrow|Page|Home|End|Enter|Escape|Tab)/.test(event.key))
      closeOffers();
    hover(open, null, []);
    return false;
  }
  event.preventDefault();
  redraw();
  return true;
}

/**
 * @param {OpenFile} open
 * @param {MouseEvent | null} pointer
 * @param {Problem[]} problems
 */
export function hover(open, pointer, problems) {
  const at =
    pointer && !pointer.buttons
      ? offsetAt(open.text, pointer.clientX, pointer.clientY)
      : null;
  if (tip && at !== null && tip.range[0] <= at && at < tip.range[1]) return;
  latest.hover++;
  if (tip) {
    tip = null;
    redraw();
  }
  if (at !== null) explainAt(open, at, problems, HOVER_MS);
}

/**
 * @param {OpenFile} open
 * @param {number} at
 * @param {Problem[]} all
 * @param {number} delay
 */
async function explainAt(open, at, all, delay) {
  const answer = await ask("hover", open, at, delay);
  const [line, column] = [
    lineOf(open.text, at) + 1,
    at - lineStart(open.text, at),
  ];
  const problems = all.filter(({ places }) =>
    places.some(
      (place) =>
        place.file === open.file &&
        place.line === line &&
        place.from <= column &&
        column <= place.to,
    ),
  );
  const range = answer?.range ?? [at, at + 1];
  const rect = rectAt(open.text, range[0]);
  if (!answer || !rect || !(answer.found || problems.length)) return;
  tip = { at: rect, card: answer.found, problems, range };
  redraw();
}

/**
 * Places a popup under some text or, where there is more room, over it.
 * @param {DOMRect} at
 */
function beside(at) {
  const left = `left: clamp(0.5rem, ${at.left}px, 100vw - var(--width) - 0.5rem)`;
  return at.bottom < innerHeight * 0.6
    ? `${left}; top: ${at.bottom + 2}px`
    : `${left}; bottom: ${innerHeight - at.top + 2}px`;
}

export function popups() {
  if (shown.tab !== "editor" || !workspace.vehicle) return null;
  return (
    offerList() ||
    (tip &&
      h(
        "div.popup.tip",
        { role: "tooltip", style: beside(tip.at) },
        cardOf(tip),
      ))
  );
}

function offerList() {
  const fit = fitting();
  const at = offers && fit?.all.length && rectAt(offers.before, fit.from);
  if (!offers || !fit || !at) return null;
  const chosen = Math.min(offers.chosen, fit.all.length - 1);
  const option = (/** @type {Offer} */ { name }, /** @type {number} */ index) =>
    h(
      "li",
      {
        role: "option",
        "aria-selected": index === chosen,
        after: (/** @type {Element} */ element) =>
          index === chosen && element.scrollIntoView({ block: "nearest" }),
        // The box must keep the focus.
        onmousedown: (/** @type {Event} */ event) => event.preventDefault(),
        onclick: () => accept(index),
      },
      name,
    );
  const { summary, doc } = fit.all[chosen];
  return h(
    "div.popup.offers",
    { style: beside(at) },
    h("ul", { role: "listbox", "aria-label": "Names" }, fit.all.map(option)),
    (summary || doc) &&
      h(
        "p.help",
        { role: "status" },
        prose([summary, doc].filter(Boolean).join(". ")),
      ),
  );
}

/** @param {{card: Card | null, problems: Problem[]}} tip */
function cardOf({ card, problems }) {
  const change = (/** @type {Card["changes"][0]} */ { rule, written }) =>
    h("li", {}, h("b", {}, rule), " ", h("code", {}, written));
  const more = (card?.changes.length ?? 0) - MOST_CHANGES;
  return [
    problems.map(({ kind, message, help }) =>
      h(
        "p.said",
        { class: `is-${kind}` },
        prose(`${capital(message).replace(/\.?$/, ".")} ${help ?? ""}`),
      ),
    ),
    card && [
      card.written && h("pre", {}, card.written),
      h("p", {}, prose(card.summary)),
      card.doc && h("p.help", {}, prose(card.doc)),
      card.changes.length > 0 && [
        h("p.help", {}, "House rules that change it:"),
        h(
          "ul.help",
          {},
          card.changes.slice(0, MOST_CHANGES).map(change),
          more > 0 && h("li", {}, `and ${more} more`),
        ),
      ],
    ],
  ];
}
