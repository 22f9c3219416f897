// Reads the files, folders and zip files that are opened or dropped.

import { RequestError, plainProblem } from "../model/api.js";
import { namedBytes, toBase64 } from "../model/bytes.js";

/** @import {NamedBytes} from "../model/bytes.js" */
/** @import {Post} from "../model/workspace.js" */
/** @typedef {[path: string, file: File]} Picked */
/**
 * @typedef {object} Incoming
 * @property {string | null} name The name of the one folder or zip file that they all came in.
 * @property {Map<string, string>} files Their bytes, by path.
 * @property {string[]} others The paths of those that are left out.
 */

/** Notes come too, since a pack's credits and terms are among them. */
const EXTENSIONS = ["rules", "toml", "json", "sheet", "md", "txt"];
export const MOST_BYTES = 32 * 1024 * 1024;
/** Someone may choose their whole home folder. The workbench lists no more than these anyway. */
const MOST_FOLDERS = 200;

/** @param {string} path */
function isHidden(path) {
  return /(^|\/)(\.[^/.]|__MACOSX(\/|$))/.test(path);
}

/** @param {string} path */
export function isWanted(path) {
  const extension = path.slice(path.lastIndexOf(".") + 1).toLowerCase();
  const isPlain = (/** @type {string} */ name) => /^[^.][^\\:]*$/.test(name);
  return EXTENSIONS.includes(extension) && path.split("/").every(isPlain);
}

/**
 * Lists the files below a folder, nearest first, each with its path from there.
 * @template {{name: string}} Entry
 * @param {Entry} top
 * @param {(entry: Entry) => Promise<Entry[]> | null} entriesOf It gives null for a file.
 * @returns {Promise<[string, Entry][]>}
 */
async function walk(top, entriesOf) {
  /** @type {[string, Entry][]} */
  const found = [];
  /** @type {[string, Entry][]} */
  const waiting = [["", top]];
  let folders = 0;
  for (const [path, entry] of waiting) {
    const entries = await entriesOf(entry);
    if (!entries) found.push([path, entry]);
    else if (++folders > MOST_FOLDERS)
      throw tooMuch(`more than ${MOST_FOLDERS} folders`);
    for (const inner of entries ?? [])
      if (!isHidden(inner.name))
        waiting.push([path ? `${path}/${inner.name}` : inner.name, inner]);
  }
  return found;
}

/** @param {string} what */
function tooMuch(what) {
  const message = `That holds ${what}. Choose just your campaign's own folder.`;
  return new RequestError(413, plainProblem(message));
}

/**
 * This must be called during the drop, after which a browser hides what was dropped.
 * @param {DataTransfer} data
 * @returns {Promise<Picked[]>}
 */
export async function dropped(data) {
  const items = [...data.items]
    .filter(({ kind }) => kind === "file")
    .map((item) => {
      const entry = item.webkitGetAsEntry();
      /** @type {Promise<FileSystemDirectoryHandle> | undefined} */
      const handle =
        entry?.isDirectory &&
        /** @type {any} */ (item).getAsFileSystemHandle?.();
      return { entry, handle, file: item.getAsFile() };
    });
  /** @type {Picked[]} */
  const picked = [];
  for (const { entry, handle, file } of items) {
    if (!entry?.isDirectory) {
      if (file) picked.push([file.name, file]);
    } else if (handle) {
      // Chromium won't read entries for a page on a disk, and other browsers have no handles.
      for (const [path, inner] of await filesBelow(await handle))
        picked.push([`${entry.name}/${path}`, await inner.getFile()]);
    } else
      for (const [path, inner] of await walk(entry, entriesBelow)) {
        const file = await new Promise((resolve, reject) =>
          /** @type {FileSystemFileEntry} */ (inner).file(resolve, reject),
        );
        picked.push([`${entry.name}/${path}`, file]);
      }
  }
  return picked;
}

/**
 * @param {FileSystemDirectoryHandle} top
 * @returns {Promise<[string, FileSystemFileHandle][]>}
 */
export function filesBelow(top) {
  const entriesOf = async (/** @type {FileSystemDirectoryHandle} */ folder) => {
    const entries = [];
    for await (const entry of folder.values()) entries.push(entry);
    return entries;
  };
  return walk(/** @type {any} */ (top), (one) =>
    one.kind === "directory" ? entriesOf(one) : null,
  );
}

/** @param {FileSystemEntry} entry */
function entriesBelow(entry) {
  if (!entry.isDirectory) return null;
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  /** @returns {Promise<FileSystemEntry[]>} */
  const rest = async () => {
    /** @type {FileSystemEntry[]} */
    const some = await new Promise((resolve, reject) =>
      reader.readEntries(resolve, reject),
    );
    return some.length ? [...some, ...(await rest())] : [];
  };
  return rest();
}

/**
 * @param {Picked[]} picked
 * @param {Post} ask
 * @returns {Promise<Incoming>}
 */
export async function readIncoming(picked, ask) {
  const isZip = (/** @type {string} */ path) => /^[^/]*\.zip$/i.test(path);
  const wanted = picked.filter(([path]) => isWanted(path) || isZip(path));
  if (wanted.reduce((sum, [, { size }]) => sum + size, 0) > MOST_BYTES)
    throw tooMuch("more than 32 MB");
  /** @type {NamedBytes[]} */
  const all = [];
  const others = picked
    .filter((one) => !wanted.includes(one))
    .map(([path]) => path);
  for (const [path, file] of wanted) {
    if (!isZip(path)) all.push({ name: path, base64: await toBase64(file) });
    else {
      const body = { file: await namedBytes(file), extensions: EXTENSIONS };
      const unpacked = await ask("unzip", body);
      for (const one of unpacked.files)
        all.push({ ...one, name: one.name.replace(/^\.\//, "") });
      for (const other of unpacked.others) others.push(other);
    }
  }
  const kept = all.filter(({ name }) => isWanted(name));
  for (const { name } of all) if (!isWanted(name)) others.push(name);
  // A folder called `rulesets` gives its packs their names, so it must stay.
  const top = kept[0]?.name.match(/^(?!rulesets\/)[^/]+\//)?.[0] ?? "";
  const shared = kept.every(({ name }) => name.startsWith(top)) ? top : "";
  const [[first]] = picked;
  const zipName = picked.length === 1 && isZip(first) && first.slice(0, -4);
  return {
    name: shared.slice(0, -1) || zipName || null,
    // A Mac may spell an accent in a file's name apart from its letter, and no one types it so.
    files: new Map(
      kept.map(({ name, base64 }) => [
        name.slice(shared.length).normalize(),
        base64,
      ]),
    ),
    others: others.filter((path) => !isHidden(path)),
  };
}
