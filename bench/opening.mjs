// Times opening the single file to a first chart, by turns with release 1's. `cargo xtask bench opening` builds both.

import { join } from "node:path";
import { pathToFileURL } from "node:url";

import { DIST, ROOT, WIDE, launch } from "../tests/browser/support/browser.mjs";
import { table, times } from "./table.mjs";
import { quantile, whenDrawn } from "./timing.mjs";

const ROUNDS = 15;
const SITES = { "Release 1": join(ROOT, "target/bench/release-1/dist"), Today: DIST };

const browser = await launch();

/**
 * Each run has a browser context of its own, so nothing is cached, and waits until the last is gone. The loader
 * validates a module as it starts, and instantiates the page's once that is unpacked and checked.
 * @param {string} site
 * @returns {Promise<number[]>} the milliseconds in all, and of each step
 */
async function open(site) {
  const page = await browser.newPage({ viewport: WIDE });
  await page.addInitScript(`
    window.marks = {};
    for (const name of ["validate", "instantiate"]) {
      const real = WebAssembly[name];
      WebAssembly[name] = (...given) => ((marks[name] ??= performance.now()), real(...given));
    }
    window.charted = (${whenDrawn})(() => !!document.querySelector(".plot svg"));`);
  await page.waitForTimeout(700);
  await page.goto(pathToFileURL(join(site, "rowkey-lab.html")).href);
  const marks = await page.evaluate("charted.then((end) => [marks.validate, marks.instantiate, end])");
  await page.close();
  const [started, unpacked, drawn] = /** @type {number[]} */ (marks);
  return [drawn, started, unpacked - started, drawn - unpacked];
}

try {
  const contenders = Object.entries(SITES).map(([name, site]) => ({ name, site, runs: /** @type {number[][]} */ ([]) }));
  for (let round = 0; round < ROUNDS; round++) {
    for (const { site, runs } of contenders) runs.push(await open(site));
  }
  const medians = contenders.map(({ runs }) => runs[0].map((_, step) => quantile(runs.map((run) => run[step]), 0.5)));
  table([
    ["To a first chart, ms", "In all", "HTML", "Unpacking", "Compiling, counting, drawing", "Over release 1's"],
    ...contenders.map(({ name }, at) => [name, ...medians[at].map(String), times(medians[at][0] / medians[0][0])]),
  ]);
} finally {
  await browser.close();
}
