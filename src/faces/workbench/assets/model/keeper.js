// Keeps unsaved work in the browser, so that it outlasts a reload, a crash or a closed window.
// Each page writes under a name of its own, and takes over only what a page that is gone has left.

import { randomId } from "./bytes.js";
import { OpenFile } from "./document.js";

/** @import {Version} from "./document.js" */
/** @import {Change} from "./changes.js" */
/** @import {Keys} from "./items.js" */
/** @typedef {{file: string, text: string, base: Version, isScratch: boolean, queue: Change[], keys?: Keys}} Kept */

/** A page that is being reloaded may hold its lock for a moment longer. */
const LOCK_WAIT_MS = 250;

export class Keeper {
  /**
   * @param {() => Storage} storage Even asking for it fails where a browser forbids it.
   * @param {LockManager | undefined} locks
   * @param {string} folder
   */
  constructor(storage, locks, folder) {
    this.storage = storage;
    this.locks = locks;
    this.prefix = `wainwright/${folder}/`;
    this.name = this.prefix + randomId();
    this.written = "[]";
    /** Whether the browser has refused the latest work. */
    this.hasFailed = false;
    /** @type {string[]} The files of which another page has left a different unsaved version. */
    this.waiting = [];
    // The lock is held for as long as the page lives.
    locks?.request(this.name, () => new Promise(() => {})).catch(() => {});
  }

  /** @param {OpenFile[]} files */
  keep(files) {
    const record = (/** @type {OpenFile} */ open) => {
      const { file, text, base, isScratch, queue, keys } = open;
      return {
        file,
        text,
        base,
        isScratch,
        queue,
        ...(queue.length && { keys }),
      };
    };
    const json = JSON.stringify(files.map(record));
    if (json === this.written) return;
    try {
      this.write(this.name, json);
      [this.written, this.hasFailed] = [json, false];
    } catch {
      [this.written, this.hasFailed] = [
        "",
        files.some((open) => open.holdsWork),
      ];
    }
  }

  /**
   * @param {string} name
   * @param {string} json
   */
  write(name, json) {
    if (json === "[]") this.storage().removeItem(name);
    else this.storage().setItem(name, json);
  }

  /**
   * Offers each file that other pages have left. One that is not taken stays where it is.
   * @param {(file: OpenFile) => boolean} take It must have called `keep` before it answers yes.
   */
  async recover(take) {
    this.waiting = [];
    const adopt = (/** @type {string} */ name) => {
      /** @type {Kept[]} */
      const records = JSON.parse(this.storage().getItem(name) ?? "[]");
      const refused = records.filter((kept) => !take(restored(kept)));
      this.waiting.push(...refused.map((kept) => kept.file));
      if (!this.hasFailed) this.write(name, JSON.stringify(refused));
    };
    const ifAbandoned = async (/** @type {string} */ name) => {
      const signal = AbortSignal.timeout(LOCK_WAIT_MS);
      if (this.locks)
        await this.locks.request(name, { signal }, () => adopt(name));
      else adopt(name);
    };
    await Promise.allSettled(this.others().map(ifAbandoned));
  }

  others() {
    try {
      const storage = this.storage();
      return Array.from(
        { length: storage.length },
        (_, at) => storage.key(at) ?? "",
      ).filter((name) => name.startsWith(this.prefix) && name !== this.name);
    } catch {
      return [];
    }
  }
}

/** @param {Kept} kept */
function restored({ file, base, ...rest }) {
  return Object.assign(new OpenFile({ file, ...base, read_only: false }), rest);
}
