// Times the built page against `serve`, in the same browser. It needs `.ci/page` and `cargo build --release`.
//   PROFILE=release CHROMIUM=… node tests/browser/speed.js, or with FIREFOX=… in place of CHROMIUM

import fs from "node:fs";
import { browserTest, freshPage } from "./bench.js";
import { BUILT_PAGE, scratchFolder } from "./folder.js";

const AIRCRAFT = "#file=<built in>/gurps/vehicles/aircraft.toml";
const [OPENINGS, EDITS] = [9, 100];

function spread(times) {
  const sorted = times.toSorted((a, b) => a - b);
  const at = (share) =>
    sorted[Math.floor(share * (times.length - 1))].toFixed(1);
  return `median ${at(0.5)} ms, 95th percentile ${at(0.95)} ms, first ${times[0].toFixed(1)} ms`;
}

/** Notes the time from the start of loading until the first sheet is in the page. */
function noteFirstSheet() {
  window.firstSheet = new Promise((resolve) =>
    new MutationObserver(
      () => document.querySelector(".leaf") && resolve(performance.now()),
    ).observe(document, {
      childList: true,
      subtree: true,
    }),
  );
}

/** A page with an engine of its own replaces this. */
function askServer() {
  window.askEngine = async (route, body) => {
    const request = {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify(body),
    };
    return (await fetch(`/api/${route}`, request)).json();
  };
}

/** Times each edit from the key to the new sheet, laid out. */
async function edit(count) {
  const box = document.getElementById("title");
  const times = [];
  for (let round = 0; round < count; round++) {
    const start = performance.now();
    const shown = new Promise((resolve) => {
      const observer = new MutationObserver(() => {
        if (document.querySelector(".leaf h1").textContent !== box.value)
          return;
        observer.disconnect();
        resolve(document.querySelector(".leaf").offsetHeight);
      });
      observer.observe(document.querySelector(".leaf"), { childList: true });
    });
    box.focus();
    box.value = `Aircraft ${round}`;
    box.dispatchEvent(new Event("input"));
    await shown;
    times.push(performance.now() - start);
    await new Promise((wake) => setTimeout(wake, 50));
  }
  return times;
}

/** Times the request alone, with no drawing. */
async function ask(count) {
  const post = window.askEngine;
  const draft = await post("open", {
    file: "<built in>/gurps/vehicles/aircraft.toml",
  });
  const times = [];
  for (let round = 0; round < count; round++) {
    const edits = [
      { path: ["subassemblies", 3, "engines", 0, "power"], value: 200 + round },
    ];
    const start = performance.now();
    await post("view", { ...draft, edits });
    times.push(performance.now() - start);
  }
  return times;
}

/** Times a search that tries every design. */
async function search() {
  const post = window.askEngine;
  const draft = await post("open", {
    file: "<built in>/kage/vehicles/extraction-car.toml",
  });
  const vary = [
    "engine_size=1..1000",
    "battery=1..200",
    "engine_space=401..500",
  ].map((written) => ({
    path: [written.split("=")[0]],
    written,
  }));
  const start = performance.now();
  await post("search", {
    ...draft,
    job: "a",
    vary,
    maximize: ["cruising_speed"],
  });
  return performance.now() - start;
}

browserTest("speed", { main: true }, async ({ context, visit }) => {
  const folder = scratchFolder(context, {});
  await folder.start();
  console.log(
    `The page is ${fs.statSync(BUILT_PAGE).size.toLocaleString("en")} bytes.`,
  );
  for (const [name, address] of [
    ["serve", () => folder.address],
    ["the page", () => freshPage(context)],
  ]) {
    const openings = [];
    for (let round = 0; round < OPENINGS; round++) {
      const { page } = await visit(address() + AIRCRAFT, noteFirstSheet);
      openings.push(await page.evaluate(() => window.firstSheet));
      await page.close();
    }
    const { page } = await visit(address() + AIRCRAFT, askServer);
    await page.locator(".leaf").waitFor();
    console.log(`${name}, opening to the first sheet: ${spread(openings)}`);
    console.log(
      `${name}, an edit, drawn: ${spread(await page.evaluate(edit, EDITS))}`,
    );
    console.log(
      `${name}, an edit's request: ${spread(await page.evaluate(ask, EDITS))}`,
    );
    console.log(
      `${name}, a search of 20 million designs: ${(await page.evaluate(search)).toFixed(0)} ms`,
    );
    await page.close();
  }
});
