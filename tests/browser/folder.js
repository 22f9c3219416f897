// Gives a test a scratch folder, with a workbench on it that can be stopped and started.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

const here = import.meta.dirname;
const target = path.resolve(
  here,
  "../..",
  process.env.CARGO_TARGET_DIR ?? "target",
);
const program = path.join(target, process.env.PROFILE ?? "debug", "wainwright");

/** `.ci/page` builds this. */
export const BUILT_PAGE = path.join(target, "wainwright.html");

export const PUNT = 'ruleset = "./barges.rules"\nhull = "Punt"\n';
export const BARGES = fs.readFileSync(path.join(here, "barges.rules"), "utf8");

export function scratchFolder(context, files) {
  const root = fs.mkdtempSync(path.join(os.tmpdir(), "workbench-"));
  const at = (file) => path.join(root, file);
  let server;
  const folder = {
    at,
    address: "",
    has: (file) => fs.existsSync(at(file)),
    read: (file) => fs.readFileSync(at(file), "utf8"),
    remove: (file) => fs.rmSync(at(file), { recursive: true, force: true }),
    /** Writes a file whole, as an editor does, so that it is never seen half written. */
    write(file, text) {
      fs.mkdirSync(path.dirname(at(file)), { recursive: true });
      fs.writeFileSync(at(".draft"), text);
      fs.renameSync(at(".draft"), at(file));
    },
    run(...args) {
      const options = { cwd: root, encoding: "utf8", stdio: "pipe" };
      return execFileSync(program, args, options);
    },
    build: (file) => JSON.parse(folder.run("build", file, "--format", "json")),
    async start(inside = ".", ...flags) {
      const port = folder.address ? new URL(folder.address).port : "0";
      server = spawn(
        program,
        ["serve", at(inside), "--port", port, "--no-open", ...flags],
        {
          stdio: ["ignore", "pipe", "ignore"],
        },
      );
      folder.address = String(await once(server.stdout, "data")).trim();
    },
    async stop() {
      if (server?.kill()) await once(server, "exit");
    },
  };
  for (const [file, text] of Object.entries(files)) folder.write(file, text);
  context.after(async () => {
    await folder.stop();
    folder.remove(".");
  });
  return folder;
}

export async function serveFolder(context, files) {
  const folder = scratchFolder(context, { "barges.rules": BARGES, ...files });
  await folder.start();
  return folder;
}
