// Keeps folders in the browser's IndexedDB. Later releases must go on reading what is stored here:
// `folders` holds a record by each folder's id, `files` a file by that id and its path, and `pages` the id last used at each address.

/** @import {FileChange, FolderRecord, KeptFiles, Store} from "./folder.js" */
/** @typedef {{folders: IDBObjectStore, files: IDBObjectStore, pages: IDBObjectStore}} Tables */

const TABLES = ["folders", "files", "pages"];

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** An array sorts after every text, so this is each path in the folder. */
const within = (/** @type {string} */ id) => IDBKeyRange.bound([id], [id, []]);

export class Database {
  /** @param {IDBDatabase} connection */
  constructor(connection) {
    this.connection = connection;
  }

  static async open() {
    const request = indexedDB.open("wainwright", 1);
    request.onupgradeneeded = () =>
      TABLES.forEach((name) => request.result.createObjectStore(name));
    return new Database(await resultOf(request));
  }

  /**
   * Does all of some work or none, with no other tab's in between.
   * @template T
   * @param {IDBTransactionMode} mode
   * @param {(tables: Tables) => Promise<T>} work
   */
  async transact(mode, work) {
    const transaction = this.connection.transaction(TABLES, mode, {
      durability: "strict",
    });
    const ended = new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
    const [folders, files, pages] = TABLES.map((name) =>
      transaction.objectStore(name),
    );
    const working = work({ folders, files, pages }).catch((error) => {
      if (!transaction.error) transaction.abort();
      throw error;
    });
    return (await Promise.all([working, ended]))[0];
  }

  /** @returns {Promise<FolderRecord[]>} */
  records() {
    return this.transact("readonly", ({ folders }) =>
      resultOf(folders.getAll()),
    );
  }

  /**
   * Gives the folder that was last used at an address. If there is none, it is `fresh` from now on.
   * @param {string} address
   * @param {FolderRecord} fresh
   * @returns {Promise<FolderRecord>}
   */
  recordAt(address, fresh) {
    return this.transact("readwrite", async ({ folders, pages }) => {
      const id = await resultOf(pages.get(address));
      const known = id && (await resultOf(folders.get(id)));
      if (known) return known;
      folders.put(fresh, fresh.id);
      pages.put(fresh.id, address);
      return fresh;
    });
  }

  /**
   * Makes this the folder that a page at this address opens with, and takes its name.
   * @param {string} address
   * @param {FolderRecord} record
   */
  useAt(address, record) {
    return this.transact("readwrite", async ({ folders, pages }) => {
      const known = await resultOf(folders.get(record.id));
      folders.put({ ...record, ...known, name: record.name }, record.id);
      pages.put(record.id, address);
    });
  }

  /** @param {string} id */
  forget(id) {
    return this.transact("readwrite", async ({ folders, files }) => {
      folders.delete(id);
      files.delete(within(id));
    });
  }
}

/** @implements {Store} */
export class BrowserStore {
  place = /** @type {const} */ ("browser");
  /** @type {number | undefined} The version of the folder that the page has. */
  #version = -1;

  /**
   * @param {Database} database
   * @param {FolderRecord} record
   */
  constructor(database, record) {
    this.database = database;
    this.record = record;
  }

  /** @returns {Promise<KeptFiles | null>} */
  read() {
    const { id } = this.record;
    return this.database.transact("readonly", async ({ folders, files }) => {
      const version = (await resultOf(folders.get(id)))?.version;
      if (version === this.#version) return null;
      const keys = await resultOf(files.getAllKeys(within(id)));
      const kept = await resultOf(files.getAll(within(id)));
      this.#version = version;
      return new Map(
        keys.map((key, at) => [/** @type {string[]} */ (key)[1], kept[at]]),
      );
    });
  }

  /** @param {FileChange[]} changes */
  write(changes) {
    const { id } = this.record;
    return this.database.transact("readwrite", async ({ folders, files }) => {
      for (const { path, was } of changes)
        if ((await resultOf(files.get([id, path])))?.base64 !== was)
          return path;
      for (const { path, file } of changes)
        if (file) files.put(file, [id, path]);
        else files.delete([id, path]);
      const known = await resultOf(folders.get(id));
      const count = await resultOf(files.count(within(id)));
      const version = (known?.version ?? 0) + 1;
      folders.put({ ...known, ...this.record, count, version }, id);
      return null;
    });
  }
}
