// The Tests panel: the examples and the saved sheets, run again after every change.

import { makeExample } from "../menu.js";
import { RequestError, plainProblem } from "../model/api.js";
import { BUILT_IN } from "../model/document.js";
import { saveRules } from "../saving.js";
import { attempt, perVehicle, workspace } from "../state.js";
import { h } from "../ui/dom.js";
import { LiveRequest } from "../ui/request.js";
import { baseName, counted, link, remark } from "../ui/words.js";

/** @import {Place, Problem} from "../model/types.js" */
/** @typedef {{at: Place, old: string, new: string}} Correction */
/** @typedef {{problem: Problem, sheet: string | null, correction: Correction | null}} Failure */
/** @typedef {{passed: number, failed: number}} Tally */
/** @typedef {{name: string, examples: Tally, sheets: Tally, misprints: number, unsaved: string[], failures: Failure[]}} Target */

const local = perVehicle(() => ({
  /** @type {LiveRequest<{targets: Target[]}>} */ request: new LiveRequest(
    "test",
    100,
  ),
}));

export function tests() {
  return [
    h(
      "div.toolbar",
      {},
      h("button", { onclick: () => workspace.refresh() }, "Run again"),
      h(
        "button",
        { disabled: workspace.view.isSheetStale, onclick: makeExample },
        "Turn this vehicle into an example",
      ),
    ),
    h(
      "p.help",
      {},
      "An example expects certain figures, and a saved sheet remembers a whole vehicle. Either one fails when the rules stop agreeing with it.",
    ),
    local.request.show({}, ({ targets }) => targets.map(target)),
  ];
}

/** @param {Target} target */
function target({ name, examples, sheets, misprints, unsaved, failures }) {
  const tally = (
    /** @type {string} */ what,
    /** @type {Tally} */ { passed, failed },
  ) =>
    h(
      "p.tally",
      { class: failed ? "is-error" : "is-legal", role: "status" },
      `${what}: ${passed} passed, ${failed} failed.`,
    );
  const changed = failures.flatMap(({ sheet }) => sheet ?? []);
  const hasRun =
    examples.passed + examples.failed + sheets.passed + sheets.failed > 0;
  return h(
    "section",
    { key: name },
    h("h3.rubric", {}, name.replace(/^\.\//, "")),
    hasRun
      ? tally("Examples", examples)
      : !failures.length && h("p.help", {}, "It has no examples yet."),
    sheets.passed + sheets.failed > 0 && tally("Saved sheets", sheets),
    misprints > 0 &&
      h(
        "p.help",
        {},
        `The book prints ${counted(misprints, "figure")} differently.`,
      ),
    unsaved.length > 0 &&
      h(
        "p.help",
        {},
        `These have no saved sheet yet: ${unsaved.map((file) => baseName(file).replace(/\.sheet$/, "")).join(", ")}. `,
        link("Save their sheets", () => acceptSheets(unsaved)),
      ),
    changed.length > 1 &&
      h(
        "p.actions",
        {},
        link(`Accept all ${changed.length} new sheets`, () =>
          acceptSheets(changed),
        ),
      ),
    h("ul.remarks", {}, failures.map(failure)),
  );
}

/** @param {Failure} failure */
function failure({ problem, sheet, correction }) {
  if (correction)
    return remark(
      problem,
      h(
        "button",
        { onclick: () => correct(correction) },
        `Accept ${correction.new}, in place of ${correction.old}`,
      ),
    );
  if (!sheet) return remark(problem);
  const lines = problem.places.filter(({ label }) => label);
  return remark({ ...problem, places: problem.places.slice(0, 1) }, [
    h(
      "ul.help",
      {},
      lines.map(({ line, label }) => h("li", {}, `Line ${line}, ${label}`)),
    ),
    !sheet.startsWith(BUILT_IN) &&
      h(
        "button",
        { onclick: () => acceptSheets([sheet]) },
        "Accept the new sheet",
      ),
  ]);
}

/**
 * A saved sheet goes with saved rules, so those are saved first.
 * @param {string[]} accept
 */
function acceptSheets(accept) {
  return attempt(async () => {
    const { vehicle } = workspace;
    const isOwn =
      vehicle && accept.includes(vehicle.file.replace(/\.\w+$/, ".sheet"));
    if (isOwn && vehicle.holdsWork)
      throw new RequestError(
        409,
        plainProblem(
          "Save this vehicle first, since its sheet is made from its file.",
        ),
      );
    if (await saveRules())
      await workspace.ask("test", { ...workspace.draft(), accept });
    await workspace.refresh();
  });
}

/** @param {Correction} correction */
function correct({ at, old, new: right }) {
  return attempt(async () => {
    const open = await workspace.files.open(at.file);
    const lines = open.text.split("\n");
    const line = lines[at.line - 1] ?? "";
    // If the file has changed since the run, the next run offers this again.
    if (line.slice(at.from, at.to) !== old) return;
    lines[at.line - 1] = line.slice(0, at.from) + right + line.slice(at.to);
    await workspace.replace(open, lines.join("\n"));
  });
}
