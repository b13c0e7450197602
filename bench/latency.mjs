// How quickly the page answers, in Chromium. Run it after `cargo xtask dist`:
//
//   node bench/latency.mjs [DIST]

import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";

import { DIST, ROOT, WIDE, fragment, launch, settled } from "../tests/browser/support/browser.mjs";

const KEYSTROKES = 60;
/** A brisk typist's pause, so that each key interrupts the work of the one before. */
const PAUSE_MILLIS = 120;
const RUNS = 7;
const OPENINGS = 21;

const app = pathToFileURL(join(resolve(process.argv[2] ?? DIST), "rowkey-lab.html")).href;
const example = readFileSync(join(ROOT, "examples", "hashed.toml"), "utf8");
const browser = await launch();

/**
 * @param {number[]} times
 * @param {number} fraction
 */
function quantile(times, fraction) {
  return Math.round([...times].sort((a, b) => a - b)[Math.ceil(fraction * times.length) - 1]);
}

/** @param {number} regions */
async function open(regions) {
  const page = await browser.newPage({ viewport: WIDE, locale: "en-US" });
  await page.goto(app + fragment({ design: example.replace("regions = 40", `regions = ${regions}`) }));
  await settled(page);
  return page;
}

/**
 * In the page: gives the time at which `done` has come true and the frame that shows it has been drawn.
 * @param {() => boolean} done
 * @returns {Promise<number>}
 */
function whenDrawn(done) {
  return new Promise((finish) => {
    const observer = new MutationObserver(() => {
      if (!done()) return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => finish(performance.now())));
    });
    observer.observe(document, { subtree: true, childList: true, attributes: true });
  });
}

/**
 * Starts to watch the main thread. The function that it gives tells of the longest task since.
 * @param {import("playwright-core").Page} page
 */
async function watchTasks(page) {
  await page.evaluate(`
    window.tasks = [0];
    new PerformanceObserver((list) => tasks.push(...list.getEntries().map((task) => task.duration)))
      .observe({ type: "longtask" });`);
  return async () => {
    const longest = Number(await page.evaluate("Math.max(...tasks)"));
    return longest ? `longest task ${longest} ms` : "no task over 50 ms";
  };
}

/**
 * Types digits over the x in `md5(msisdn + "x")`, which changes every row's region.
 * @param {number} regions
 */
async function typing(regions) {
  const page = await open(regions);
  const key = page.locator("#key");
  await key.fill((await key.inputValue()).replace("md5(msisdn)", 'md5(msisdn + "x")'));
  await settled(page);
  const longestTask = await watchTasks(page);
  await page.evaluate(`
    addEventListener("keydown", ({ timeStamp }) => {
      const result = document.querySelector(".balance .drawn");
      window.answered = (${whenDrawn})(() => !result.matches(".late")).then((end) => end - timeStamp);
    });`);
  const times = [];
  for (let index = 0; index < KEYSTROKES; index++) {
    await page.evaluate(`document.querySelector("#key").setSelectionRange(14, 15)`);
    await page.keyboard.press(String(index % 10));
    times.push(Number(await page.evaluate("answered")));
    await page.waitForTimeout(Math.max(0, PAUSE_MILLIS - times[index]));
  }
  await settled(page);
  const tasks = await longestTask();
  await page.close();
  return `median ${quantile(times, 0.5)} ms, 95th percentile ${quantile(times, 0.95)} ms; ${tasks}`;
}

/** From an edit until nothing on the page is pending, with each tab open in turn. */
async function wholeReport() {
  const page = await open(600);
  const results = [];
  for (const tab of await page.getByRole("tab").all()) {
    await tab.click();
    await settled(page);
    const times = [];
    for (let run = 0; run < RUNS; run++) {
      const edit = `{
        const box = document.querySelector("[data-path=seed]"), start = performance.now();
        box.value = Number(box.value) + 1;
        box.dispatchEvent(new InputEvent("input", { bubbles: true }));
        (${whenDrawn})(() => !document.querySelector("main [aria-busy=true]")).then((end) => end - start);
      }`;
      times.push(Number(await page.evaluate(edit)));
    }
    results.push(`${await tab.innerText()} ${quantile(times, 0.5)} ms`);
  }
  await page.close();
  return results.join(", ");
}

/** From the paste of a million keys until all are counted and the report is drawn. */
async function pasting() {
  const page = await open(600);
  await page.getByRole("button", { name: "Sample", exact: true }).click();
  await page.evaluate(`
    window.clipboardData = new DataTransfer();
    const key = (_, n) => (Math.imul(n, 2654435761) >>> 0).toString(16).padStart(8, "0") + "_order_" + n;
    clipboardData.setData("text/plain", Array.from({ length: 1e6 }, key).join("\\n"));`);
  await settled(page);
  const longestTask = await watchTasks(page);
  const start = performance.now();
  // A task that the debugger starts is not observed, so a timer starts it.
  await page.evaluate(`setTimeout(() => document.querySelector("#sample-text")
    .dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true })))`);
  await page.getByText("1,000,000 rows, all counted").waitFor();
  await settled(page);
  const result = `${Math.round(performance.now() - start)} ms; ${await longestTask()}`;
  await page.close();
  return result;
}

/**
 * Each run has a browser context of its own, so nothing is cached, and waits until the last is gone. The loader
 * validates a module as it starts, and compiles the app once that is unpacked.
 */
async function opening() {
  /** @type {number[][]} */
  const runs = [];
  for (let run = 0; run < OPENINGS; run++) {
    const page = await browser.newPage({ viewport: WIDE });
    await page.addInitScript(`
      window.marks = [];
      for (const name of ["validate", "compile"]) {
        const real = WebAssembly[name];
        WebAssembly[name] = (bytes) => (marks.push(performance.now()), real(bytes));
      }
      window.charted = (${whenDrawn})(() => !!document.querySelector(".plot svg"));`);
    await page.waitForTimeout(1000);
    await page.goto(app);
    const [started, unpacked, drawn] = /** @type {number[]} */ (await page.evaluate("charted.then((end) => [...marks, end])"));
    runs.push([drawn, started, unpacked - started, drawn - unpacked]);
    await page.close();
  }
  const [all, load, unpack, draw] = runs[0].map((_, part) => quantile(runs.map((run) => run[part]), 0.5));
  return `median ${all} ms: ${load} to load the HTML, ${unpack} to unpack, ${draw} to compile, count and draw`;
}

try {
  console.log(`Keystroke to chart, 600 regions:    ${await typing(600)}`);
  console.log(`Keystroke to chart, 10,000 regions: ${await typing(10_000)}`);
  console.log(`Edit to the whole report, by tab:   ${await wholeReport()}`);
  console.log(`Pasting a million keys:             ${await pasting()}`);
  console.log(`Opening the file to a first chart:  ${await opening()}`);
} finally {
  await browser.close();
}
