// Hands a player's vehicles on to a newer page that has another file name.
// Firefox gives each file on a disk its own storage, and only cookies are common to them all. A file's cookies are never sent anywhere.

import { fromBase64, toBase64, ungzipped } from "../model/bytes.js";

/** @import {KeptFolder} from "./folder.js" */

/** A cookie holds 4 KB, and a browser only so many. These hold some hundreds of vehicles. */
const [LETTERS, COOKIES] = [3900, 20];
/** No browser keeps one for longer than these 400 days. */
const SECONDS = 400 * 24 * 60 * 60;

/**
 * @param {string} id
 * @param {number} at
 */
function nameOf(id, at) {
  return `wainwright-${id}-${at}=`;
}

/** @param {KeptFolder} folder */
export async function leaveHandover(folder) {
  if (location.protocol !== "file:") return;
  // Base64 would hardly pack at all, so each byte is written as a letter.
  const files = [...folder.bytes()].map(([path, base64]) => [
    path,
    atob(base64),
  ]);
  const stream = new Blob([JSON.stringify(files)])
    .stream()
    .pipeThrough(new CompressionStream("gzip"));
  const packed = await toBase64(await new Response(stream).blob());
  if (packed.length > LETTERS * COOKIES) return;
  for (let at = 0; at < COOKIES; at++) {
    const piece = packed.slice(at * LETTERS, (at + 1) * LETTERS);
    document.cookie = `${nameOf(folder.record.id, at)}${piece}; path=/; samesite=strict; max-age=${piece ? SECONDS : 0}`;
  }
}

/**
 * Fills a folder that this page has never stored, from what any page for these campaigns last saved.
 * @param {KeptFolder} folder
 * @param {string[]} ids
 */
export async function takeHandover(folder, ids) {
  if (location.protocol !== "file:") return;
  const cookies = document.cookie.split("; ");
  const piece = (/** @type {string} */ name) =>
    cookies.find((one) => one.startsWith(name))?.slice(name.length) ?? "";
  const id = ids.find((id) => piece(nameOf(id, 0)));
  if (!id) return;
  const pieces = Array.from({ length: COOKIES }, (_, at) =>
    piece(nameOf(id, at)),
  );
  /** @type {[string, string][]} */
  const files = await ungzipped(fromBase64(pieces.join("")));
  await folder.write(
    files.map(([path, bytes]) =>
      folder.change(path, { base64: btoa(bytes), isDownloaded: false }),
    ),
  );
}
