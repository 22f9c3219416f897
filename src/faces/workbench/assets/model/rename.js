// Notices that a house rule which is on has been renamed.

/** @import {Edit, Ruleset, Switch} from "./types.js" */

/**
 * Returns the edit that makes the vehicle follow, if one rule has gone from a file and just one has come.
 * @param {Switch[]} before
 * @param {Ruleset} now
 * @param {string} vehicle The vehicle's file. What a base names can't be changed from here.
 * @returns {Edit | null}
 */
export function followRename(before, now, vehicle) {
  for (const { id, at } of now.missing) {
    const old = before.find(
      (rule) => rule.on && rule.name === id.split(":").at(-1),
    );
    if (!old || at?.file !== vehicle) continue;
    const names = (/** @type {Switch[]} */ rules) =>
      rules
        .filter((rule) => rule.at?.file === old.at?.file)
        .map(({ name }) => name);
    const [was, is] = [names(before), names(now.switches)];
    const come = is.filter((name) => !was.includes(name));
    if (come.length === 1 && is.length === was.length)
      return { rule: id, renamed: id.slice(0, -old.name.length) + come[0] };
  }
  return null;
}
