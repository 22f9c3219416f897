// A page with no server keeps its work, says where, and gives it back as the files that the program reads.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { BARGES, PUNT, browserTest, freshPage } from "../bench.js";
import { BUILT_PAGE, scratchFolder } from "../folder.js";
import { hosted } from "../host.js";
import { store, storedFiles } from "../stored.js";

/** Python's own zip reader and writer stand for the system's. */
function zipfile(folder, ...args) {
  execFileSync("python3", ["-m", "zipfile", ...args], { cwd: folder.at(".") });
}

async function withBarge(context, visit, prepare) {
  const address = freshPage(context);
  await store((await visit(address)).page, {
    "barges.rules": BARGES,
    "barge.toml": PUNT,
  });
  return { address, ...(await visit(`${address}#file=barge.toml`, prepare)) };
}

browserTest(
  "a zip is opened, changed, kept between visits, and downloaded byte for byte",
  { main: true },
  async ({ context, visit }) => {
    const windows = Buffer.from(
      `\ufeff${BARGES.replaceAll("\n", "\r\n")}`,
      "utf16le",
    );
    const disk = scratchFolder(context, {
      "Canals/barges.rules": windows,
      "Canals/flotte/größe.toml": PUNT.replace("./", "../").replaceAll(
        "\n",
        "\r\n",
      ),
      "Canals/map.png": "not for us",
      "Canals/.git/config.txt": "hidden",
      "__MACOSX/Canals/._barges.rules": "hidden",
    });
    zipfile(disk, "-c", "in.zip", "Canals", "__MACOSX");
    const address = freshPage(context);
    const first = await visit(address);
    await first.says("Your work is kept in this browser");
    await first.drop({ "in.zip": fs.readFileSync(disk.at("in.zip")) });
    await first.says("The workbench has no use for Canals/map.png.");
    await first.button("OK").click();
    await first.button("größe").click();
    await first.field("mules").fill("2");
    await first.shows("speed", "4 mph");
    await first.save();
    await first.says("1 file only in this browser");
    await first.page.close();

    const { says, button, downloaded } = await visit(address);
    await says("Vehicles in Canals");
    await says("1 file has not been downloaded");
    const zip = await downloaded(() => button("Download everything").click());
    await says("You have a copy of every saved file");
    const back = scratchFolder(context, { [zip.name]: zip.bytes });
    zipfile(back, "-e", "canals.zip", ".");
    assert.deepEqual(fs.readFileSync(back.at("canals/barges.rules")), windows);
    assert.equal(
      back.read("canals/flotte/größe.toml"),
      'ruleset = "../barges.rules"\r\nhull = "Punt"\r\nmules = 2\r\n',
    );
    assert.equal(back.build("canals/flotte/größe.toml").values.speed, 4);
  },
);

browserTest(
  "nothing is replaced or mixed without a question, and bad files get a message",
  {},
  async ({ context, visit }) => {
    const { page, drop, says, button, home, shows, more, downloaded } =
      await withBarge(context, visit);
    await drop({ "barge.toml": `${PUNT}mules = 2\n` });
    await button("Keep this page's").click();
    await shows("speed", "2 mph");
    await drop({ "barge.toml": `${PUNT}mules = 2\n` });
    await button("Replace").click();
    await shows("speed", "4 mph");
    const file = await downloaded(() => more("Download its file"));
    assert.deepEqual(
      [file.name, String(file.bytes)],
      ["barge.toml", `${PUNT}mules = 2\n`],
    );
    await drop({ "bad.zip": "PK\x03\x04 and no more" });
    await says("bad.zip can't be read as a zip file");
    await drop({ "hulls.xlsx": "" });
    await says("drop it on a file of rules in the Editor");

    await home();
    const other = scratchFolder(context, {
      "Space/rocket.toml": 'ruleset = "exp"\nseed = 1\n',
    });
    await page
      .locator("input[webkitdirectory]")
      .setInputFiles(other.at("Space"));
    await button("Keep it apart").click();
    await says("Vehicles in Space");
    assert.deepEqual(Object.keys(await storedFiles(page)), ["rocket.toml"]);
    await button("My campaign").click();
    await says("Vehicles in My campaign");
    await page.getByText("2 files", { exact: true }).click();
    await button("Remove barge.toml").click();
    await button("Remove").click();
    await says("There are none yet");
  },
);

browserTest(
  "two tabs that save the same file both keep their work",
  { main: true },
  async ({ context, visit }) => {
    const first = await withBarge(context, visit);
    // This tab never hears of the other until it tries to write.
    const second = await visit(`${first.address}#file=barge.toml`, () => {
      const { transaction } = IDBDatabase.prototype;
      IDBDatabase.prototype.transaction = function (names, mode, options) {
        if (mode === "readwrite") window.isDeaf = false;
        if (window.isDeaf) throw new DOMException("", "UnknownError");
        return transaction.call(this, names, mode, options);
      };
    });
    await second.field("discount").fill("20");
    await second.shows("cost", "12 gp");
    await second.page.evaluate(() => (window.isDeaf = true));
    await first.page.bringToFront();
    await first.field("mules").fill("2");
    await first.save();
    await second.page.bringToFront();
    await second.button("Save").click();
    await second.button("Save mine as a copy").click();
    await second.button("Save", second.dialog).click();
    await second.status("saved");
    const stored = await storedFiles(first.page);
    assert.deepEqual(
      [atob(stored["barge.toml"]), atob(stored["barge-copy.toml"])],
      [`${PUNT}mules = 2\n`, `${PUNT}discount = "20%"\n`],
    );
  },
);

