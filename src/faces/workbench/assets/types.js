// The shapes of what the server sends.

/** @typedef {(string | number)[]} Path Names, and positions from 0, that lead to a value in a vehicle's file. */
/** @typedef {{path: Path, value: unknown} | {rule: string, on: boolean}} Edit A value of null removes the entry. */
/** @typedef {{file: string, line: number, from: number, to: number, label: string}} Place */
/** @typedef {{kind: string, message: string, help: string | null, places: Place[]}} Problem */
/** @typedef {{kind: string, message: string, help: string | null, name: string | null}} FieldMessage */
/** @typedef {Record<string, string | null>} Revisions */

/**
 * @typedef {object} Field
 * @property {string} id
 * @property {Path} path
 * @property {string} label
 * @property {string} [help]
 * @property {string} [group]
 * @property {boolean} by_house_rule
 * @property {"number" | "choice" | "yes_no" | "text" | "items" | "stray"} control
 * @property {boolean} list
 * @property {string[] | null} given
 * @property {string | null} shown
 * @property {unknown} [keep]
 * @property {boolean} rolled
 * @property {boolean} needed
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

/** @typedef {{id: string, path: Path, title: string | null, fields: Field[], remarks: FieldMessage[]}} Item */

/**
 * @typedef {object} Switch
 * @property {string} name
 * @property {string | null} title
 * @property {string | null} doc
 * @property {Place | null} at
 * @property {boolean} on
 * @property {string[]} needs
 * @property {string[]} needed_by
 * @property {{name: string, reason: string, at: Place | null}[]} rivals
 */

/** @typedef {{name: string, files: string[], switches: Switch[]}} Ruleset */
/** @typedef {{fields: Field[], waived: string[], seed: string | null, values: string[]}} Form */
/** @typedef {{html: string, summary: string | null, verdict: string, legal: boolean}} Sheet */

/**
 * @typedef {object} View Each piece is null if a mistake stands in its way.
 * @property {string} text
 * @property {Revisions} watch
 * @property {Problem[]} problems
 * @property {string | null} title
 * @property {Ruleset | null} ruleset
 * @property {Form | null} form
 * @property {Sheet | null} sheet
 */

/** @typedef {{file: string, title: string, ruleset: string}} ListedVehicle */
/** @typedef {{ruleset: string, name: string, title: string | null, built_in: boolean, examples: ListedVehicle[]}} Pack */
/** @typedef {{folder: string, packs: Pack[], vehicles: ListedVehicle[]}} FolderListing */

export {};
