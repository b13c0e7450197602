// Workloads, several tables, changes and migrations.

import assert from "node:assert/strict";

import { appTest, assertAccessible, settled } from "./support/harness.mjs";
import { click, regionRows, setting, type, verdict } from "./support/page.mjs";

const finding = (page, code) => page.locator(`.balance [data-code=${code}]`);
const figure = (page, label) => page.locator(".figures > div", { hasText: label }).locator("b").first().innerText();

const CUSTOMERS = `version = 1
key = 'md5(customer)[0:4] + int32(customer)'
fields.customer = { type = "integer", min = 1, max = 1_000_000 }
splits = { method = "hex", regions = 4 }
table.rows = 1_000_000`;

appTest("the first fix of an entity's collisions is to declare it", { design: CUSTOMERS }, async (page) => {
  await finding(page, "key_collisions").locator("button.fix").first().click();
  await settled(page);
  assert.equal(await finding(page, "key_collisions").count(), 0);
  assert.equal(await setting(page, "table.one_row_per").inputValue(), "customer");
});

appTest("a heavy tenant is named, and rates are divided among regions", { example: "tenants" }, async (page) => {
  assert.match(await verdict(page), /acme/);
  assert.match(await finding(page, "read_hotspot").innerText(), /acme/);
  assert.equal(await figure(page, "Puts a second"), "500");
  // The tenant's 35%, and a fortieth of the rest.
  assert.ok(Math.abs(Number(await figure(page, "On the busiest region")) - 500 * (0.35 + 0.65 / 40)) < 10);
  await assertAccessible(page);

  await type(page, "fields.tenant.belongs_to", "user");
  await page.getByText(/tenant → user → tenant|user → tenant → user/).first().waitFor();
});

appTest("each table has its own key and splits, and the code creates all", { example: "second-table" }, async (page) => {
  await click(page, "orders_by_customer");
  assert.match(await setting(page, "key").inputValue(), /^md5\(customer\)/);
  await type(page, "splits.regions", "8");
  assert.equal((await regionRows(page)).length, 8);
  await assertAccessible(page);
  await click(page, "orders");
  assert.equal((await regionRows(page)).length, 16);
  await page.getByRole("tab", { name: "Code" }).click();
  await settled(page);
  const code = await page.getByRole("tabpanel").locator("pre").first().innerText();
  assert.match(code, /create 'orders',.*create 'orders_by_customer',.*NUMREGIONS => 8.*create 'orders_by_shop'/s);
});

appTest("a table a day gives the regions of all seven", { example: "daily-tables" }, async (page) => {
  assert.match(await page.getByRole("tabpanel").innerText(), /5,600/);
});

appTest("an allowed finding needs a reason and stays visible", { example: "unhashed" }, async (page) => {
  await finding(page, "unreachable_regions").getByRole("button", { name: /^Allow/ }).click();
  await type(page, "allow.0.reason", "Until March");
  assert.match(await finding(page, "unreachable_regions").innerText(), /Allowed: Until March/);
});

appTest("another hash is a breaking change, with a migration", { example: "calls" }, async (page) => {
  await page.getByRole("tab", { name: "Compare" }).click();
  await click(page, "Side by side");
  await click(page, "Pin this design");
  await type(page, "key", (await setting(page, "key").inputValue()).replace("md5", "sha1"));
  await page.locator(".changes [data-code=keys_moved]").waitFor();
  await page.getByText("Plan the migration").click();
  await page.locator(".migration").getByText("Write to both").waitFor();
  assert.match(await page.locator(".migration").textContent(), /340\.7 GB.*create 'calls_v2'/s);
  await assertAccessible(page);
});

appTest("the box that finds a key's region takes it apart", { example: "calls" }, async (page) => {
  await page.locator(".locator input").fill("41c11877721065620260801142654645");
  await page.locator(".taken-apart .field").first().waitFor();
  assert.deepEqual(await page.locator(".taken-apart .field code").allInnerTexts(), ["18777210656", "2026-08-01T14:26:54.645Z"]);
});

const SHORT_SPAN = `version = 1
key = 'md5(id)[0:4] + id + int64(time)'
fields = { id = { type = "uuid" }, time = { type = "time", span = "1d" } }
splits = { method = "Fitted", regions = 4 }
table = { daily = "100M", retention = "90d" }`;

appTest("a span is set to the retention, under a method typed in capitals", { design: SHORT_SPAN }, async (page) => {
  assert.equal(await page.getByRole("button", { name: "Find the quantiles again" }).count(), 1);
  await finding(page, "conflicting_span").locator("button.fix").first().dispatchEvent("click");
  await settled(page);
  assert.equal(await finding(page, "conflicting_span").count(), 0);
  assert.equal(await setting(page, "fields.time.span").inputValue(), "90d");
});

appTest("a span that is left out shows the retention", { design: SHORT_SPAN.replace(', span = "1d"', "") }, async (page) => {
  assert.equal(await setting(page, "fields.time.span").getAttribute("placeholder"), "90d");
});

const BY_THE_SECOND = `version = 1
key = 'md5(int32(device) + int32(time / 1000))[0:4] + int32(device) + int32(time / 1000)'
fields = { device = { type = "integer", min = 1, max = 10_000 }, time = { type = "time" } }
splits = { method = "hex", regions = 20 }
table.retention = "7d"
writes.rate = 1000`;

appTest("a hash of the rest of the key hides none of its collisions", { design: BY_THE_SECOND }, async (page) => {
  // A second's 1,000 writes reach 10,000 × (1 − 0.9999^1000) = 951.7 of the devices.
  assert.match(await finding(page, "key_collisions").innerText(), /of 604,800,000 rows \(4\.83%\)/);
});
