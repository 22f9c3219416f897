// A request that is sent again whenever its question or the files change.

import { problemsOf } from "../model/api.js";
import { redraw, workspace } from "../state.js";
import { h } from "./dom.js";
import { remarks } from "./words.js";

/** @import {Child} from "./dom.js" */
/** @import {Problem} from "../model/types.js" */
/** @import {Stamp} from "../model/workspace.js" */

/** @template Answer */
export class LiveRequest {
  asked = "";
  version = -1;
  /** @type {AbortController | null} */
  pending = null;
  /** @type {Answer | null} */
  answer = null;
  /** @type {Stamp | null} What the answer was worked out from. */
  stamp = null;
  /** @type {Problem[]} */
  problems = [];

  /**
   * @param {string} route
   * @param {number} quietMs A slow request waits until nothing has changed for this long.
   */
  constructor(route, quietMs = 0) {
    this.route = route;
    this.quietMs = quietMs;
  }

  /**
   * Sends the question unless its answer is current. An old answer to the same question stays until the new one arrives.
   * @param {object} question
   */
  follow(question) {
    const asked = JSON.stringify(question);
    if (asked !== this.asked) [this.answer, this.problems] = [null, []];
    else if (this.version === workspace.version || this.pending)
      return this.answer;
    this.asked = asked;
    this.pending?.abort();
    this.pending = new AbortController();
    this.send(question, this.pending.signal);
    return this.answer;
  }

  /**
   * @param {object} question
   * @param {AbortSignal} signal
   */
  async send(question, signal) {
    let version;
    do {
      version = workspace.version;
      await new Promise((wake) => setTimeout(wake, this.quietMs));
      await workspace.settled();
    } while (this.quietMs && version !== workspace.version && !signal.aborted);
    if (signal.aborted) return;
    const stamp = workspace.stamp();
    this.version = workspace.version;
    const outcome = await workspace
      .ask(this.route, { ...workspace.draft(), ...question }, signal)
      .then(
        (answer) => ({ answer, problems: [] }),
        (error) => ({ answer: null, problems: problemsOf(error) }),
      );
    if (signal.aborted) return;
    Object.assign(this, outcome, { stamp, pending: null });
    redraw();
  }

  /**
   * @param {object} question
   * @param {(answer: Answer) => Child} render
   */
  show(question, render) {
    const answer = this.follow(question);
    const problems = workspace.outage.length
      ? h("p.help", {}, "This can't be worked out until the workbench is back.")
      : remarks(this.problems);
    const content = answer
      ? render(answer)
      : problems || h("p.help.waiting", {}, "Working it out…");
    return h("div.answer", { "aria-busy": Boolean(this.pending) }, content);
  }
}
