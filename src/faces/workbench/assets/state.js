// The page's state. The vehicle is held as its file's text, and the form only asks the server to edit that.

import { RequestError, post, problemsOf } from "./api.js";

/** @import {Edit, Field, Form, Problem, Revisions, Ruleset, Sheet, FolderListing, View} from "./types.js" */
/** @import {Child} from "./dom.js" */

/**
 * @typedef {object} FileBuffer An open file.
 * @property {string} file
 * @property {string} text
 * @property {string} saved The text when the file was last opened or saved.
 * @property {string | null} revision The revision on disk, or null if the file is not there.
 * @property {boolean} [read_only]
 * @property {boolean} [hasConflict] Whether it has changed both here and on disk.
 */

/**
 * Makes the state that starts afresh with each vehicle.
 * @param {FileBuffer | null} vehicle
 */
function initialState(vehicle) {
  return {
    vehicle,
    /** @type {Map<string, FileBuffer>} */ rules: new Map(),
    /** @type {string[]} */ past: [],
    /** @type {string[]} */ future: [],
    /** @type {Revisions} */ watch: {},
    /** @type {Problem[]} */ problems: [],
    title: "",
    // These three keep their last good values while the vehicle has a mistake.
    /** @type {Ruleset | null} */ ruleset: null,
    /** @type {Form | null} */ form: null,
    /** @type {Sheet | null} */ sheet: null,
    stale: false,
    /** This counts the views that have arrived, so that a panel can tell when its own answer is out of date. */
    version: 0,
    tab: "design",
  };
}

export const state = {
  ...initialState(null),
  /** @type {FolderListing | null} */ listing: null,
  /** @type {Problem[]} What went wrong with the last thing asked for. */ requestProblems:
    [],
  /** @type {(() => Child) | null} */ dialog: null,
};

/** Dispatches "draw", "overrule" (a redraw that replaces what is being typed) and "begin" (a new vehicle). */
export const events = new EventTarget();

export function redraw() {
  events.dispatchEvent(new Event("draw"));
}

/**
 * Makes a panel's own state, which starts afresh with each vehicle.
 * @template {object} T
 * @param {() => T} make
 */
export function perVehicle(make) {
  const local = make();
  events.addEventListener("begin", () => Object.assign(local, make()));
  return local;
}

/** @param {FileBuffer | null} vehicle */
export async function begin(vehicle) {
  Object.assign(state, initialState(vehicle), { requestProblems: [] });
  events.dispatchEvent(new Event("begin"));
  await refresh();
  redraw();
}

export function openBuffers() {
  return state.vehicle ? [state.vehicle, ...state.rules.values()] : [];
}

/** @param {FileBuffer} buffer */
export function isChanged(buffer) {
  return buffer.text !== buffer.saved;
}

/** Returns the unsaved texts that the server needs to see the vehicle as the page does. */
export function draft() {
  const unsaved = [...state.rules.values()]
    .filter(isChanged)
    .map((buffer) => [buffer.file, buffer.text]);
  return {
    file: state.vehicle?.file,
    text: state.vehicle?.text,
    buffers: Object.fromEntries(unsaved),
  };
}

/** @type {Edit[]} */
let waiting = [];
/** @type {Promise<void> | null} The request that has yet to be sent. */
let next = null;
let last = Promise.resolve();
let typedIn = "";

/**
 * Asks for a new view. Requests go one at a time, and edits that pile up meanwhile go together.
 * @param {...Edit} edits
 */
export function refresh(...edits) {
  waiting.push(...edits);
  next ??= last.then(() => {
    const batch = waiting;
    [waiting, next] = [[], null];
    return requestView(batch);
  });
  last = next;
  document.body.ariaBusy = "true";
  return next;
}

/** Waits until every edit so far is in the vehicle's text. */
export function settled() {
  return last;
}

/** @param {Edit[]} edits */
async function requestView(edits) {
  const { vehicle } = state;
  const sent = draft();
  try {
    /** @type {View | null} */
    const view = vehicle && (await post("view", { ...sent, edits }));
    if (view && vehicle === state.vehicle && vehicle?.text === sent.text)
      show(view, edits);
  } catch (error) {
    state.requestProblems = problemsOf(error);
    // Nothing that was typed is lost while the server is away.
    if (error instanceof RequestError && error.status === 0)
      waiting.unshift(...edits);
    else events.dispatchEvent(new Event("overrule"));
  }
  if (!next) document.body.ariaBusy = "false";
  redraw();
}

/**
 * @param {View} view
 * @param {Edit[]} edits
 */
function show(view, edits) {
  const target = edits.at(-1);
  const isTyping = document.activeElement?.matches("input[type=text]");
  if (target)
    rewrite(
      view.text,
      isTyping && "path" in target ? target.path.join(".") : "",
    );
  const { watch, problems, title, ruleset, form, sheet } = {
    ...state,
    ...withoutNulls(view),
  };
  Object.assign(state, {
    watch,
    problems,
    title,
    ruleset,
    form,
    sheet,
    stale: !view.sheet,
    version: state.version + 1,
  });
  if (target) state.requestProblems = [];
}

/** @param {object} object */
function withoutNulls(object) {
  return Object.fromEntries(
    Object.entries(object).filter(([, value]) => value !== null),
  );
}

/**
 * Changes the vehicle's text, so that it can be undone.
 * @param {string} text
 * @param {string} box A run of typing in one box is undone all at once.
 */
export function rewrite(text, box = "") {
  if (!state.vehicle || state.vehicle.text === text) return;
  if (!box || box !== typedIn) state.past.push(state.vehicle.text);
  [state.vehicle.text, state.future, typedIn] = [text, [], box];
}

/** Refreshes the form after a change of text that did not come from it. */
export async function reload() {
  await refresh();
  events.dispatchEvent(new Event("overrule"));
}

/** @param {"past" | "future"} stack */
export async function stepHistory(stack) {
  await settled();
  const text = state[stack].pop();
  if (text === undefined || !state.vehicle) return;
  state[stack === "past" ? "future" : "past"].push(state.vehicle.text);
  [state.vehicle.text, typedIn] = [text, ""];
  await reload();
}

/**
 * Runs `work`, and shows the problems if a request fails.
 * @param {() => Promise<unknown>} work
 */
export async function attempt(work) {
  try {
    state.requestProblems = [];
    await work();
  } catch (error) {
    state.requestProblems = problemsOf(error);
  }
  redraw();
}

/**
 * Lists every field, those of items included.
 * @param {Field[]} fields
 * @returns {Field[]}
 */
export function allFields(fields = state.form?.fields ?? []) {
  return fields.flatMap((field) => [
    field,
    ...(field.items ?? []).flatMap((item) => allFields(item.fields)),
  ]);
}

/** @param {string} tab */
export function showTab(tab) {
  state.tab = tab;
  redraw();
}
