// One open file: its text, its history, and how that text stands to what is on the disk.

import { noKeys } from "./items.js";

/** @import {Change} from "./changes.js" */
/** @import {FileView} from "./types.js" */
/** @typedef {{text: string, revision: string | null}} Version */
/** @typedef {"saved" | "unsaved" | "new" | "missing" | "conflict"} Status */

const MOST_STEPS = 500;

/** The name of each of a built-in pack's files starts with this. */
export const BUILT_IN = "<built in>/";

/** @param {string} file */
export function isVehicleFile(file) {
  return /\.(toml|json)$/i.test(file);
}

export class OpenFile {
  /** @param {FileView} view */
  constructor({ file, text, revision, read_only }) {
    this.file = file;
    this.text = text;
    this.isReadOnly = read_only;
    /** @type {Version} The version that the text was made from. Its revision is null until the first save. */
    this.base = { text, revision };
    /** @type {Version | null} What was last seen on the disk. */
    this.disk = revision ? this.base : null;
    /** A vehicle that is only there to try rules on is nobody's work until its inputs are changed. */
    this.isScratch = false;
    /** Whether it has been shown since the page last went to another vehicle. */
    this.isInUse = true;
    /** @type {string[]} */
    this.past = [];
    /** @type {(string | Change)[]} */
    this.future = [];
    /** Changes in a row that have the same run are undone together. */
    this.run = "";
    /** Where the editor's cursor and its view were. */
    this.place = { start: 0, end: 0, top: 0, left: 0 };
    /** @type {Change[]} The form's changes that are not in the text yet. */
    this.queue = [];
    this.keys = noKeys();
  }

  get isVehicle() {
    return isVehicleFile(this.file);
  }

  get isChanged() {
    return this.text !== this.base.text || this.queue.length > 0;
  }

  /** @returns {Status} */
  get status() {
    if (this.isReadOnly) return "saved";
    if (!this.disk) return this.base.revision ? "missing" : "new";
    if (this.disk.revision !== this.base.revision) return "conflict";
    return this.isChanged ? "unsaved" : "saved";
  }

  /** Whether closing the page would lose something. */
  get holdsWork() {
    if (this.base.revision) return this.status !== "saved";
    return this.isChanged && !this.isScratch;
  }

  /**
   * Changes the text, so that it can be undone.
   * @param {string} text
   */
  replace(text, run = "") {
    if (text !== this.text) {
      if (!run || run !== this.run) this.past.push(this.text);
      if (this.past.length > MOST_STEPS) this.past.shift();
      [this.text, this.future, this.run] = [text, [], run];
    }
    this.reconcile();
  }

  /** @param {"undo" | "redo"} way */
  step(way) {
    const [from, to] =
      way === "undo" ? [this.past, this.future] : [this.future, this.past];
    const step = from.pop();
    if (typeof step === "object") this.queue.push(step);
    if (typeof step !== "string") return;
    to.push(this.text);
    [this.text, this.run] = [step, ""];
    this.reconcile();
  }

  /** @param {Version | null} disk */
  see(disk) {
    this.disk = disk;
    this.reconcile();
  }

  /**
   * @param {string} sent The text that was sent, which may have been edited since.
   * @param {FileView} saved
   */
  markSaved(sent, { file, text, revision }) {
    if (text !== sent) {
      // Its paths have been rewritten for another folder, and those in its history have not.
      if (this.text === sent) this.text = text;
      [this.past, this.future] = [[], []];
    }
    this.base = this.disk = { text, revision };
    [this.file, this.isScratch, this.run] = [file, false, ""];
  }

  /** Goes back to what is on the disk or, for a new file, to how it began. This too can be undone. */
  revert() {
    this.queue = [];
    this.base = this.disk ?? this.base;
    this.replace(this.base.text);
  }

  /** Takes a version from elsewhere wherever that loses nothing. */
  reconcile() {
    const { disk, base } = this;
    if (!disk || disk.revision === base.revision) return;
    // A newer release may give the same text another revision.
    if (
      this.text !== disk.text &&
      (base.text !== disk.text || !base.revision)
    ) {
      if (this.isChanged || !base.revision) return;
      // The future stays, since an undo may be what has let this happen.
      this.past.push(this.text);
      [this.text, this.run] = [disk.text, ""];
    }
    this.base = disk;
  }
}
