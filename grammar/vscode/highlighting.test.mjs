// Runs the grammar through VS Code's own highlighter.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { test } from "node:test";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";

const here = (path) => new URL(path, import.meta.url);
await oniguruma.loadWASM(
  readFileSync(here("node_modules/vscode-oniguruma/release/onig.wasm")),
);
const registry = new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: async () =>
    JSON.parse(readFileSync(here("wainwright.tmLanguage.json"), "utf8")),
});
const grammar = await registry.loadGrammar("source.wainwright");

function pieces(text) {
  let state = textmate.INITIAL;
  return text.split(/\r?\n/).flatMap((line) => {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
    state = ruleStack;
    return tokens.map(({ startIndex, endIndex, scopes }) => ({
      text: line.slice(startIndex, endIndex).trim(),
      scopes,
    }));
  });
}

for (const [text, piece, scope] of [
  ["## Page 12", "## Page 12", "comment.line.documentation"],
  ["input größe: whole kg from 1", "größe", "variable.parameter"],
  ["input größe: whole kg from 1", "whole kg", "entity.name.type"],
  ["input größe: whole from 1", "from", "keyword.control"],
  ["table = 3", "table", "variable.other.definition"],
  ["x = 6 lb/gal", "lb/gal", "entity.name.type.unit"],
  ["x = 6 lb / count", "count", "variable.other"],
  ["x = roll 2d6", "2d6", "constant.numeric.dice"],
  ["x = log10(y)", "log10", "entity.name.function"],
  ['note n: "# {if a then "b" else c}"', "else", "keyword.control"],
  ['x = "never closed\ninput y: text', "input", "keyword.other.declaration"],
  [
    'house rule bad-roads "Bad" { change x = previous }',
    "bad-roads",
    "entity.name.namespace",
  ],
  [
    'house rule bad-roads "Bad" { change x = previous }',
    "change",
    "keyword.other.declaration",
  ],
  ['include "./drives.rules"', "include", "keyword.other.declaration"],
  ["include = 3", "include", "variable.other.definition"],
  ["show: whole = 3", "show", "variable.other.definition"],
  ["with errata", "errata", "entity.name.namespace"],
  ["show a, B.c as signed, kg", "as", "keyword.control"],
  ["show a, B.c as signed, kg", "signed", "support.constant.style"],
  ["show a, B.c as signed,\n  kg/h", "kg/h", "entity.name.type.unit"],
  ["show a as unit boxes", "boxes", "entity.name.type.unit"],
  ["show unit lb as 0.5", "lb", "entity.name.type.unit"],
  ["show a as plain\nx = total", "total", "variable.other"],
  ['  remove sheet "Load"', "remove sheet", "keyword.other.declaration"],
  [
    "input b: list of design of sea-ships",
    "sea-ships",
    "entity.name.namespace",
  ],
  ["x = sort(guns by -mass)", "by", "keyword.control"],
  ["x = 2 * by + 1", "by", "variable.other"],
  ['sheet "S" { "Top": speed of limit }', "speed", "variable.other"],
  ["table T\n  | name | cost: gp |", "cost", "markup.bold.heading"],
  [
    'table T\n  | name | cost |\n  | 12" gun #2 | 8,000¥ |',
    "8,000",
    "constant.numeric",
  ],
  [
    "table T\n  | name |\n  | A | # Page 3",
    "# Page 3",
    "comment.line.number-sign",
  ],
]) {
  test(`${piece} in ${JSON.stringify(text)}`, () => {
    assert.equal(
      pieces(text)
        .find((found) => found.text === piece)
        ?.scopes.at(-1),
      `${scope}.wainwright`,
    );
  });
}

test("no text, sheet or table in the packs runs on past its end", () => {
  const files = readdirSync(here("../../rulesets"), { recursive: true }).filter(
    (name) => name.endsWith(".rules"),
  );
  assert.ok(files.length > 0);
  for (const file of files) {
    const found = pieces(readFileSync(here(`../../rulesets/${file}`), "utf8"));
    const isCode = ({ scopes }) =>
      scopes.length === 2 && scopes[1].startsWith("keyword.other.declaration");
    const starts = found.filter(({ text }) =>
      ["input", "house rule", "example", "change"].includes(text),
    );
    assert.deepEqual(
      starts.filter((piece) => !isCode(piece)),
      [],
      file,
    );
  }
});
