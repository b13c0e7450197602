// Times the Writes, Growth and Storage tabs of dist/, from the click until the result is drawn. Growth is also timed on
// a petabyte written over five years. After `cargo xtask dist`, it runs by itself: `node bench/tabs.mjs`.

import { readFileSync } from "node:fs";
import { join } from "node:path";

import { DIST, ROOT, WIDE, fragment, launch, settled } from "../tests/browser/support/browser.mjs";
import { serve } from "../tests/browser/support/server.mjs";

const ROUNDS = 5;
const TABS = ["writes", "growth", "storage"];

/**
 * @param {string} key
 * @param {string} splits
 */
const petabyte = (key, splits) => `version = 1
key = '${key}'
fields.id = { type = "uuid" }
fields.time = { type = "time", from = "2025-01-01T00:00:00Z", span = "1826d" }
splits = { ${splits} }
table.data = "1P"
cluster.servers = 500
`;

const PETABYTES = {
  "hashed keys": petabyte("md5(id)[0:8] + id + int64(time)", 'method = "hex", regions = 1000'),
  "salted time": petabyte("pad(crc32(id) % 500, 3) + int64(time) + id", 'method = "buckets"'),
};

/**
 * Clicks, and gives the milliseconds until nothing is busy.
 * @param {import("playwright-core").Locator} button
 * @returns {Promise<number>}
 */
function timeClick(button) {
  return button.evaluate(async (/** @type {HTMLElement} */ element) => {
    const start = performance.now();
    element.click();
    do await new Promise((resolve) => setTimeout(resolve));
    while (element.ownerDocument.querySelector('[aria-busy="true"]'));
    return performance.now() - start;
  });
}

/**
 * The median time of a button, each round starting from the view that `reset` opens.
 * @param {import("playwright-core").Locator} reset
 * @param {import("playwright-core").Locator} button
 */
async function median(reset, button) {
  const times = [];
  for (let round = 0; round < ROUNDS; round++) {
    await timeClick(reset);
    times.push(await timeClick(button));
  }
  return `${Math.round(times.sort((a, b) => a - b)[ROUNDS >> 1])} ms`;
}

const server = await serve(DIST);
const browser = await launch();

/** @param {string} design */
async function open(design) {
  const page = await browser.newPage({ viewport: WIDE, locale: "en-US" });
  await page.goto(server.url + fragment({ design }));
  await settled(page);
  return page;
}

try {
  for (const name of ["hashed", "many-columns"]) {
    const page = await open(readFileSync(join(ROOT, "examples", `${name}.toml`), "utf8"));
    for (const tab of TABS) {
      console.log(`examples/${name}.toml, ${tab} tab: ${await median(page.locator("#tab-regions"), page.locator(`#tab-${tab}`))}`);
    }
    await page.close();
  }
  for (const [name, design] of Object.entries(PETABYTES)) {
    const page = await open(design);
    await timeClick(page.locator("#tab-growth"));
    const horizon = (/** @type {string} */ label) => page.getByRole("button", { name: label, exact: true });
    const time = await median(horizon("2×"), horizon("1×"));
    const regions = await page.locator("#tab-panel .figures b").first().innerText();
    console.log(`A petabyte over five years, ${name}, with and without pre-splitting: ${time} for ${regions} regions`);
    await page.close();
  }
} finally {
  await browser.close();
  server.close();
}
