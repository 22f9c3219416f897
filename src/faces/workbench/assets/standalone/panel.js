// Says where a page with no server keeps its work, and offers the ways to get files in and out.

import { openVehicleOrRules } from "../navigation.js";
import { attempt, workspace } from "../state.js";
import { choose } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { fileButton } from "../ui/transfer.js";
import { counted, link, prose } from "../ui/words.js";
import { downloadAll, downloadFile } from "./downloads.js";
import { NOT_STORED } from "./folder.js";
import { otherFolders } from "./folders.js";
import { openFiles } from "./opening.js";

/** @import {Standalone} from "../state.js" */

/**
 * Whether closing the page would lose files that it calls saved.
 * @param {Standalone} page
 */
export function holdsOnlyCopy({ folder }) {
  const isUnkept = folder.store.place === "nowhere" || folder.isLost;
  return isUnkept && folder.undownloaded.length > 0;
}

/** @param {Standalone} page */
export function standaloneNotices(page) {
  const { engine, folder } = page;
  const count = folder.undownloaded.length;
  const hasWork = folder.files.size + workspace.unsaved.length > 0;
  const action =
    hasWork && link("Download everything", () => downloadAll(page));
  const warning = (/** @type {string} */ text) =>
    h("p.said.is-warning", { role: "alert" }, text, " ", action);
  const isRefused = workspace.problems.some(({ code }) => code === NOT_STORED);
  return [
    engine.isSlow &&
      h(
        "p.said.is-note",
        { role: "status" },
        "This is taking a long time. ",
        link("Stop it", () => engine.stop()),
      ),
    folder.store.place === "nowhere"
      ? warning(
          "This browser won't keep your work, so it lasts only while this page is open.",
        )
      : folder.isLost
        ? warning(`${folder.record.name} can't be read just now.`)
        : workspace.vehicle &&
          (count > 0 || isRefused) &&
          h(
            "p.kept",
            {},
            count > 0 && `${counted(count, "file")} only in this browser. `,
            action,
          ),
  ];
}

/** @param {Standalone} page */
function whereabouts({ folder }) {
  const count = folder.undownloaded.length;
  if (folder.store.place === "disk")
    return `Your work is in the folder ${folder.record.name} on this computer, and Save writes there.`;
  const place =
    folder.store.place === "nowhere"
      ? "Your work is only in this page, and goes when you close it."
      : "Your work is kept in this browser, on this device, and not in the page's own file. Clearing the browser's data deletes it.";
  const state = count
    ? `${counted(count, "file")} ${count === 1 ? "has" : "have"} not been downloaded.`
    : folder.files.size
      ? "You have a copy of every saved file."
      : "";
  return [`${place} `, h("b", {}, state)];
}

/** @param {Standalone} page */
export function filesPanel(page) {
  const { folder, campaign } = page;
  const open = (/** @type {File[]} */ files) =>
    openFiles(
      page,
      files.map((file) => [file.webkitRelativePath || file.name, file]),
    );
  const paths = [...folder.files.keys()].sort();
  const entry = (/** @type {string} */ path) =>
    h(
      "li",
      { key: path },
      // This still leads to a file when the rules are too slow for the lists below to be made.
      /\.(rules|toml|json)$/i.test(path)
        ? link(path, () => openVehicleOrRules(path), {
            "aria-label": `Open ${path}`,
          })
        : h("span", {}, path),
      !folder.files.get(path)?.isDownloaded &&
        h("span.badge.is-unsaved", {}, "not downloaded"),
      link("Download", () => downloadFile(page, path), {
        class: "last",
        "aria-label": `Download ${path}`,
      }),
      folder.store.place !== "disk" &&
        link("Remove", () => remove(page, path), {
          "aria-label": `Remove ${path}`,
        }),
    );
  return h(
    "div.files",
    {},
    h("p", { role: "status" }, whereabouts(page)),
    h(
      "p.actions",
      {},
      fileButton("Open files", { multiple: true }, open),
      !campaign && fileButton("Open a folder", { webkitdirectory: true }, open),
      h(
        "button",
        {
          disabled: !paths.length && !workspace.unsaved.length,
          onclick: () => downloadAll(page),
        },
        "Download everything",
      ),
      h(
        "span.help",
        {},
        "You can also drop files, folders and zip files here.",
      ),
    ),
    paths.length > 0 &&
      h(
        "details.folder",
        {},
        h("summary", {}, counted(paths.length, "file")),
        h("ul.listing", {}, paths.map(entry)),
      ),
    otherFolders(page),
  );
}

/**
 * @param {Standalone} page
 * @param {string} path
 */
async function remove({ folder }, path) {
  const change = folder.change(path, null);
  const loss = folder.files.get(path)?.isDownloaded
    ? "The copy on your device stays."
    : "It has not been downloaded, so it will be gone for good.";
  const message = prose(
    `\`${path}\` will be taken out of this browser. ${loss}`,
  );
  if ((await choose("Remove it?", message, ["Keep it", "Remove"])) !== "Remove")
    return;
  await attempt(() => folder.write([change]).then(() => workspace.refresh()));
}
