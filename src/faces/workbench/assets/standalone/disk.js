// Keeps a folder in a real one, where the browser allows that.

import { fromBase64, toBase64 } from "../model/bytes.js";
import { MOST_BYTES, filesBelow, isWanted } from "./incoming.js";

/** @import {FileChange, KeptFile, KeptFiles, Store} from "./folder.js" */

/** Looking through a real folder is slow, so most of the page's looks are answered from the last one. */
const LOOK_EVERY_MS = 1000;

/** @implements {Store} */
export class DiskStore {
  place = /** @type {const} */ ("disk");
  /** @type {Map<string, {stamp: string, file: KeptFile}> | null} */
  #seen = null;
  #nextLook = 0;

  /** @param {FileSystemDirectoryHandle} handle */
  constructor(handle) {
    this.handle = handle;
  }

  /** @returns {Promise<KeptFiles | null>} */
  async read() {
    const [start, before] = [performance.now(), this.#seen];
    if (start < this.#nextLook) return null;
    const handles = await filesBelow(this.handle);
    const seen = new Map();
    let isChanged = false;
    for (const [path, handle] of handles.filter(([path]) => isWanted(path))) {
      // Another program may be replacing a file just now, and then the next look will find it.
      const entry = await read(handle, before?.get(path)).catch(() => null);
      if (entry) seen.set(path, entry);
      isChanged ||= (entry ?? undefined) !== before?.get(path);
    }
    const now = performance.now();
    this.#nextLook = now + Math.max(LOOK_EVERY_MS, 4 * (now - start));
    this.#seen = seen;
    if (!isChanged && seen.size === before?.size) return null;
    return new Map([...seen].map(([path, { file }]) => [path, file]));
  }

  /** @param {FileChange[]} changes */
  async write(changes) {
    [this.#nextLook, this.#seen] = [0, null];
    for (const { path, was } of changes)
      if ((await this.#bytesAt(path)) !== was) return path;
    for (const { path, file } of changes) {
      const [folder, name] = await this.#parent(path, true);
      if (!file) await folder.removeEntry(name);
      else {
        const handle = await folder.getFileHandle(name, { create: true });
        // The browser writes aside, and replaces the file only when this is closed.
        const stream = await handle.createWritable();
        await stream.write(fromBase64(file.base64));
        await stream.close();
      }
    }
    return null;
  }

  /** @param {string} path */
  async #bytesAt(path) {
    try {
      const [folder, name] = await this.#parent(path, false);
      return await toBase64(await (await folder.getFileHandle(name)).getFile());
    } catch (error) {
      if (/** @type {Error} */ (error).name !== "NotFoundError") throw error;
    }
  }

  /**
   * @param {string} path
   * @param {boolean} create
   * @returns {Promise<[FileSystemDirectoryHandle, string]>}
   */
  async #parent(path, create) {
    const names = path.split("/");
    let folder = this.handle;
    for (const name of names.slice(0, -1))
      folder = await folder.getDirectoryHandle(name, { create });
    return [folder, names[names.length - 1]];
  }
}

/**
 * @param {FileSystemFileHandle} handle
 * @param {{stamp: string, file: KeptFile} | undefined} known
 */
async function read(handle, known) {
  const blob = await handle.getFile();
  const stamp = `${blob.lastModified} ${blob.size}`;
  if (known?.stamp === stamp) return known;
  if (blob.size > MOST_BYTES) return null;
  return { stamp, file: { base64: await toBase64(blob), isDownloaded: true } };
}
