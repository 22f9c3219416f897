// The Editor panel: any file of the folder, with its mistakes, its switches, and what saving it would do.

import { copyPack } from "../home.js";
import { RequestError, plainProblem } from "../model/api.js";
import { BUILT_IN, isVehicleFile } from "../model/document.js";
import { openVehicle } from "../navigation.js";
import { newHouseRule, ruleSwitch } from "../panels/house.js";
import { impactList, impactSummary } from "../panels/impact.js";
import { revert } from "../saving.js";
import {
  attempt,
  editedFile,
  isForPlayers,
  perVehicle,
  shown,
  workspace,
} from "../state.js";
import { grouped } from "../ui/controls.js";
import { closeDialog } from "../ui/dialog.js";
import { h, withText } from "../ui/dom.js";
import { LiveRequest } from "../ui/request.js";
import { link, remarks } from "../ui/words.js";
import { codeBox, select } from "./box.js";
import { importTables } from "./import.js";

/** @import {OpenFile} from "../model/document.js" */
/** @import {ListedRules, Problem, Written} from "../model/types.js" */
/** @import {Impact} from "../panels/impact.js" */

const local = perVehicle(() => ({
  /** @type {LiveRequest<{problems: Problem[]}>} */ check: new LiveRequest(
    "check",
    60,
  ),
  /** @type {LiveRequest<{rules: ListedRules[]}>} */ rules: new LiveRequest(
    "rules",
    60,
  ),
  /** @type {LiveRequest<Impact>} */ impact: new LiveRequest("impact", 600),
}));

/** Lists the folder's files of rules, as far as they are known yet. */
export function folderRules() {
  return local.rules.follow({})?.rules ?? [];
}

export function editor() {
  const open = editedFile();
  if (!open) return null;
  const problems = problemsIn(open);
  const isRules = !open.isVehicle && !open.isReadOnly;
  const switches = (workspace.view.ruleset?.switches ?? []).filter(
    (rule) => isRules && rule.at?.file === open.file,
  );
  const button = (
    /** @type {string} */ text,
    /** @type {boolean} */ isOn,
    /** @type {() => unknown} */ onclick,
  ) => h("button", { disabled: !isOn, onclick }, text);
  return [
    h(
      "div.toolbar",
      {},
      fileMenu(open),
      h(
        "div.tools",
        {},
        !isForPlayers && [
          button("New house rule", Boolean(workspace.view.ruleset), () =>
            newHouseRule(null),
          ),
          button("Import a table", isRules, () => importTables(open)),
          button("Tidy", isRules, () => attempt(() => tidy(open))),
        ],
        button(
          open.disk || open.isVehicle ? "Revert" : "Discard",
          open.holdsWork,
          () => revert(open),
        ),
      ),
    ),
    isForPlayers
      ? open.isReadOnly && h("p.help", {}, "Only your GM can change the rules.")
      : open.file.startsWith(BUILT_IN) &&
        h(
          "p.help",
          {},
          "A built-in pack can't be edited. Change it with a house rule, or ",
          link("make a copy of your own", () =>
            copyPack(open.file.split("/")[1]),
          ),
          ".",
        ),
    codeBox(open, problems),
    h(
      "div.under",
      {},
      remarks(problems),
      h("div.rule-row", {}, switches.map(ruleSwitch)),
      isRules &&
        open.holdsWork &&
        !problems.some(({ kind }) => kind === "error") &&
        impact(),
    ),
  ];
}

function impact() {
  const answer = local.impact.follow({});
  if (!answer?.tried) return null;
  const summary = h("summary", {}, impactSummary(answer));
  return h(
    "details.answer",
    { "aria-busy": Boolean(local.impact.pending) },
    impactList(answer, summary),
  );
}

