// Inputs at the limits.

import assert from "node:assert/strict";

import { appTest, browserTest, fragment, settled } from "./support/harness.mjs";
import { click, regionRows, reload, setting, type, verdict } from "./support/page.mjs";

const IDS = `version = 1
key = 'id'
fields.id = { type = "text", pattern = "[0-9]{12}" }
splits = { method = "manual", keys = ["3", "6"] }`;

const counts = async (page) => (await regionRows(page)).map((row) => Number(row["Rows counted"]));

async function choose(page, name, text) {
  await page.getByRole("button", { name: "Sample", exact: true }).click();
  await page.locator(".sample input[type=file]").setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
  await page.locator(".sources li", { hasText: name }).waitFor();
  await settled(page);
}

appTest("two workers count each row of a file once, and report its faults in order", { design: IDS }, async (page) => {
  const ROWS = 700_000;
  const BROKEN = 70_000;
  const id = (row) => (row % BROKEN === 0 ? `9x${row}` : `${row % 10}${String(row).padStart(11, "0")}`);
  await choose(page, "ids.csv", `id,note\n${Array.from({ length: ROWS }, (_, row) => `${id(row)},n`).join("\n")}\n`);
  await page.getByText("700,000 rows, all counted").waitFor();
  await settled(page);
  // Ten rows that would start with 0 start with 9.
  assert.deepEqual(await counts(page), [210_000 - 10, 210_000, 280_000 + 10]);
  const broken = await page.locator("[data-code=broken_declaration]").innerText();
  assert.match(broken, /^10 sample rows.* on line 2, .* on line 70002, .* on line 140002, .* on line 210002, /);
});

browserTest("a file of several slices is counted whole where workers are refused", {}, async (page, site) => {
  await page.addInitScript(() => delete window.Worker);
  await page.goto(site + fragment({ design: IDS }));
  await settled(page);
  const line = (_, row) => `${row % 10}${String(row).padStart(11, "0")},n`;
  await choose(page, "ids.csv", `id,note\n${Array.from({ length: 700_000 }, line).join("\n")}\n`);
  await page.getByText("700,000 rows, all counted").waitFor();
  await settled(page);
  assert.deepEqual(await counts(page), [210_000, 210_000, 280_000]);
});

appTest("a long paste keeps a character that lies across two of its pieces", { design: IDS }, async (page) => {
  await page.getByRole("button", { name: "Sample", exact: true }).click();
  await page.locator("#sample-text").evaluate((box) => {
    const clipboardData = new DataTransfer();
    // Each line is ten UTF-16 units, so after the first, shorter one every tenth unit is half a character.
    clipboardData.setData("text/plain", `0abc\n${"7key😀key\n".repeat(250_000)}`);
    box.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
  });
  await page.getByText("250,001 rows, all counted").waitFor();
  await settled(page);
  assert.deepEqual(await counts(page), [1, 0, 250_000]);
});

appTest("a design with 199,999 split keys can be edited, and the edit outlasts a reload", { design: IDS }, async (page) => {
  const keys = Array.from({ length: 199_999 }, (_, key) => `"${String(5 * (key + 1)).padStart(6, "0")}"`);
  await choose(page, "wide.toml", `${IDS.replace('"3", "6"', keys.join(","))}\ntable.rows = 1000`);
  await page.getByText("199,999 values are too many to edit here").waitFor();
  await type(page, "cluster.servers", "17");
  await reload(page);
  assert.equal(await setting(page, "cluster.servers").inputValue(), "17");
  await click(page, "Clear them", page.locator(".splits"));
  assert.equal(await setting(page, "splits.keys").inputValue(), "");
});

const LONG = `version = 1
key = 'md5(url)'
fields.url = { type = "text", pattern = "[a-z]{1000}" }
splits = { method = "fitted", regions = 200 }`;

appTest("splits are fitted to rows of a thousand bytes", { design: LONG }, async (page) => {
  await page.getByText("199 split keys").waitFor();
  await settled(page);
  assert.match(await verdict(page), /^Even/);
});
