// Bytes, which travel and are stored as base64.

/** @typedef {{name: string, base64: string}} NamedBytes */

/**
 * @param {Blob} blob
 * @returns {Promise<string>}
 */
export function toBase64(blob) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () =>
      resolve(String(reader.result).split("base64,")[1] ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(blob);
  });
}

/** @param {string} base64 */
export function fromBase64(base64) {
  const letters = atob(base64);
  const bytes = new Uint8Array(letters.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = letters.charCodeAt(at);
  return bytes;
}

/**
 * A file that can't be read, such as a folder, comes out empty.
 * @param {File} file
 * @returns {Promise<NamedBytes>}
 */
export async function namedBytes(file) {
  return { name: file.name, base64: await toBase64(file).catch(() => "") };
}

/** A host without HTTPS has no `crypto.randomUUID`. */
export function randomId() {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

/**
 * @param {BlobPart} packed JSON that gzip has packed.
 * @returns {Promise<any>}
 */
export function ungzipped(packed) {
  const stream = new Blob([packed]).stream();
  return new Response(
    stream.pipeThrough(new DecompressionStream("gzip")),
  ).json();
}
