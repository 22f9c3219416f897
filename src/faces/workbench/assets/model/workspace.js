// All of the page's work, with nothing of how it is drawn. This alone knows what is safely on the disk,
// which item a change means, and what each result was worked out from.

import { RequestError, problemsOf } from "./api.js";
import {
  doneBy,
  goneProblem,
  needsKeys,
  runOf,
  toEdits,
  undoneBy,
} from "./changes.js";
import { OpenFiles } from "./files.js";
import { assignKeys } from "./items.js";
import { followRename } from "./rename.js";

/** @import {Change} from "./changes.js" */
/** @import {OpenFile} from "./document.js" */
/** @import {Keeper} from "./keeper.js" */
/** @import {Edit, Form, Problem, Ruleset, Sheet, Switch, View} from "./types.js" */
/** @typedef {(route: string, body: object, signal?: AbortSignal) => Promise<any>} Post */
/** @typedef {{text: string, fingerprint: string | null}} Stamp What a result was worked out from. */

function noView() {
  return {
    /** @type {Stamp | null} */ stamp: null,
    /** @type {Problem[]} */ problems: [],
    title: "",
    // These three keep their last good values while the vehicle has a mistake.
    /** @type {Ruleset | null} */ ruleset: null,
    /** @type {Form | null} */ form: null,
    /** @type {Sheet | null} */ sheet: null,
    isFormStale: false,
    isSheetStale: false,
    /** @type {Switch[]} The switches as they were when all of them worked. */ soundSwitches:
      [],
  };
}

/** Dispatches "change", and before it "replace" when a text has changed by other means than the form. */
export class Workspace extends EventTarget {
  /** @type {OpenFile | null} */
  vehicle = null;
  view = noView();
  /** This goes up whenever any answer about the files may have changed. */
  version = 0;
  /** @type {Problem[]} Why the server can't be reached, if it can't. */
  outage = [];
  /** @type {Problem[]} What went wrong with the last thing asked for. */
  problems = [];
  /** @type {string[]} What the last change has taken out along with a house rule. */
  dropped = [];

  #needsView = false;
  /** @type {Promise<void> | null} */
  #sending = null;
  /** @type {Change | null} */
  #inFlight = null;
  /** @type {{key: string, before: string, after: Stamp} | null} The last change, if its opposite should restore the text exactly. */
  #reversible = null;

  /**
   * @param {Post} post
   * @param {Keeper} keeper
   */
  constructor(post, keeper) {
    super();
    this.post = post;
    this.files = new OpenFiles(this.ask.bind(this), keeper, (isOpen) => {
      if (isOpen) this.dispatchEvent(new Event("replace"));
      this.refresh();
    });
  }

  /** @type {Post} */
  async ask(route, body, signal) {
    try {
      const answer = await this.post(route, body, signal);
      if (this.outage.splice(0).length) this.refresh();
      return answer;
    } catch (error) {
      if (error instanceof RequestError && error.isOutage && !signal?.aborted) {
        this.outage = error.problems;
        this.#changed();
      }
      throw error;
    }
  }

  /** Lists the files that Save writes: the vehicle, and any rules. Other vehicles wait their turn. */
  get inPlay() {
    const rules = [...this.files.values()].filter((open) => !open.isVehicle);
    return this.vehicle ? [...rules, this.vehicle] : rules;
  }

  /** Lists every file that holds work which is not on the disk. */
  get unsaved() {
    return [...this.files.values()].filter((open) => open.holdsWork);
  }

  get status() {
    if (this.inPlay.some((open) => open.holdsWork)) return "unsaved";
    return this.vehicle?.base.revision === null ? "new" : "saved";
  }

  get isBusy() {
    return this.#sending !== null;
  }

  /** Returns what the server needs in order to see the files as the page does. */
  draft() {
    const rules = this.unsaved.filter((open) => !open.isVehicle);
    return {
      file: this.vehicle?.file,
      text: this.vehicle?.text,
      buffers: Object.fromEntries(rules.map(({ file, text }) => [file, text])),
    };
  }

  /** Returns what a question asked now would be answered from, or null while that is still being found out. */
  stamp() {
    const isWaiting =
      this.#needsView || this.isBusy || this.vehicle?.queue.length;
    return isWaiting ? null : this.view.stamp;
  }

