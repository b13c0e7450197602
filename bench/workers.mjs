// Times the engine in Chromium's workers. It is built and shrunk exactly as the page's wasm is.

import { readFileSync } from "node:fs";
import { join } from "node:path";

import { OUT } from "./workloads.mjs";

const ROUNDS = 4;

/** @typedef {import("./programs.mjs").Run & {memory: number}} WorkerRun `memory` is a worker's wasm memory in bytes. */

const SCRIPT = `${readFileSync(join(OUT, "bench.js"), "utf8")}
let wasm;
onmessage = ({ data: [module, name, ...args] }) => {
  wasm ??= wasm_bindgen.initSync({ module });
  postMessage([wasm_bindgen[name](...args), wasm.memory.buffer.byteLength]);
};`;
const WASM = readFileSync(join(OUT, "bench_bg.wasm")).toString("base64");

/**
 * The best round, from posting the design to the merged counts.
 * @param {import("playwright-core").Page} page
 * @param {"engine" | "limit"} name
 * @param {string} design
 * @param {number} width how many workers share the rows
 * @returns {Promise<WorkerRun>}
 */
export function inWorkers(page, name, design, width) {
  return page.evaluate(
    async ({ script, wasm, name, design, width, rounds }) => {
      const module = await WebAssembly.compile(Uint8Array.from(atob(wasm), (byte) => byte.charCodeAt(0)));
      const workers = Array.from({ length: width }, () => new Worker(URL.createObjectURL(new Blob([script]))));
      /** @type {(worker: Worker, share: number) => Promise<[Uint32Array, number]>} */
      const ask = (worker, share) =>
        new Promise((resolve, reject) => {
          worker.onmessage = ({ data }) => resolve(data);
          worker.onerror = ({ message }) => reject(new Error(message));
          worker.postMessage([module, name, design, share, width]);
        });
      const runs = [];
      for (let round = 0; round < rounds; round++) {
        const start = performance.now();
        const shares = await Promise.all(workers.map(ask));
        const counts = Array.from(shares[0][0], (_, region) => shares.reduce((sum, [part]) => sum + part[region], 0));
        runs.push({ seconds: (performance.now() - start) / 1000, counts, memory: shares[0][1] });
      }
      for (const worker of workers) worker.terminate();
      return runs.reduce((best, run) => (run.seconds < best.seconds ? run : best));
    },
    { script: SCRIPT, wasm: WASM, name, design, width, rounds: ROUNDS },
  );
}
