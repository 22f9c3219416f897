// A request about the vehicle, which is sent again whenever the question or the vehicle changes.

import { post, problemsOf } from "./api.js";
import { h } from "./dom.js";
import { draft, redraw, state } from "./state.js";
import { remarks } from "./words.js";

/** @import {Child} from "./dom.js" */
/** @import {Problem} from "./types.js" */

/** @template Answer */
export class LiveRequest {
  /** @param {string} route */
  constructor(route) {
    this.route = route;
    this.asked = "";
    this.version = 0;
    /** @type {AbortController | null} */
    this.pending = null;
    /** @type {Answer | null} */
    this.answer = null;
    /** @type {Problem[]} */
    this.problems = [];
  }

  /**
   * Sends the question unless its answer is current. An old answer to the same question stays until the new one arrives.
   * @param {object} question
   */
  follow(question) {
    const asked = JSON.stringify(question);
    if (asked !== this.asked) [this.answer, this.problems] = [null, []];
    else if (this.version === state.version || this.pending) return;
    [this.asked, this.version] = [asked, state.version];
    this.pending?.abort();
    this.pending = new AbortController();
    this.send(question, this.pending.signal);
  }

  /**
   * @param {object} question
   * @param {AbortSignal} signal
   */
  async send(question, signal) {
    const outcome = await post(
      this.route,
      { ...draft(), ...question },
      signal,
    ).then(
      (answer) => ({ answer, problems: [] }),
      (error) => ({ answer: null, problems: problemsOf(error) }),
    );
    if (signal.aborted) return;
    Object.assign(this, outcome, { pending: null });
    redraw();
  }

  /**
   * @param {object} question
   * @param {(answer: Answer) => Child} render
   */
  show(question, render) {
    this.follow(question);
    const content = this.answer
      ? render(this.answer)
      : remarks(this.problems) || h("p.help.waiting", {}, "Working it out…");
    return h("div.answer", { "aria-busy": Boolean(this.pending) }, content);
  }
}
