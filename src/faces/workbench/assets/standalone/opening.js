// Puts opened and dropped files into the page's folder, and asks before anything is replaced.

import { RequestError, plainProblem } from "../model/api.js";
import { randomId } from "../model/bytes.js";
import { isVehicleFile } from "../model/document.js";
import { Turns } from "../model/turns.js";
import { goHome, openRules, openVehicle } from "../navigation.js";
import { receiveVehicle } from "../sharing/receive.js";
import { attempt, workspace } from "../state.js";
import { choose } from "../ui/dialog.js";
import { prose, someOf } from "../ui/words.js";
import { BrowserStore } from "./database.js";
import { KeptFolder, refusal } from "./folder.js";
import { readIncoming } from "./incoming.js";
import { switchTo } from "./start.js";

/** @import {Standalone} from "../state.js" */
/** @import {FolderRecord} from "./folder.js" */
/** @import {Incoming, Picked} from "./incoming.js" */

/** A second drop waits, or it would close the first one's question. */
const openings = new Turns();

/**
 * @param {Standalone} page
 * @param {Picked[] | Promise<Picked[]>} picking
 */
export function openFiles(page, picking) {
  return openings.take(() => attempt(() => open(page, picking)));
}

/**
 * @param {Standalone} page
 * @param {Picked[] | Promise<Picked[]>} picking
 */
async function open(page, picking) {
  const { name, files, others } = await readAll(picking);
  for (const path of files.keys())
    if (page.campaign && !/\.toml$/i.test(path)) {
      files.delete(path);
      others.push(path);
    }
  if (!files.size) {
    const wanted = page.campaign ? "vehicles" : "rules or vehicles";
    const hint = page.campaign
      ? "A vehicle's file ends in .toml."
      : "To bring in a table from a spreadsheet, drop it on a file of rules in the Editor.";
    const message = `There are no ${wanted} in that. ${hint}`;
    throw new RequestError(422, plainProblem(message));
  }
  const [[first, base64]] = files;
  const isAlone = files.size === 1 && !name;
  if (isAlone && isVehicleFile(first) && (await asksForMore(first, base64)))
    return void receiveVehicle({ dropped: { name: first, base64 } });
  if (name && !page.campaign && !(await staysHere(page, name, files))) return;
  // This comes first, or it could undo a click on one of the new vehicles.
  if (!isAlone && workspace.vehicle) await goHome();
  const paths = await addFiles(page, files, true);
  if (!paths) return;
  if (isAlone && isVehicleFile(first)) await openVehicle(paths[0]);
  else if (isAlone && /\.rules$/i.test(first)) await openRules(first);
  if (others.length)
    await choose(
      "Some files were left out",
      prose(`The workbench has no use for ${someOf(others)}.`),
      ["OK"],
    );
}

/**
 * @param {Picked[] | Promise<Picked[]>} picking
 * @returns {Promise<Incoming>}
 */
async function readAll(picking) {
  try {
    const picked = await picking;
    if (!picked.length) return { name: null, files: new Map(), others: [] };
    return await readIncoming(picked, workspace.ask.bind(workspace));
  } catch (error) {
    if (!(error instanceof DOMException)) throw error;
    const message =
      "The browser could not read that. Try the buttons on the first page, or a zip file.";
    throw new RequestError(422, plainProblem(message));
  }
}

/**
 * A lone vehicle may be a player's, and must not bring its own waivers and house rules unseen.
 * @param {string} name
 * @param {string} base64
 */
async function asksForMore(name, base64) {
  const received = await workspace
    .ask("receive", { dropped: { name, base64 } })
    .catch(() => null);
  return received?.choices.length > 0 && received.notes.length > 0;
}

/**
 * A whole folder may be another campaign, which is better kept apart.
 * @param {Standalone} page
 * @param {string} name
 * @param {Map<string, string>} files
 */
async function staysHere(page, name, files) {
  const { folder, database } = page;
  if (!folder.files.size && !workspace.unsaved.length) {
    if (folder.store.place === "disk") return true;
    folder.record.name = name;
    return true;
  }
  if (!database) return true;
  const [add, apart] = [`Add to ${folder.record.name}`, "Keep it apart"];
  const message = `You can add the files of ${name} to those that are open, or keep it as a folder of its own.`;
  const answer = await choose(`Open ${name}`, message, ["Cancel", add, apart]);
  if (answer === apart) {
    const record = { id: randomId(), name };
    const own = new KeptFolder(record, new BrowserStore(database, record));
    await own.write(
      [...files].map(([path, base64]) =>
        own.change(path, { base64, isDownloaded: true }),
      ),
    );
    await goToFolder(page, record);
  }
  return answer === add;
}

/**
 * @param {Standalone} page
 * @param {FolderRecord} record
 */
export async function goToFolder({ database }, record) {
  if (!database) return;
  await switchTo(database, record).catch((error) => {
    throw refusal(error, "browser");
  });
}

/**
 * @param {Standalone} page
 * @param {Map<string, string>} files
 * @param {boolean} isDownloaded
 * @returns {Promise<string[] | null>} The paths that they have now, unless the user has cancelled.
 */
export async function addFiles(page, files, isDownloaded) {
  const { folder } = page;
  await folder.refresh();
  const changes = [...files].map(([path, base64]) =>
    folder.change(playersPath(page, path, files), { base64, isDownloaded }),
  );
  const clashes = changes.filter(
    ({ was, file }) => was && was !== file?.base64,
  );
  const answer =
    clashes.length > 0 &&
    (await choose(
      "Replace them?",
      prose(
        `This page has another version of ${someOf(clashes.map(({ path }) => path))}.`,
      ),
      ["Cancel", "Keep this page's", "Replace"],
    ));
  if (answer === "" || answer === "Cancel") return null;
  await folder.write(
    changes.filter((one) => answer === "Replace" || !clashes.includes(one)),
  );
  await workspace.files.look();
  await workspace.refresh();
  return changes.map(({ path }) => path);
}

/**
 * Gives a player's vehicle another name if one of the GM's has its own.
 * @param {Standalone} page
 * @param {string} path
 * @param {Map<string, unknown>} others
 */
function playersPath({ campaign }, path, others) {
  let free = path;
  const isTaken = () =>
    Object.hasOwn(campaign?.files ?? {}, free) ||
    (free !== path && others.has(free));
  while (isTaken()) free = free.replace(/\.\w+$/, "-mine$&");
  return free;
}

/**
 * A newer page may bring a vehicle of the GM's that has the name of one of the player's.
 * @param {Standalone} page
 */
export async function makeRoomForShared(page) {
  const { folder } = page;
  const changes = [...folder.files].flatMap(([path, file]) => {
    const free = playersPath(page, path, folder.files);
    return free === path
      ? []
      : [folder.change(path, null), folder.change(free, file)];
  });
  if (changes.length) await folder.write(changes);
}
