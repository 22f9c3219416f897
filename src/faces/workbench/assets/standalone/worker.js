// Runs the engine, away from the page. Its first message is the engine itself, and each later one gets one answer.
// `src/host/browser.rs` is the other side.

import { XzReadableStream } from "xz-decompress";
import { fromBase64 } from "../model/bytes.js";

/** @typedef {{memory: WebAssembly.Memory, room: (length: number) => number, answer: () => number, answer_at: () => number}} Exports */

const HOST = { now: () => performance.now() };
/** Two of the engine's libraries can ask for the date and for entropy, in jobs that it never gives them. */
const UNUSED = new Proxy(
  {},
  {
    get: (_, name) => () => {
      throw new Error(`The engine has called ${String(name)}.`);
    },
  },
);

/** @type {Promise<Exports> | undefined} */
let engine;

/** @param {string} base64 */
async function start(base64) {
  // Browsers unpack gzip by themselves, but that would make the page 0.8 MB larger.
  const packed = new Blob([fromBase64(base64)]).stream();
  const { instance } = await WebAssembly.instantiateStreaming(
    new Response(new XzReadableStream(packed), {
      headers: { "content-type": "application/wasm" },
    }),
    new Proxy({}, { get: (_, module) => (module === "host" ? HOST : UNUSED) }),
  );
  return /** @type {Exports} */ (instance.exports);
}

onmessage = async ({ data }) => {
  if (!engine) return void (engine = start(data)).catch(() => {});
  try {
    const { memory, room, answer, answer_at } = await engine;
    // Memory may move during any call, and an address above 2 GB arrives as a negative number.
    const bytes = (/** @type {number} */ at, /** @type {number} */ length) =>
      new Uint8Array(memory.buffer, at >>> 0, length);
    const message = new TextEncoder().encode(data);
    bytes(room(message.length), message.length).set(message);
    const length = answer();
    const text = new TextDecoder().decode(bytes(answer_at(), length));
    postMessage({ text, memory: memory.buffer.byteLength });
  } catch (error) {
    postMessage({ fault: String(error) });
  }
};
