// Works out edits to plain text, with nothing of the page in them.

/** @typedef {{from: number, to: number, text: string, selected?: number[]}} TextEdit */

const INDENT = "  ";

/**
 * Returns the line that holds a position, from 0.
 * @param {string} text
 * @param {number} at
 */
export function lineOf(text, at) {
  return text.slice(0, at).split("\n").length - 1;
}

/**
 * @param {string} text
 * @param {number} at
 */
export function lineStart(text, at) {
  return at && text.lastIndexOf("\n", at - 1) + 1;
}

/**
 * Returns where two texts start to differ, and where that ends in each.
 * @param {string} old
 * @param {string} now
 */
export function changedRange(old, now) {
  const most = Math.min(old.length, now.length);
  let [start, tail] = [0, 0];
  while (start < most && old[start] === now[start]) start++;
  while (tail < most - start && old.at(-1 - tail) === now.at(-1 - tail)) tail++;
  return [start, old.length - tail, now.length - tail];
}

/**
 * Returns what a key does to the indentation, if it does anything.
 * @param {string} text
 * @param {number} from
 * @param {number} to
 * @param {string} key
 * @param {boolean} isShifted
 * @returns {TextEdit | null}
 */
export function indentation(text, from, to, key, isShifted) {
  const start = lineStart(text, from);
  const before = text.slice(start, from);
  const indent = before.match(/^[ \t]*/)?.[0] ?? "";
  if (key === "Enter") {
    const opens =
      /^[^#]*[{[(=]\s*$/.test(before) ||
      /^\s*(table|add to) [^|]*$/.test(before);
    return { from, to, text: `\n${indent}${opens ? INDENT : ""}` };
  }
  if (key === "}" && before && before === indent)
    return { from: start, to, text: `${indent.slice(0, -INDENT.length)}}` };
  if (key !== "Tab") return null;
  if (from === to && !isShifted) return { from, to, text: INDENT };
  const last = text.indexOf("\n", to > from ? to - 1 : to);
  const end = last < 0 ? text.length : last;
  const lines = text.slice(start, end);
  const moved = isShifted
    ? lines.replaceAll(/^( {1,2}|\t)/gm, "")
    : lines.replaceAll(/^(?=.)/gm, INDENT);
  const cursor = Math.max(start, from + moved.length - lines.length);
  return {
    from: start,
    to: end,
    text: moved,
    selected: from === to ? [cursor, cursor] : [start, start + moved.length],
  };
}
