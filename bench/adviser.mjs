// Times the adviser in the built page, on six fields and four queries: from the click to the first proposal and to
// the end. After `cargo xtask dist`, it runs by itself: `node bench/adviser.mjs`.

import { readFileSync } from "node:fs";
import { join } from "node:path";

import { DIST, ROOT, fragment, launch, settled } from "../tests/browser/support/browser.mjs";
import { serve } from "../tests/browser/support/server.mjs";

const ROUNDS = 5;

/**
 * Runs in the page.
 * @returns {Promise<{first: number, end: number}>} milliseconds
 */
function timeSearch() {
  const start = performance.now();
  let first = 0;
  return new Promise((resolve) => {
    new MutationObserver(() => {
      if (!first && document.querySelector(".proposals > li")) first = performance.now() - start;
      if (document.querySelector(".proposals > .best")) resolve({ first, end: performance.now() - start });
    }).observe(document.body, { subtree: true, childList: true, attributes: true });
    document.getElementById("tab-compare")?.click();
  });
}

const design = readFileSync(join(ROOT, "examples/orders.toml"), "utf8");
const [server, browser] = await Promise.all([serve(DIST), launch()]);
const runs = [];
for (let round = 0; round < ROUNDS; round++) {
  const page = await browser.newPage();
  await page.goto(server.url + fragment({ design }));
  await settled(page);
  runs.push(await page.evaluate(timeSearch));
  await page.close();
}
await browser.close();
server.close();

/** @param {number[]} times */
const median = (times) => (times.sort((a, b) => a - b)[ROUNDS >> 1] / 1000).toFixed(2);
const [first, end] = [median(runs.map((run) => run.first)), median(runs.map((run) => run.end))];
console.log(`Adviser in Chromium, median of ${ROUNDS} fresh pages: first proposal ${first} s, end ${end} s`);
