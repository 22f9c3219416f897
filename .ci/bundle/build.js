// build.js ENGINE.wasm PAGE.html: puts the workbench, its engine and the packs into one file.
// `src/formats/page.rs` replaces the last element to make a page for players.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { buildSync, transformSync } from "esbuild";

const [engine, output] = process.argv.slice(2);
const ASSETS = "src/faces/workbench/assets";
const XZ = [
  "--stdout",
  "--threads=1",
  "--check=crc32",
  "--lzma2=preset=6e,pb=0",
];

/** @param {string} file */
function read(file) {
  return fs.readFileSync(file, "utf8").replaceAll("\r\n", "\n");
}

/** @param {string} entry */
function bundled(entry) {
  const { outputFiles } = buildSync({
    entryPoints: [path.join(ASSETS, entry)],
    bundle: true,
    minify: true,
    format: "esm",
    nodePaths: [path.join(import.meta.dirname, "node_modules")],
    write: false,
  });
  const { text } = outputFiles[0];
  if (/<!--|<\/?script/i.test(text))
    throw new Error(`${entry} would not stay inside its element.`);
  return text;
}

/**
 * A page copies itself from its marked elements, so each is written as a browser would write it.
 * @param {string} tag
 * @param {string} attributes
 * @param {string} [content]
 */
function element(tag, attributes, content) {
  const start = `<${tag} data-shell=""${attributes && ` ${attributes}`}>`;
  return content === undefined ? start : `${start}${content}</${tag}>`;
}

const index = read(`${ASSETS}/index.html`);
const styles = [...index.matchAll(/"stylesheet" href="\/(.*)"/g)].map(
  ([, name]) =>
    read(
      name === "sheet.css"
        ? "src/formats/templates/style.css"
        : `${ASSETS}/${name}`,
    ),
);
const style = transformSync(styles.join("\n"), { loader: "css", minify: true });
const script = bundled("main.js");
const hash = createHash("sha256").update(script).digest("base64");
// Only this one script may run, and nothing may be fetched. The worker inherits both rules.
const policy = `default-src 'none'; script-src 'sha256-${hash}' 'wasm-unsafe-eval'; worker-src blob:; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'`;
const icon = btoa(read(`${ASSETS}/wheel.svg`));

const packFiles = fs
  .readdirSync("rulesets", { recursive: true, encoding: "utf8" })
  .filter((name) => fs.statSync(`rulesets/${name}`).isFile())
  .map((name) => [name.replaceAll(path.sep, "/"), read(`rulesets/${name}`)]);
const packs = Object.fromEntries(packFiles.sort());

const contents = gzipSync(JSON.stringify({ packs, campaign: null }), {
  level: 9,
});

const page = [
  "<!doctype html>",
  '<html lang="en">',
  ...[...index.matchAll(/<meta (.*) \/>/g)].map(([, own]) =>
    element("meta", own),
  ),
  element("meta", `http-equiv="Content-Security-Policy" content="${policy}"`),
  element("title", "", "Wainwright"),
  element("link", `rel="icon" href="data:image/svg+xml;base64,${icon}"`),
  element("style", "", style.code),
  element(
    "div",
    'id="app"',
    '<p class="opening">Opening Wainwright… If nothing happens, this may be only a preview. Save the file, and open it in an up-to-date browser.</p>',
  ),
  element("script", 'id="licence" type="text/plain"', read("LICENSE-MIT")),
  element("script", 'type="module"', script),
  element(
    "script",
    'id="worker" type="text/plain"',
    bundled("standalone/worker.js"),
  ),
  element(
    "script",
    'id="engine" type="application/x-xz"',
    execFileSync("xz", [...XZ, engine], { maxBuffer: Infinity }).toString(
      "base64",
    ),
  ),
  `<script id="contents" type="application/x-wainwright-1">${contents.toString("base64")}</script>`,
  "",
].join("\n");

fs.writeFileSync(output, page);
console.error(`Wrote ${output} (${(page.length / 1e6).toFixed(2)} MB).`);
