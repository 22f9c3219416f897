// Carries the page's requests to the engine in its worker, and starts that again if it dies.
// The folder is here in the page, so nothing is lost with the engine.

import { RequestError, plainProblem } from "../model/api.js";
import { Turns } from "../model/turns.js";

/** @import {KeptFolder} from "./folder.js" */
/** @typedef {{status?: number, body?: any, written: Record<string, string>}} Answer A long job has no status until it ends. */

/** One step that takes this long may be a runaway, so the page offers to stop it. */
const SLOW_MS = 2500;
/** WebAssembly never gives memory back, so an engine that has grown to this is replaced. */
const MOST_IDLE_MEMORY = 512 * 1024 * 1024;

const STOPPED = "That was stopped. Your work is safe.";
const DIED =
  "That was too much for this browser, or a file is damaged. The workbench has restarted, and your work is safe.";

/** Dispatches "change" when it becomes slow, and when that ends. */
export class Engine extends EventTarget {
  isSlow = false;

  /** @type {Worker | null} */
  #worker = null;
  /** @type {Map<string, string> | null} The files as the engine has them, once it has been started. */
  #mirror = null;
  /** @type {(message: string) => void} */
  #fail = () => {};
  #memory = 0;
  #turns = new Turns();
  /** @type {Set<number>} */
  #awaited = new Set();
  #count = 0;
  #route = "";
  /** What was stopped last. Requests of its kind that were waiting behind it would only run away too. */
  #stopped = { route: "", before: 0 };

  /**
   * @param {() => Worker} spawn
   * @param {object} contents
   * @param {KeptFolder} folder
   */
  constructor(spawn, contents, folder) {
    super();
    this.spawn = spawn;
    this.contents = contents;
    this.folder = folder;
  }

  /** @type {import("../model/workspace.js").Post} */
  post = async (route, body, signal) => {
    if (route === "revisions") await this.folder.refresh();
    const id = this.#count++;
    this.#awaited.add(id);
    // Each slice of a long job goes to the back of the line, so other requests get in between.
    const step = (/** @type {object} */ request) =>
      this.#turns.take(async () => {
        if (signal?.aborted)
          throw new RequestError(0, plainProblem("It was cancelled."));
        if (route === this.#stopped.route && id < this.#stopped.before)
          throw new RequestError(500, plainProblem(STOPPED));
        this.#route = route;
        return this.#send({ id, ...request });
      });
    try {
      let answer = await step({ route, body });
      while (!answer.status) answer = await step({});
      if (answer.status === 200) return answer.body;
      throw new RequestError(answer.status, answer.body.problems);
    } finally {
      this.#awaited.delete(id);
    }
  };

  /** Gives up whatever the engine is doing. */
  stop() {
    this.#stopped = { route: this.#route, before: this.#count };
    this.#fail(STOPPED);
  }

  /** @param {object} request */
  async #send(request) {
    if (!this.#mirror) {
      const { name, id } = this.folder.record;
      const start = { folder_name: name, folder_id: id };
      await this.#call({ contents: this.contents, ...start });
    }
    const [had, has] = [this.#mirror ?? new Map(), this.folder.bytes()];
    const files = [...new Set([...had.keys(), ...has.keys()])]
      .filter((path) => had.get(path) !== has.get(path))
      .map((path) => [path, has.get(path) ?? null]);
    /** @type {Answer} */
    const answer = await this.#call({
      ...request,
      files: Object.fromEntries(files),
      awaited: [...this.#awaited],
    });
    const written = Object.entries(answer.written);
    // If storing them fails, the next message takes them out of the engine again.
    this.#mirror = new Map([...has, ...written]);
    const isIdle = answer.status && this.#awaited.size === 1;
    if (isIdle && this.#memory > MOST_IDLE_MEMORY) this.#end();
    if (written.length)
      await this.folder.write(
        written.map(([path, base64]) => ({
          path,
          was: has.get(path),
          file: { base64, isDownloaded: false },
        })),
      );
    return answer;
  }

  #end() {
    this.#worker?.terminate();
    [this.#worker, this.#mirror] = [null, null];
  }

  /**
   * @param {object} message
   * @returns {Promise<any>}
   */
  async #call(message) {
    const worker = (this.#worker ??= this.spawn());
    const timer = setTimeout(() => this.#setSlow(true), SLOW_MS);
    try {
      return await new Promise((resolve, reject) => {
        this.#fail = (why) => {
          this.#end();
          reject(new RequestError(500, plainProblem(why)));
        };
        worker.onerror = (event) => {
          event.preventDefault();
          this.#fail(DIED);
        };
        worker.onmessage = ({ data }) => {
          if (data.fault) return this.#fail(DIED);
          this.#memory = data.memory;
          resolve(JSON.parse(data.text));
        };
        worker.postMessage(JSON.stringify(message));
      });
    } finally {
      clearTimeout(timer);
      this.#fail = () => {};
      this.#setSlow(false);
    }
  }

  /** @param {boolean} isSlow */
  #setSlow(isSlow) {
    if (isSlow === this.isSlow) return;
    this.isSlow = isSlow;
    this.dispatchEvent(new Event("change"));
  }
}