/** @param {OpenFile} open */
function fileMenu(open) {
  const { vehicle, files, view } = workspace;
  const listed = folderRules();
  const own = view.ruleset?.files ?? [];
  const all = new Set([
    vehicle?.file ?? "",
    ...[...own, ...listed.map(({ file }) => file), open.file].sort(),
  ]);
  /** @returns {[string, string, string]} */
  const option = (/** @type {string} */ file) => {
    const isBroken = listed.some((one) => one.file === file && one.mistake);
    const state = files.get(file)?.holdsWork
      ? " (unsaved)"
      : isBroken
        ? " (has a mistake)"
        : "";
    const group = file.startsWith(BUILT_IN)
      ? "Built in"
      : own.includes(file)
        ? "Its rules"
        : "Other files";
    return [
      file,
      file.replace(BUILT_IN, "") + state,
      file === vehicle?.file ? "This vehicle" : group,
    ];
  };
  const order = ["This vehicle", "Its rules", "Other files", "Built in"];
  const options = [...all]
    .map(option)
    .sort((a, b) => order.indexOf(a[2]) - order.indexOf(b[2]));
  return h(
    "select.grow",
    {
      "aria-label": "File",
      value: open.file,
      onchange: withText((file) => openFile(file, 0)),
    },
    grouped(options),
  );
}

/**
 * The vehicle's view checks only the house rules that are on, so a rules file is also checked on its own.
 * @param {OpenFile} open
 */
function problemsIn(open) {
  const { problems } = workspace.view;
  if (open.isVehicle) return problems;
  const here = problems.filter(({ places }) =>
    places.some(({ file }) => file === open.file),
  );
  if (open.isReadOnly) return here;
  const checked = local.check.follow({ file: open.file })?.problems ?? [];
  return [
    ...checked,
    ...here.filter(
      ({ message }) => !checked.some((other) => other.message === message),
    ),
  ];
}

/** @param {OpenFile} open */
async function tidy(open) {
  const { file, text } = open;
  const answer = await workspace.ask("format", { file, text });
  if (open.text === text) await workspace.replace(open, answer.text);
}

/**
 * @param {string} file
 * @param {number} line The line from 1, or 0 to leave the cursor where it was.
 */
export async function openFile(file, line) {
  closeDialog();
  if (isVehicleFile(file) && file !== workspace.vehicle?.file)
    await openVehicle(file);
  await attempt(async () => {
    const open = isVehicleFile(file)
      ? workspace.vehicle
      : await workspace.files.open(file);
    if (!open) return;
    Object.assign(shown, {
      tab: "editor",
      rules: open.isVehicle ? null : open,
    });
    const start = open.text
      .split("\n", line - 1)
      .reduce((sum, text) => sum + text.length + 1, 0);
    if (line) select(open, [start, start], true);
  });
}

/**
 * Has the server add to a file of rules, and takes the new text unless that file has changed meanwhile.
 * @param {string} route
 * @param {object} body
 */
export async function write(route, body) {
  await workspace.settled();
  const [{ vehicle }, draft] = [workspace, workspace.draft()];
  await workspace.files.look();
  /** @type {Written & Record<string, string>} */
  const answer = await workspace.ask(route, { ...draft, ...body });
  const { file, text } = answer;
  const open = await workspace.files.open(file).catch((error) => {
    if (!(error instanceof RequestError) || error.status !== 422) throw error;
    return workspace.files.add({
      file,
      text: "",
      revision: null,
      read_only: false,
    });
  });
  if (open.text !== (draft.buffers[file] ?? open.base.text))
    throw new RequestError(
      409,
      plainProblem(`\`${file}\` has just changed. Try again.`),
    );
  workspace.replace(open, text);
  return { answer, open, vehicle, text: draft.text };
}

/**
 * Works like `write`, and then shows what was added.
 * @param {string} route
 * @param {object} body
 */
export async function showWritten(route, body) {
  const { answer, open } = await write(route, body);
  closeDialog();
  Object.assign(shown, { tab: "editor", rules: open });
  select(open, answer.selected, false);
  return answer;
}
