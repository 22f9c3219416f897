// The open files, by name, and all their dealings with the disk and with the browser's storage.

import { RequestError, plainProblem, problemsOf } from "./api.js";
import { BUILT_IN, OpenFile } from "./document.js";
import { Turns } from "./turns.js";

/** @import {Keeper} from "./keeper.js" */
/** @import {FileView, Revisions} from "./types.js" */
/** @import {Post} from "./workspace.js" */

/** @extends {Map<string, OpenFile>} */
export class OpenFiles extends Map {
  /** @type {Revisions} The files that the latest answers rest on, open or not. */
  watched = {};
  /** Saving and looking take turns, so that neither sees the other half done. */
  #turns = new Turns();

  /**
   * @param {Post} ask
   * @param {Keeper} keeper
   * @param {(isOpen: boolean) => void} onOutsideChange It is told whether an open file is among those changed.
   */
  constructor(ask, keeper, onOutsideChange) {
    super();
    this.ask = ask;
    this.keeper = keeper;
    this.onOutsideChange = onOutsideChange;
  }

  /**
   * Asks the server for a file, unless the page has it already.
   * @param {string} file
   */
  async open(file) {
    const open =
      (await this.#known(file)) ?? (await this.fetch("open", { file }));
    open.isInUse = true;
    return open;
  }

  /**
   * Asks the server for a file that it chooses or makes.
   * @param {string} route
   * @param {object} body
   */
  async fetch(route, body) {
    const kept = [...this.values()].filter(
      (open) => open.holdsWork || open.isInUse,
    );
    /** @type {FileView} */
    const view = await this.ask(route, {
      ...body,
      taken: kept.map(({ file }) => file),
    });
    return (view.revision && (await this.#known(view.file))) || this.add(view);
  }

  /** @param {FileView} view */
  add(view) {
    const open = new OpenFile(view);
    this.set(open.file, open);
    return open;
  }

  /**
   * A file that was set aside with no work in it gives way to whatever has its name on the disk now.
   * @param {string} file
   */
  async #known(file) {
    const open = this.get(file);
    if (!open || open.isInUse) return open;
    await this.look(open);
    const isOutlived = open.base.revision
      ? !open.disk && !open.isChanged
      : open.disk && !open.holdsWork;
    if (isOutlived) this.delete(file);
    return this.get(file);
  }

  /**
   * Writes a file, over only the version that its text was made from.
   * @param {OpenFile} open
   * @param {string} file Another name saves it as a new file, and leaves the old one as it is.
   */
  write(open, file) {
    return this.#turns.take(async () => {
      const { text, file: from } = open;
      if (file !== from && this.get(file)?.holdsWork)
        throw new RequestError(
          409,
          plainProblem(`There is unsaved work called \`${file}\`.`),
        );
      const revision = file === from ? open.base.revision : null;
      /** @type {FileView} */
      const saved = await this.ask("save", { file, text, from, revision });
      this.delete(from);
      this.set(saved.file, open);
      open.markSaved(text, saved);
    });
  }

  /**
   * Takes in what other programs have done to the files.
   * @param {OpenFile} [also] A file that is not in use just now.
   */
  look(also) {
    const isFollowed = (/** @type {OpenFile} */ open) =>
      !open.file.startsWith(BUILT_IN) &&
      (open.isInUse || open.holdsWork || open === also);
    return this.#turns
      .take(async () => {
        const [{ watched }, files] = [
          this,
          [...this.values()].filter(isFollowed),
        ];
        const paths = [
          ...Object.keys(watched),
          ...files.map(({ file }) => file),
        ];
        /** @type {Revisions} */
        const now = await this.ask("revisions", { paths });
        const altered = files.filter(
          (open) => now[open.file] !== (open.disk?.revision ?? null),
        );
        try {
          for (const open of altered) {
            const { file } = open;
            const disk =
              now[file] && (await this.ask("open", { file, verbatim: true }));
            open.see(
              disk?.revision
                ? { text: disk.text, revision: disk.revision }
                : null,
            );
          }
        } finally {
          const isAltered = Object.keys(watched).some(
            (path) => watched[path] !== now[path],
          );
          if (isAltered && watched === this.watched) this.watched = {};
          if (altered.length || isAltered)
            this.onOutsideChange(altered.length > 0);
        }
      })
      .catch((error) => void problemsOf(error));
  }

  /** A new vehicle that is being shown is kept even if untouched, so that a reload finds it. */
  keep() {
    const isKept = (/** @type {OpenFile} */ open) =>
      open.holdsWork || (open.isInUse && open.status === "new");
    this.keeper.keep([...this.values()].filter(isKept));
  }

  /**
   * Takes over the work of pages that are gone.
   * @param {OpenFile | null} shown This one stays, even if it holds no work.
   */
  async recover(shown) {
    await this.keeper.recover((left) => {
      const own = this.get(left.file);
      if (own && (own.holdsWork || own === shown))
        return (
          !left.holdsWork || (own.text === left.text && !left.queue.length)
        );
      this.set(left.file, left);
      this.keep();
      return true;
    });
    await this.look();
  }
}