  /**
   * Whether the vehicle and its rules are still what a result was worked out from.
   * @param {Stamp | null} stamp
   * @param {string[]} [also] Other texts of the vehicle for which the result holds good.
   */
  isCurrent(stamp, also = []) {
    const { vehicle } = this;
    if (!stamp || !vehicle || vehicle.queue.length) return false;
    return (
      stamp.fingerprint === this.view.stamp?.fingerprint &&
      [stamp.text, ...also].includes(vehicle.text)
    );
  }

  /** Takes over the work of pages that are gone, and finds out how it stands to the disk. */
  async recover() {
    await this.files.recover(this.vehicle);
    await this.refresh();
  }

  /**
   * Goes to another vehicle, or to none. Unsaved work stays.
   * @param {OpenFile | null} vehicle
   */
  async show(vehicle) {
    await this.settled();
    for (const open of this.files.values()) open.isInUse = open === vehicle;
    Object.assign(this, {
      vehicle,
      view: noView(),
      problems: [],
      dropped: [],
    });
    this.files.watched = {};
    this.dispatchEvent(new Event("begin"));
    await this.refresh();
  }

  /**
   * Asks for a change to the vehicle. Changes are made one at a time, in order, and wait while the server is away.
   * @param {Change} change
   */
  change(change) {
    const { vehicle } = this;
    if (!vehicle) return this.settled();
    const last = vehicle.queue.at(-1);
    const isSuperseded =
      last !== this.#inFlight &&
      last?.kind === "set" &&
      change.kind === "set" &&
      runOf(last) !== "" &&
      runOf(last) === runOf(change);
    if (isSuperseded) vehicle.queue.pop();
    vehicle.queue.push(change);
    vehicle.isScratch &&= change.kind === "rules";
    [this.problems, this.dropped] = [[], []];
    return this.refresh();
  }

  /**
   * Puts a whole new text into a file.
   * @param {OpenFile} open
   * @param {string} text
   */
  replace(open, text, run = "") {
    open.replace(text, run);
    open.isScratch = false;
    return this.#replaced();
  }