browserTest(
  "a full store refuses the save, and the work can be downloaded or saved later",
  { main: true },
  async ({ context, visit }) => {
    const {
      page,
      field,
      button,
      says,
      status,
      shows,
      reload,
      save,
      downloaded,
    } = await withBarge(context, visit, () => {
      const { put } = IDBObjectStore.prototype;
      IDBObjectStore.prototype.put = function (...args) {
        // The file goes in, and it is the last step of the save that fails.
        if (window.isFull && this.name === "folders")
          throw new DOMException("", "QuotaExceededError");
        return put.apply(this, args);
      };
    });
    await page.evaluate(() => (window.isFull = true));
    await field("mules").fill("2");
    await button("Save").click();
    await says("This browser's storage is full, so that was not saved");
    await status("unsaved");
    assert.equal(atob((await storedFiles(page))["barge.toml"]), PUNT);
    const zip = await downloaded(() => button("Download everything").click());
    const back = scratchFolder(context, { "a.zip": zip.bytes });
    zipfile(back, "-e", "a.zip", ".");
    assert.equal(back.read("my-campaign/barge.toml"), `${PUNT}mules = 2\n`);
    await reload();
    await shows("speed", "4 mph");
    await save();
  },
);

browserTest(
  "with no storage at all the page works, and warns until the work is downloaded",
  { main: true },
  async ({ context, visit }) => {
    const { drop, says, button, field, save, warns, downloaded, shows } =
      await visit(freshPage(context), () => {
        for (const name of ["indexedDB", "localStorage", "sessionStorage"])
          Object.defineProperty(window, name, {
            get() {
              throw new DOMException("", "SecurityError");
            },
          });
      });
    await says("This browser won't keep your work");
    await drop({ "barges.rules": BARGES, "barge.toml": PUNT });
    await button("barge").click();
    assert.ok(!(await warns()));
    await field("mules").fill("2");
    await shows("speed", "4 mph");
    await save();
    assert.ok(await warns());
    await downloaded(() => button("Download everything").click());
    await field("mules").focus();
    assert.ok(!(await warns()));
  },
);

// No test can answer the system's folder dialog, so it is given the browser's private folder, which has the same interface.
browserTest(
  "a real folder is filled, written to, and followed",
  {},
  async ({ context, visit }) => {
    const address = await hosted(context, fs.readFileSync(BUILT_PAGE));
    const { page, drop, button, says, field, shows, save } = await visit(
      address,
      () => {
        window.showDirectoryPicker = async () =>
          (await navigator.storage.getDirectory()).getDirectoryHandle(
            "canals",
            { create: true },
          );
      },
    );
    const onDisk = (text) =>
      page.evaluate(async (text) => {
        const handle = await (
          await window.showDirectoryPicker()
        ).getFileHandle("barge.toml");
        if (text) {
          const stream = await handle.createWritable();
          await stream.write(text);
          await stream.close();
        }
        return (await handle.getFile()).text();
      }, text);
    await drop({ "barges.rules": BARGES, "barge.toml": PUNT });
    await button("barge").waitFor();
    await button("Work in a folder on this computer").click();
    await button("Copy").click();
    await says("Your work is in the folder canals on this computer");
    await button("barge").click();
    await field("mules").fill("2");
    await save();
    assert.equal(await onDisk(), `${PUNT}mules = 2\n`);
    await onDisk(`${PUNT}discount = "20%"\n`);
    await shows("cost", "12 gp");

    const later = () =>
      visit(address, () => {
        FileSystemHandle.prototype.queryPermission = async () => "prompt";
      });
    const [allowed, refused] = [await later(), await later()];
    await refused.button("Work in this browser").click();
    await refused.says("Vehicles in My campaign");
    await allowed.page.bringToFront();
    await allowed.button("Open canals").click();
    await allowed.says("Vehicles in canals");
  },
);

browserTest(
  "a file that was cut short says so",
  {},
  async ({ context, visit }) => {
    const page = fs.readFileSync(BUILT_PAGE);
    const address = await hosted(context, page.subarray(0, page.length / 2));
    const { says } = await visit(address);
    await says("its file was cut short");
  },
);

// A page on a disk may read a dropped folder in one way, and a hosted one also in the way that Firefox has.
browserTest(
  "a folder is dropped, with the folders inside it",
  {},
  async ({ context, visit }) => {
    const disk = scratchFolder(context, {
      "Canals/barges.rules": BARGES,
      "Canals/fleet/punt.toml": PUNT.replace("./", "../"),
    });
    for (const { page, says } of [
      await visit(freshPage(context)),
      await visit(await hosted(context, fs.readFileSync(BUILT_PAGE)), () => {
        delete DataTransferItem.prototype.getAsFileSystemHandle;
      }),
    ]) {
      await page.bringToFront();
      const mouse = await page.context().newCDPSession(page);
      const data = {
        items: [],
        files: [disk.at("Canals")],
        dragOperationsMask: 1,
      };
      for (const type of ["dragEnter", "dragOver", "drop"])
        await mouse.send("Input.dispatchDragEvent", {
          type,
          x: 300,
          y: 150,
          data,
        });
      await says("Vehicles in Canals");
      await says("1 vehicle: 1 legal.");
    }
  },
);
