// Reads and writes the folder that a page with no server keeps, as another tab would.
// It uses the stored format and none of the page's code, so it also holds later releases to that format.

/** With `changes`, which are base64 by path, it writes those first. It gives every file. */
export function storedFiles(page, changes = {}) {
  return page.evaluate(async (changes) => {
    const result = (request) =>
      new Promise((resolve, reject) => {
        request.onsuccess = () => resolve(request.result);
        request.onerror = () => reject(request.error);
      });
    const database = await result(indexedDB.open("wainwright", 1));
    const names = ["pages", "folders", "files"];
    const transaction = database.transaction(names, "readwrite");
    const done = new Promise((end) => (transaction.oncomplete = end));
    const [pages, folders, files] = names.map((name) =>
      transaction.objectStore(name),
    );
    const id = await result(pages.get(location.pathname));
    const record = await result(folders.get(id));
    for (const [path, base64] of Object.entries(changes)) {
      if (base64 === null) files.delete([id, path]);
      else files.put({ base64, isDownloaded: true }, [id, path]);
      folders.put({ ...record, version: (record.version ?? 0) + 1 }, id);
    }
    const range = IDBKeyRange.bound([id], [id, []]);
    const keys = await result(files.getAllKeys(range));
    const kept = await result(files.getAll(range));
    await done;
    database.close();
    return Object.fromEntries(
      keys.map(([, path], at) => [path, kept[at].base64]),
    );
  }, changes);
}

export function store(page, texts) {
  const entries = Object.entries(texts).map(([path, text]) => [
    path,
    text === null ? null : Buffer.from(text).toString("base64"),
  ]);
  return storedFiles(page, Object.fromEntries(entries));
}
