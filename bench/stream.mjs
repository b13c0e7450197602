// Streams a CSV file of 2 GB, and one of a tenth of that, through the command line and the real page. Time should
// grow in proportion, and memory not at all.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { pathToFileURL } from "node:url";

import { DIST, ROOT, WIDE, fragment, launch, settled } from "../tests/browser/support/browser.mjs";
import { table } from "./table.mjs";
import { OUT, csvFile, design } from "./workloads.mjs";

const ROWS = [5_300_000, 53_000_000];
const DESIGN = design("md5", 1_000_000);

/**
 * The resident memory of some processes together.
 * @param {number[]} pids
 */
function megabytes(pids) {
  const { stdout } = spawnSync("ps", ["-o", "rss=", "-p", pids.join(",")], { encoding: "utf8" });
  return stdout.split("\n").reduce((sum, kilobytes) => sum + Number(kilobytes), 0) / 1024;
}

/**
 * The seconds that `work` takes, and the most memory that the processes hold meanwhile.
 * @param {number[]} pids
 * @param {() => Promise<void>} work
 */
async function measure(pids, work) {
  let peak = 0;
  const watch = setInterval(() => (peak = Math.max(peak, megabytes(pids))), 200);
  const start = performance.now();
  await work().finally(() => clearInterval(watch));
  return { seconds: (performance.now() - start) / 1000, peak };
}

/** @param {number} rows */
function onCommandLine(rows) {
  const file = join(OUT, "stream.toml");
  writeFileSync(file, DESIGN);
  const child = spawn(join(ROOT, "target/release/rowkey"), ["check", file, "--sample", csvFile(rows), "--json"]);
  return measure([child.pid ?? 0], async () => assert.equal(JSON.parse(await text(child.stdout)).summary.rows, rows));
}

/**
 * The page's memory is what its process, workers included, gains over the page at rest.
 * @param {number} rows
 */
async function inPage(rows) {
  const browser = await launch();
  try {
    const page = await browser.newPage({ viewport: WIDE, locale: "en-US" });
    page.setDefaultTimeout(900_000);
    await page.goto(pathToFileURL(join(DIST, "rowkey-lab.html")).href + fragment({ design: DESIGN }));
    await page.getByRole("button", { name: "Sample", exact: true }).click();
    await settled(page);
    const { processInfo } = await (await browser.newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
    const pids = processInfo.filter(({ type }) => type === "renderer").map(({ id }) => id);
    const atRest = megabytes(pids);
    const { seconds, peak } = await measure(pids, async () => {
      await page.locator(".sample input[type=file]").setInputFiles(csvFile(rows));
      await page.getByText(`${rows.toLocaleString("en-US")} rows, all counted`).waitFor();
      await settled(page);
    });
    return { seconds, peak: peak - atRest };
  } finally {
    await browser.close();
  }
}

const lines = [["Streaming", "`rowkey check`, s", "MB", "The page, s", "MB"]];
for (const rows of ROWS) {
  const size = `${(statSync(csvFile(rows)).size / 2 ** 30).toFixed(1)} GB`;
  const costs = [await onCommandLine(rows), await inPage(rows)];
  lines.push([size, ...costs.flatMap(({ seconds, peak }) => [seconds.toFixed(1), peak.toFixed(0)])]);
}
table(lines);
