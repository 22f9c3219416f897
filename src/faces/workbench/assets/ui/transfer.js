// Hands the user a file, and asks them for some.

import { h } from "./dom.js";

/**
 * @param {string} name
 * @param {BlobPart[]} parts
 */
export function download(name, parts) {
  // With a type of text, some browsers would add `.txt` to the name.
  const blob = new Blob(parts, { type: "application/octet-stream" });
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * Makes a button that asks for files.
 * @param {string} text
 * @param {Record<string, unknown>} props These are for the browser's own file box.
 * @param {(files: File[]) => unknown} take
 */
export function fileButton(text, props, take) {
  const onchange = (/** @type {Event} */ event) => {
    const box = /** @type {HTMLInputElement} */ (event.target);
    const files = [...(box.files ?? [])];
    // Otherwise choosing the same file again would do nothing.
    box.value = "";
    if (files.length) take(files);
  };
  const onclick = (/** @type {Event} */ event) =>
    /** @type {HTMLElement} */ (
      /** @type {Element} */ (event.target).nextElementSibling
    ).click();
  return [
    h("button", { type: "button", onclick }, text),
    h("input", {
      type: "file",
      hidden: true,
      "aria-label": text,
      onchange,
      ...props,
    }),
  ];
}
