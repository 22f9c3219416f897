// The other folders that this browser holds: a GM's other campaigns, or a player's vehicles from another page.

import { RequestError, plainProblem } from "../model/api.js";
import { randomId } from "../model/bytes.js";
import { attempt, perVehicle, redraw } from "../state.js";
import { askFor, choose } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { counted, link } from "../ui/words.js";
import { BrowserStore } from "./database.js";
import { DiskStore } from "./disk.js";
import { KeptFolder, refusal } from "./folder.js";
import { addFiles, goToFolder } from "./opening.js";

/** @import {Standalone} from "../state.js" */
/** @import {FolderRecord} from "./folder.js" */

const local = perVehicle(() => ({
  /** @type {FolderRecord[] | null} */ records: null,
}));

/** @param {Standalone} page */
export function otherFolders(page) {
  const { database, folder, campaign } = page;
  if (!database || folder.store.place === "nowhere") return null;
  if (!local.records) {
    local.records = [];
    database.records().then(
      (records) => {
        local.records = records;
        redraw();
      },
      () => {},
    );
  }
  const others = local.records.filter(({ id }) => id !== folder.record.id);
  return campaign ? earlierPages(page, others) : campaigns(page, others);
}

/**
 * @param {Standalone} page
 * @param {FolderRecord[]} others
 */
function campaigns(page, others) {
  const entry = (/** @type {FolderRecord} */ record) =>
    h(
      "li",
      { key: record.id },
      link(record.name, () => attempt(() => goToFolder(page, record))),
      h(
        "span.help",
        {},
        record.handle
          ? "on this computer"
          : `${counted(record.count ?? 0, "file")} in this browser`,
      ),
      link(record.handle ? "Forget" : "Delete", () => forget(page, record), {
        class: "last",
        "aria-label": `${record.handle ? "Forget" : "Delete"} ${record.name}`,
      }),
    );
  const own = others.filter(({ rulesets }) => !rulesets);
  return [
    own.length > 0 && [
      h("p.help", {}, "Your other folders:"),
      h("ul.listing", {}, own.map(entry)),
    ],
    h(
      "p.actions",
      {},
      link("Start another folder", () => newFolder(page)),
      "showDirectoryPicker" in window &&
        link("Work in a folder on this computer", () =>
          attempt(() => useRealFolder(page)),
        ),
    ),
  ];
}

/** @param {Standalone} page */
function newFolder(page) {
  const help =
    "Each folder has its own rules and vehicles, so give each campaign one.";
  const blanks = [{ label: "Name", value: "" }];
  return askFor(
    { title: "Start another folder", verb: "Start", help, blanks },
    (name) => goToFolder(page, { id: randomId(), name: name || "My campaign" }),
  );
}

/**
 * @param {Standalone} page
 * @param {FolderRecord} record
 */
async function forget({ database }, { id, name, handle, count }) {
  const message = `${name} and its ${counted(count ?? 0, "file")} will be deleted from this browser, whether or not you have downloaded them.`;
  const answers = ["Keep it", "Delete"];
  if (!handle && (await choose("Delete it?", message, answers)) !== "Delete")
    return;
  await attempt(async () => {
    await database?.forget(id).catch((error) => {
      throw refusal(error, "browser");
    });
    local.records = null;
  });
}

/** @param {Standalone} page */
async function useRealFolder(page) {
  /** @type {FileSystemDirectoryHandle | null} */
  const handle = await /** @type {any} */ (window)
    .showDirectoryPicker({ mode: "readwrite" })
    .catch(() => null);
  if (!handle) return;
  /** @type {FolderRecord} */
  let record = { id: randomId(), name: handle.name, handle };
  for (const known of local.records ?? [])
    if (await known.handle?.isSameEntry(handle)) record = known;
  const real = new KeptFolder(record, new DiskStore(handle));
  const found = await real.store.read().catch((error) => {
    if (error instanceof RequestError) throw error;
    throw new RequestError(422, plainProblem("That folder can't be read."));
  });
  const { files, record: old } = page.folder;
  if (files.size && !found?.size) {
    const message = `${handle.name} has no rules or vehicles yet. Shall the ${counted(files.size, "file")} of ${old.name} be copied into it?`;
    const answer = await choose("Copy your work?", message, [
      "Leave it empty",
      "Copy",
    ]);
    if (answer === "Copy")
      await real.write(
        [...files].map(([path, file]) => real.change(path, file)),
      );
  }
  await goToFolder(page, record);
}

/**
 * A newer page finds a player's vehicles by itself, unless the GM has moved the campaign or the browser keeps each file apart.
 * @param {Standalone} page
 * @param {FolderRecord[]} others
 */
function earlierPages(page, others) {
  const { database, folder } = page;
  const isAlike = (/** @type {FolderRecord} */ { count, rulesets }) =>
    count && rulesets?.some((name) => folder.record.rulesets?.includes(name));
  const bring = (/** @type {FolderRecord} */ record) =>
    attempt(async () => {
      if (!database) return;
      const old = new KeptFolder(record, new BrowserStore(database, record));
      await old.refresh();
      await addFiles(page, old.bytes(), false);
    });
  const offer = (/** @type {FolderRecord} */ record) =>
    h(
      "p",
      { key: record.id },
      link(
        `Copy ${counted(record.count ?? 0, "vehicle")} from ${record.name}`,
        () => bring(record),
      ),
    );
  return h(
    "details.folder",
    {},
    h("summary", {}, "Missing your vehicles from an earlier page?"),
    others.filter(isAlike).map(offer),
    h(
      "p.help",
      {},
      "Open the earlier page, choose Download everything, and open that download here. In Firefox, you can also save this page over the earlier one.",
    ),
  );
}
