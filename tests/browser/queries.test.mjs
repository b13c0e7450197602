import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

import { appTest, assertAccessible, settled } from "./support/harness.mjs";
import { setting, type } from "./support/page.mjs";

const example = (name) => readFileSync(new URL(`../../examples/${name}.toml`, import.meta.url), "utf8");

async function openQueries(page) {
  await page.getByRole("tab", { name: "Queries" }).click();
  await page.locator(".plan").waitFor();
  await settled(page);
}

appTest("a typed query gets its exact scan, its region and a trial", { design: example("hashed") }, async (page) => {
  await openQueries(page);
  await setting(page, "queries.0.where").fill("");
  await page.keyboard.type("msisdn = '18777210656' and time >= '2017-08-01T12:00' and time < '2017-08-01T13:00'");
  await settled(page);
  const [start, stop] = ["41c11877721065620170801120000000", "41c11877721065620170801130000000"];
  assert.deepEqual(await page.locator("[data-table=ranges] tbody :is(td, th)").allInnerTexts(), [start, stop]);
  assert.equal((await page.locator(".plan pre").innerText()).trim(), `scan 'ns_boco:test', {STARTROW => "${start}", STOPROW => "${stop}"}`);
  assert.match(await page.locator(".plan .figures").innerText(), /Regions touched\s+1\D/);

  await page.locator(".plan").getByRole("button", { name: "Java" }).click();
  assert.ok((await page.locator(".plan pre").innerText()).includes(`.withStartRow(Bytes.toBytes("${start}"))`));
  await page.getByRole("button", { name: "Try it on generated rows" }).click();
  assert.match(await page.locator(".trial .figures").innerText(), /Rows wanted\s+[1-9].*Missed\s+0\D.*To filter out\s+0\D/s);
  await assertAccessible(page);
});

appTest("queries are added, mended, weighed and removed", { design: example("hashed") }, async (page) => {
  await openQueries(page);
  await page.getByRole("button", { name: "Add a query" }).click();
  await type(page, "queries.1.where", "msisdm = ?");
  const second = page.locator(".queries > li").nth(1);
  assert.match(await second.getByRole("alert").innerText(), /There is no field msisdm/);
  await second.getByRole("button", { name: "msisdn" }).click();
  await settled(page);
  assert.match(await second.innerText(), /Prefix scan/);
  await type(page, "queries.0.weight", "0");
  assert.match(await second.innerText(), /100% of all reading/);
  await page.getByRole("button", { name: "Remove this query" }).first().click();
  await settled(page);
  assert.equal(await page.locator(".queries > li").count(), 1);
  assert.equal(await setting(page, "queries.0.where").inputValue(), "msisdn = ?");
});

appTest("the middle field shows its remedies, and the second table opens", { design: example("middle-field") }, async (page) => {
  await openQueries(page);
  assert.deepEqual(await page.locator(".remedies > li > p > b").allInnerTexts(), [
    "Reorder the fields",
    "A second table, led by the queried field",
    "A field of few values first, enumerated",
    "FuzzyRowFilter",
    "RowFilter with a regex",
    "Phoenix's skip scan",
  ]);
  assert.match(await page.locator(".remedies").innerText(), /Nothing can be skipped/);
  await assertAccessible(page);
  await page.getByRole("button", { name: "Add this table" }).click();
  await settled(page);
  await openQueries(page);
  assert.match(await page.locator(".queries").innerText(), /Prefix scan/);
  await page.getByRole("button", { name: "orders_by_k2", exact: true }).click();
  await settled(page);
  assert.equal(await setting(page, "key").inputValue(), 'k2 + "-" + k1 + "-" + k3');
});

const PADDED = `version = 1
key = 'pad(id, 2)'
[fields]
id = { type = "integer", min = 0, max = 99 }
[[queries]]
where = "id >= 50"
`;

appTest("a sample that breaks a declaration is still read whole", { design: PADDED }, async (page) => {
  const ids = Array.from({ length: 150 }, (_, id) => id);
  await page.getByRole("button", { name: "Sample", exact: true }).click();
  const file = { name: "ids.csv", mimeType: "text/csv", buffer: Buffer.from(`id,note\n${ids.map((id) => `${id},x\n`).join("")}`) };
  await page.locator(".sample input[type=file]").setInputFiles(file);
  await page.getByText("150 rows").first().waitFor();
  await openQueries(page);
  await page.getByRole("button", { name: "Try it on the sample" }).click();
  // The scan must start at "100", so 11 to 49 come back too.
  assert.match(await page.locator(".trial .figures").innerText(), /Rows wanted\s+100\D.*Missed\s+0\D.*To filter out\s+39\D/s);
});

appTest("a bare date is called one instant, and a click asks for the whole day", { design: example("hashed") }, async (page) => {
  await openQueries(page);
  await type(page, "queries.0.where", "msisdn = '18777210656' and time = '2017-08-01'");
  assert.match(await page.locator(".plan").innerText(), /is one instant/);
  await page.getByRole("button", { name: "Ask for whole days" }).click();
  await settled(page);
  const bounds = ["41c11877721065620170801000000000", "41c11877721065620170802000000000"];
  assert.deepEqual(await page.locator("[data-table=ranges] tbody :is(td, th)").allInnerTexts(), bounds);
  assert.doesNotMatch(await page.locator(".plan").innerText(), /is one instant/);
});

appTest("a query that the design allows is only a note", { example: "second-table" }, async (page) => {
  await openQueries(page);
  const marks = await page.locator(".queries .status .mark").evaluateAll((all) => all.map((mark) => mark.classList[1]));
  assert.deepEqual(marks, ["good", "good", "good", "note"]);
});

appTest("a query over several periods gets a scan for each table", { example: "daily-tables" }, async (page) => {
  await openQueries(page);
  await type(page, "queries.0.where", "phone = ? and time >= '2026-01-31T12:00' and time < '2026-02-01T12:00'");
  const code = await page.locator(".plan pre").innerText();
  assert.deepEqual([...new Set(code.match(/signals_\d+/g))], ["signals_20260131", "signals_20260201"]);
});
