// Starts a page that has no server: it unpacks what the file holds, and finds the folder to work in.

import { fromBase64, randomId, ungzipped } from "../model/bytes.js";
import { recall, remember } from "../model/remember.js";
import { draw, h } from "../ui/dom.js";
import { BrowserStore, Database } from "./database.js";
import { DiskStore } from "./disk.js";
import { Engine } from "./engine.js";
import { KeptFolder, NO_STORE } from "./folder.js";

/** @import {FolderRecord} from "./folder.js" */
/** @import {Child} from "../ui/dom.js" */
/** @typedef {{id: string, ruleset: string, name: string, title: string}} SharedRules */
/** @typedef {{title: string, rules: SharedRules[], files: Record<string, string>}} SharedCampaign */

/** A tab keeps to its own folder when it is reloaded, whichever one another tab has gone to. */
const TAB_KEY = `folder:${location.pathname}`;

/** @param {string} id */
function textOf(id) {
  return document.getElementById(id)?.textContent ?? "";
}

/** @param {...Child} content */
function showFirst(...content) {
  const app = /** @type {Element} */ (document.getElementById("app"));
  app.replaceChildren();
  draw(app, h("main.opening", {}, content), false);
}

/** Gives null if the page came from a server. */
export async function startStandalone() {
  if (!document.getElementById("worker")) return null;
  // This is taken before anything is drawn, and leaves out whatever a browser's add-ons have put in.
  const parts = [...document.querySelectorAll("[data-shell]")];
  const shell = `<!doctype html>\n<html lang="en">\n${parts.map((part) => `${part.outerHTML}\n`).join("")}`;
  const source = URL.createObjectURL(
    new Blob([textOf("worker")], { type: "text/javascript" }),
  );
  const spawn = () => {
    const worker = new Worker(source);
    worker.postMessage(textOf("engine"));
    return worker;
  };
  try {
    // The first engine is compiled while the rest is being read.
    const first = [spawn()];
    /** @type {{campaign: SharedCampaign | null}} */
    const contents = await ungzipped(fromBase64(textOf("contents")));
    const { campaign } = contents;
    const database = await Database.open().catch(() => null);
    const folder = await openFolder(database, campaign);
    const engine = new Engine(() => first.pop() ?? spawn(), contents, folder);
    await engine.post("progress", { job: "" });
    const licence = textOf("licence");
    return { engine, folder, database, campaign, shell, licence };
  } catch (error) {
    console.error(error);
    showFirst(
      "This page can't start. Either its file was cut short on the way, or this browser is too old or has WebAssembly turned off. Get the file again, or try another browser.",
    );
    // The rest of the page must never start.
    return /** @type {Promise<never>} */ (new Promise(() => {}));
  }
}

/**
 * @param {Database | null} database
 * @param {SharedCampaign | null} campaign
 */
async function openFolder(database, campaign) {
  const records = (await database?.records().catch(() => null)) ?? [];
  const find = (/** @type {string} */ id) =>
    records.find((record) => record.id === id);
  const fresh = { id: randomId(), name: "My campaign" };
  /** @type {FolderRecord | null | undefined} */
  let record = campaign
    ? {
        id: (campaign.rules.find(({ id }) => find(id)) ?? campaign.rules[0]).id,
        name: campaign.title,
        rulesets: campaign.rules.map(({ name }) => name),
      }
    : (find(recall(() => sessionStorage, TAB_KEY)) ??
      (await database?.recordAt(location.pathname, fresh).catch(() => null)));
  if (!database || !record) return new KeptFolder(record ?? fresh, NO_STORE);
  if (record.handle && !(await mayWrite(record.handle))) {
    record = records.find((one) => !one.handle && !one.rulesets) ?? fresh;
    history.replaceState(null, "", location.pathname + location.search);
  }
  const { id, handle } = record;
  if (!campaign) remember(() => sessionStorage, TAB_KEY, id);
  const folder = new KeptFolder(
    record,
    handle ? new DiskStore(handle) : new BrowserStore(database, record),
  );
  await folder.refresh();
  return folder;
}

/**
 * On a later visit a browser allows a real folder again only after a click.
 * @param {any} handle TypeScript doesn't know of its permissions.
 * @returns {Promise<boolean>}
 */
async function mayWrite(handle) {
  const mode = { mode: "readwrite" };
  if ((await handle.queryPermission(mode)) === "granted") return true;
  return new Promise((resolve) => {
    const onclick = async () =>
      (await handle.requestPermission(mode)) === "granted" && resolve(true);
    showFirst(
      h("p", {}, `Your work is in the folder ${handle.name} on this computer.`),
      h(
        "p.actions",
        {},
        h("button.primary", { onclick }, `Open ${handle.name}`),
        h("button", { onclick: () => resolve(false) }, "Work in this browser"),
      ),
    );
  });
}

/**
 * Starts the page again in another folder. Unsaved work waits with the folder that it belongs to.
 * @param {Database} database
 * @param {FolderRecord} record
 */
export async function switchTo(database, record) {
  await database.useAt(location.pathname, record);
  remember(() => sessionStorage, TAB_KEY, record.id);
  history.replaceState(null, "", location.pathname + location.search);
  location.reload();
}
