// The shapes of what the server sends.

/** @import {Ref} from "./items.js" */
/** @typedef {(string | number)[]} Path Names, and positions from 0, that lead to a value in a vehicle's file. */
/**
 * @typedef {{path: Path, value: unknown} | {path: Path, to: number} | {path: Path, keep: boolean} | {duplicate: Path}
 *   | {rule: string, on: boolean} | {rule: string, renamed: string} | {campaign: string}} Edit A value of null removes the entry.
 */
/** @typedef {{file: string, text: string, revision: string | null, read_only: boolean}} FileView */
/** @typedef {{file: string, text: string, selected: [number, number]}} Written A file of rules, as the server has added to it. */
/** @typedef {{file: string, line: number, from: number, to: number, label: string}} Place */
/** @typedef {{kind: string, code?: string, message: string, help: string | null, places: Place[]}} Problem */
/** @typedef {{kind: string, message: string, help: string | null, name: string | null}} FieldMessage */
/** @typedef {Record<string, string | null>} Revisions */

/**
 * @typedef {object} Field
 * @property {string} id
 * @property {Path} path
 * @property {Ref} ref The page gives it this and the next two.
 * @property {string} key
 * @property {number[]} [elements] The key of each element, and then that of the next to be added.
 * @property {string} label
 * @property {string} [help]
 * @property {string} [group]
 * @property {boolean} by_house_rule
 * @property {"number" | "choice" | "yes_no" | "text" | "design" | "items" | "stray"} control
 * @property {boolean} list
 * @property {string[] | null} given
 * @property {string | null} shown
 * @property {unknown} [keep]
 * @property {boolean} rolled
 * @property {boolean} needed
 * @property {boolean} varies
 * @property {string | null} [of]
 * @property {FieldMessage[]} remarks
 * @property {string} [unit]
 * @property {boolean} [whole]
 * @property {string | null} [bounds]
 * @property {number | null} [now]
 * @property {number | null} [least]
 * @property {number | null} [most]
 * @property {string[]} [choices]
 * @property {string} [part]
 * @property {Item[]} [items]
 * @property {number} [more]
 */

/** @typedef {{id: string, path: Path, ref: Ref, key: string, title: string | null, fields: Field[], remarks: FieldMessage[]}} Item */

/**
 * @typedef {object} Switch
 * @property {string} id
 * @property {string} name
 * @property {string[]} namesakes
 * @property {boolean} stands
 * @property {string | null} title
 * @property {string | null} doc
 * @property {Place | null} at
 * @property {boolean} on
 * @property {string[]} needs
 * @property {string[]} needed_by
 * @property {{name: string, reason: string, at: Place | null}[]} rivals
 */

/**
 * @typedef {object} Ruleset
 * @property {string} name
 * @property {string} ruleset How a vehicle at the top of the folder would name it.
 * @property {string | null} campaign
 * @property {string[]} files
 * @property {Switch[]} switches
 * @property {{id: string, at: Place | null}[]} missing
 */

/** @typedef {{formula: string, label: string, section: string | null, suffix: string | null}} Figure */
/** @typedef {{fields: Field[], waived: string[], seed: string | null, values: string[], figures: Figure[]}} Form */
/** @typedef {{html: string, summary: string | null, verdict: string, legal: boolean}} Sheet */

/**
 * @typedef {object} View Each piece is null if a mistake stands in its way.
 * @property {string} text
 * @property {string[]} dropped
 * @property {string | null} fingerprint
 * @property {Revisions} watch
 * @property {Problem[]} problems
 * @property {string | null} title
 * @property {Ruleset | null} ruleset
 * @property {Form | null} form
 * @property {Sheet | null} sheet
 */

/** @typedef {{file: string, title: string, ruleset: string}} ListedVehicle */
/** @typedef {{ruleset: string, name: string, title: string | null, built_in: boolean, examples: ListedVehicle[]}} Pack */
/** @typedef {{folder: string, folder_id: string, packs: Pack[], vehicles: ListedVehicle[]}} FolderListing */
/** @typedef {{file: string, ruleset: string | null, extends: boolean, standing: string[], mistake: Problem | null}} ListedRules */
/** @typedef {{title: string, legal: boolean, failed: boolean, reason: string | null, more_reasons: number}} Verdict */

export {};
