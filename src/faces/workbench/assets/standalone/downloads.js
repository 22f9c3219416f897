// Downloads the page's files as the user sees them, with any changes that are not saved yet.

import { fromBase64, toBase64 } from "../model/bytes.js";
import { attempt, workspace } from "../state.js";
import { download } from "../ui/transfer.js";
import { baseName, slug } from "../ui/words.js";

/** @import {Standalone} from "../state.js" */

/** @param {Standalone} page */
async function currentFiles({ folder }) {
  await workspace.settled();
  await folder.refresh();
  const files = folder.bytes();
  for (const { file, text, status } of workspace.unsaved) {
    // If another tab has saved over it, both versions go.
    let path = file;
    while (status === "conflict" && files.has(path))
      path = path.replace(/\.\w+$/, "-copy$&");
    files.set(path, await toBase64(new Blob([text])));
  }
  return files;
}

/**
 * @param {Standalone} page
 * @param {[string, string][]} files
 */
async function markDownloaded({ folder }, files) {
  const changes = files
    .map(([path, base64]) =>
      folder.change(path, { base64, isDownloaded: true }),
    )
    .filter(
      ({ path, was, file }) =>
        was === file?.base64 && !folder.files.get(path)?.isDownloaded,
    );
  // If this can't be stored, the page only goes on saying that they need downloading.
  if (changes.length) await folder.write(changes).catch(() => {});
}

/**
 * @param {Standalone} page
 * @param {string} path
 */
export function downloadFile(page, path) {
  return attempt(async () => {
    await workspace.settled();
    const open = workspace.files.get(path);
    const kept = page.folder.files.get(path)?.base64;
    const base64 =
      open && (open.holdsWork || kept === undefined)
        ? await toBase64(new Blob([open.text]))
        : (kept ?? "");
    download(baseName(path), [fromBase64(base64)]);
    await markDownloaded(page, [[path, base64]]);
  });
}

/** @param {Standalone} page */
export function downloadAll(page) {
  return attempt(async () => {
    const files = [...(await currentFiles(page))].sort();
    const top = slug(page.folder.record.name) || "wainwright";
    const zip = await workspace.ask("zip", {
      files: files.map(([path, base64]) => ({
        name: `${top}/${path}`,
        base64,
      })),
    });
    download(`${top}.zip`, [fromBase64(zip.base64)]);
    await markDownloaded(page, files);
  });
}