  /**
   * @param {OpenFile} open
   * @param {"undo" | "redo"} way
   */
  step(open, way) {
    if (open.queue.length && !this.outage.length)
      return this.change({ kind: way });
    const waiting = way === "undo" && open.queue.at(-1);
    if (waiting && waiting !== this.#inFlight)
      open.future.push(...open.queue.splice(-1));
    else if (waiting) open.queue.push({ kind: way });
    else open.step(way);
    return this.#replaced();
  }

  /**
   * Drops a file's unsaved work. A file that is not on the disk is closed, unless it is the vehicle being shown.
   * @param {OpenFile} open
   */
  async revert(open) {
    await this.settled();
    open.revert();
    if (!open.disk && open !== this.vehicle) this.files.delete(open.file);
    else if (!open.disk) open.base = { text: open.text, revision: null };
    await (this.files.keeper.waiting.length
      ? this.recover()
      : this.#replaced());
  }

  #replaced() {
    [this.problems, this.dropped] = [[], []];
    this.dispatchEvent(new Event("replace"));
    return this.refresh();
  }

  /** Brings the view up to date. */
  refresh() {
    this.#needsView = true;
    this.#sending ??= this.#send();
    this.#changed();
    return this.settled();
  }

  /** Waits until every change so far is in the vehicle's text, or the server is found to be away. */
  async settled() {
    while (this.#sending) await this.#sending;
  }

  async #send() {
    // Whatever else happens in this turn goes with the same request.
    await Promise.resolve();
    try {
      while (this.vehicle && (this.#needsView || this.vehicle.queue.length)) {
        await this.#sendNext(this.vehicle);
        if (this.#needsView || this.vehicle.queue.length) this.#changed();
      }
      if (!this.vehicle)
        [this.#needsView, this.version] = [false, this.version + 1];
    } catch (error) {
      problemsOf(error);
      this.#needsView = true;
    } finally {
      [this.#sending, this.#inFlight] = [null, null];
      this.#changed();
    }
  }

  /**
   * This throws only if the server is away, and then the change stays in the queue.
   * @param {OpenFile} vehicle
   */
  async #sendNext(vehicle) {
    const [text, keys] = [vehicle.text, structuredClone(vehicle.keys)];
    const hasKeys = keys.text === text;
    /** @type {Change | null} */
    let change = vehicle.queue[0] ?? null;
    if (change?.kind === "undo" || change?.kind === "redo") {
      vehicle.queue.shift();
      vehicle.step(change.kind);
      this.#needsView = true;
      return void this.dispatchEvent(new Event("replace"));
    }
    // The form for this text comes first, since it says where each item now is.
    if (
      change &&
      needsKeys(change) &&
      !hasKeys &&
      this.view.stamp?.text !== text
    )
      change = null;
    const edits = !change
      ? []
      : hasKeys || !needsKeys(change)
        ? toEdits(keys, change)
        : null;
    if (!edits) return this.#refuse(vehicle, goneProblem(change));
    [this.#needsView, this.#inFlight] = [false, change];
    /** @type {View} */
    let view;
    try {
      view = await this.ask("view", {
        ...this.draft(),
        ...this.#reversal(change, edits),
      });
    } catch (error) {
      if (error instanceof RequestError && error.isOutage) throw error;
      if (!change) this.problems = problemsOf(error);
      else if (vehicle.text === text) this.#refuse(vehicle, problemsOf(error));
      return;
    }
    // If the text has changed meanwhile, the change is made again to the new one.
    if (vehicle.text !== text || (change && vehicle.queue[0] !== change))
      return void (this.#needsView = true);
    const stamp = { text: view.text, fingerprint: view.fingerprint };
    if (change) {
      vehicle.queue.shift();
      vehicle.replace(view.text, runOf(change));
      if (hasKeys) vehicle.keys = { ...keys, text: view.text };
      this.#reversible = {
        key: edits.length === 1 ? doneBy(change) : "",
        before: text,
        after: stamp,
      };
      this.dropped = view.dropped;
    }
    this.#take(vehicle, view, stamp);
    this.#needsView ||= vehicle.text !== view.text;
  }

  /**
   * A box that is emptied and filled again keeps its line, and a rule that goes off and on again keeps its place and its inputs.
   * @param {Change | null} change
   * @param {Edit[]} edits
   */
  #reversal(change, edits) {
    const last = this.#reversible;
    const isOpposite =
      change &&
      last?.key &&
      last.key === undoneBy(change) &&
      last.after.text === this.vehicle?.text &&
      last.after.fingerprint === this.view.stamp?.fingerprint;
    if (!isOpposite) return { edits };
    return { text: last.before, edits: change.kind === "set" ? edits : [] };
  }

  /**
   * @param {OpenFile} vehicle
   * @param {Problem[]} problems
   */
  #refuse(vehicle, problems) {
    vehicle.queue.shift();
    vehicle.reconcile();
    [this.problems, this.#needsView] = [problems, true];
    this.dispatchEvent(new Event("replace"));
  }

  /**
   * @param {OpenFile} vehicle
   * @param {View} view
   * @param {Stamp} stamp
   */
  #take(vehicle, view, stamp) {
    const old = this.view;
    if (view.form)
      vehicle.keys = assignKeys(vehicle.keys, view.form, view.text);
    const isSound = view.form && !view.ruleset?.missing.length;
    this.view = {
      stamp,
      problems: view.problems,
      title: view.title ?? old.title,
      ruleset: view.ruleset ?? old.ruleset,
      form: view.form ?? old.form,
      sheet: view.sheet ?? old.sheet,
      isFormStale: !view.form,
      isSheetStale: !view.sheet,
      soundSwitches: (isSound && view.ruleset?.switches) || old.soundSwitches,
    };
    this.files.watched = view.watch;
    this.version++;
    const edit =
      view.ruleset &&
      followRename(old.soundSwitches, view.ruleset, vehicle.file);
    if (edit && !vehicle.queue.length)
      vehicle.queue.push({ kind: "rules", edit, run: "rename" });
  }

  /**
   * Saves a file, with every change that has been asked for so far.
   * @param {OpenFile} open
   */
  async write(open, file = open.file) {
    await (open.queue.length ? this.refresh() : this.settled());
    if (open.queue.length && this.outage.length)
      throw new RequestError(0, this.outage);
    await this.files.write(open, file);
    await (this.files.keeper.waiting.length ? this.recover() : this.refresh());
  }

  #changed() {
    this.files.keep();
    this.dispatchEvent(new Event("change"));
  }
}
