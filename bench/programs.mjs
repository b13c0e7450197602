// The contenders that are programs: the native engine, the command line, Java and Python.

import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";

import { ROOT } from "../tests/browser/support/browser.mjs";
import { OUT } from "./workloads.mjs";

/** @typedef {{seconds: number, counts: number[]}} Run */

const SPLITS = join(OUT, "splits.txt");

/**
 * @param {string} program
 * @param {string[]} args
 */
export function output(program, args) {
  return execFileSync(program, args, { cwd: ROOT, encoding: "utf8", maxBuffer: 1 << 28 });
}

/**
 * Also saves the design's splits for the peers that follow.
 * @param {string} design
 * @returns {Run}
 */
export function native(design) {
  const run = JSON.parse(output(join(ROOT, "target/release/count"), [design]));
  writeFileSync(SPLITS, run.splits.join("\n"));
  return run;
}

/**
 * @param {string} design
 * @param {string} csv
 * @returns {Run}
 */
export function commandLine(design, csv) {
  const file = join(OUT, "design.toml");
  writeFileSync(file, design);
  const start = performance.now();
  /** @type {{regions: {rows: number}[]}} */
  const report = JSON.parse(output(join(ROOT, "target/release/rowkey"), ["check", file, "--sample", csv, "--json"]));
  return { seconds: (performance.now() - start) / 1000, counts: report.regions.map((region) => region.rows) };
}

/**
 * @param {string} workload
 * @param {number | string} rows a count, or a CSV file
 * @param {"whole" | "prefix"} part
 * @returns {Run}
 */
export function java(workload, rows, part) {
  return JSON.parse(output("java", ["bench/peers/Count.java", workload, String(rows), SPLITS, part]));
}

/**
 * @param {string} workload
 * @param {number | string} rows a count, or a CSV file
 * @returns {Run}
 */
export function python(workload, rows) {
  return JSON.parse(output("python3", ["bench/peers/count.py", workload, String(rows), SPLITS]));
}
