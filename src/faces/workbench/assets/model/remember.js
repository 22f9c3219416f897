// Small choices that are worth remembering, and no loss if the browser refuses to.

/**
 * @param {() => Storage} storage Even asking for it fails where a browser forbids it.
 * @param {string} key
 * @returns {any}
 */
export function recall(storage, key) {
  try {
    return JSON.parse(storage().getItem(`wainwright-${key}`) ?? "null");
  } catch {
    return null;
  }
}

/**
 * @param {() => Storage} storage
 * @param {string} key
 * @param {unknown} value
 */
export function remember(storage, key, value) {
  try {
    storage().setItem(`wainwright-${key}`, JSON.stringify(value));
  } catch {
    // The choice is only asked for again.
  }
}
