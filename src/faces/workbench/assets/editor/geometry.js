// Converts between places in the editor's text and places on the screen, by measuring the highlighted copy.

import { lineOf, lineStart } from "./text.js";

function lines() {
  return [...document.querySelectorAll(".painted .words")];
}

/**
 * Returns where a letter is drawn or, past the end of its line, where the line ends.
 * @param {Element} line
 * @param {number} column
 */
function letterRect(line, column) {
  const walker = document.createTreeWalker(line, NodeFilter.SHOW_TEXT);
  for (let node; (node = walker.nextNode());) {
    const { length } = node.nodeValue ?? "";
    if (column < length) {
      const range = new Range();
      range.setStart(node, column);
      range.setEnd(node, column + 1);
      return range.getBoundingClientRect();
    }
    column -= length;
  }
  const { right, top, height } = line.getBoundingClientRect();
  return new DOMRect(right, top, 0, height);
}

/**
 * @param {string} text
 * @param {number} at
 */
export function rectAt(text, at) {
  const line = lines()[lineOf(text, at)];
  return line ? letterRect(line, at - lineStart(text, at)) : null;
}

/**
 * Returns the position of the letter under a point, if there is one.
 * @param {string} text
 * @param {number} x
 * @param {number} y
 */
export function offsetAt(text, x, y) {
  const all = lines();
  const first = all[0]?.parentElement?.getBoundingClientRect();
  const index = first ? Math.floor((y - first.top) / first.height) : -1;
  const texts = text.split("\n", index + 1);
  if (!all[index] || texts.length <= index) return null;
  let [low, high] = [0, texts[index].length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (letterRect(all[index], middle).right < x) low = middle + 1;
    else high = middle;
  }
  if (low === texts[index].length || x < letterRect(all[index], 0).left)
    return null;
  return texts.join("\n").length - texts[index].length + low;
}
