// The folder that a page with no server works in, wherever it is kept.

import { RequestError, plainProblem } from "../model/api.js";
import { Turns } from "../model/turns.js";

/** @typedef {{base64: string, isDownloaded: boolean}} KeptFile */
/** @typedef {Map<string, KeptFile>} KeptFiles */
/** @typedef {{path: string, was: string | undefined, file: KeptFile | null}} FileChange It may replace only the bytes that `was` gives. */
/**
 * @typedef {object} FolderRecord
 * @property {string} id
 * @property {string} name
 * @property {string[]} [rulesets] Only a player's folder has these.
 * @property {FileSystemDirectoryHandle} [handle] Only a real folder has this.
 * @property {number} [count] How many files the browser holds for it.
 * @property {number} [version] This goes up with each write, so that other tabs notice.
 */
/**
 * @typedef {object} Store
 * @property {"browser" | "disk" | "nowhere"} place
 * @property {() => Promise<KeptFiles | null>} read It gives null if nothing can have changed since the last time.
 * @property {(changes: FileChange[]) => Promise<string | null>} write It gives the path of a file that is not as expected, and then writes nothing.
 */

/** The code of the problem that a refused save gives. */
export const NOT_STORED = "not-stored";

/** @type {Store} For a browser that will store nothing. */
export const NO_STORE = {
  place: "nowhere",
  read: async () => null,
  write: async () => null,
};

/** Dispatches "change" when its files have changed. */
export class KeptFolder extends EventTarget {
  /** @type {KeptFiles} */
  files = new Map();
  /** Whether the store has stopped answering. Its files are still here, to be read and downloaded. */
  isLost = false;
  #turns = new Turns();

  /**
   * @param {FolderRecord} record
   * @param {Store} store
   */
  constructor(record, store) {
    super();
    this.record = record;
    this.store = store;
  }

  bytes() {
    return new Map([...this.files].map(([path, file]) => [path, file.base64]));
  }

  /** Lists the files of which the user has no copy of their own. */
  get undownloaded() {
    const paths = [...this.files.keys()];
    return paths.filter((path) => !this.files.get(path)?.isDownloaded);
  }

  /** Takes in what other tabs and programs have done. */
  refresh() {
    return this.#turns.take(() => this.#read());
  }

  async #read() {
    const files = await this.store.read().catch(() => undefined);
    if (!files && this.isLost === (files === undefined)) return;
    [this.files, this.isLost] = [files ?? this.files, files === undefined];
    this.dispatchEvent(new Event("change"));
  }

  /** @param {FileChange[]} changes */
  write(changes) {
    return this.#turns.take(async () => {
      const stale = await this.store.write(changes).catch((error) => {
        throw refusal(error, this.store.place);
      });
      if (stale !== null) {
        await this.#read();
        const message = `\`${stale}\` has just been changed elsewhere.`;
        throw new RequestError(409, plainProblem(message));
      }
      const isOnDisk = this.store.place === "disk";
      for (const { path, file } of changes)
        if (!file) this.files.delete(path);
        else
          this.files.set(path, {
            ...file,
            isDownloaded: file.isDownloaded || isOnDisk,
          });
      this.dispatchEvent(new Event("change"));
    });
  }

  /**
   * @param {string} path
   * @param {KeptFile | null} file
   * @returns {FileChange}
   */
  change(path, file) {
    return { path, was: this.files.get(path)?.base64, file };
  }
}

/**
 * @param {unknown} error
 * @param {Store["place"]} place
 */
export function refusal(error, place) {
  const isFull =
    error instanceof DOMException && error.name === "QuotaExceededError";
  const where = place === "disk" ? "The folder" : "This browser's storage";
  const message = `${where} ${isFull ? "is full" : "can't be written to"}, so that was not saved. Your work is still in this page. Download it to keep it safe.`;
  const [problem] = plainProblem(message);
  return new RequestError(507, [{ ...problem, code: NOT_STORED }]);
}
