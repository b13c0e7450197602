import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";

import { appTest, assertAccessible, download, settled } from "./support/harness.mjs";
import { type } from "./support/page.mjs";

async function choose(page, target) {
  await page.getByRole("tab", { name: "Code" }).click();
  await page.getByRole("group", { name: "What to export" }).getByRole("button", { name: target, exact: true }).click();
  await settled(page);
}

const panel = (page) => page.getByRole("tabpanel");
const saved = (page) => download(page, panel(page).getByRole("button", { name: "Download" }));

appTest("each target downloads under its own name", {}, async (page) => {
  for (const [target, file, text] of [
    ["HBase shell", "test_create.rb", "create 'ns_boco:test'"],
    ["SPLITS_FILE", "test_splits.txt", "06666666\n0ccccccc\n"],
    ["Java", "TestKey.java", "public static byte[] build(String msisdn, long time)"],
    ["Python", "test_key.py", "def build(msisdn: str, time: int) -> bytes:"],
    ["Java Admin", "TestTable.java", "admin.createTable(table, splitKeys());"],
    ["Spark SQL", "test_spark.sql", "AS rowkey"],
    ["Phoenix", "test_phoenix.sql", 'CREATE TABLE "ns_boco"."test"'],
    ["Bigtable", "test_cbt.sh", "cbt createtable ns_boco.test"],
  ]) {
    await choose(page, target);
    const code = await saved(page);
    assert.equal(code.name, file);
    assert.ok(code.text.includes(text), code.text);
  }
  await assertAccessible(page);
});

appTest("the page's Python follows an edit, and runs", {}, async (page) => {
  await choose(page, "Python");
  await type(page, "key", 'sha1(msisdn)[0:3] + "<b>键" + msisdn');
  const { text } = await saved(page);
  const printed = execFileSync("python3", ["-"], { input: `${text}\nprint(build("18777210656").hex())` }).toString();
  const key = `${createHash("sha1").update("18777210656").digest("hex").slice(0, 3)}<b>键18777210656`;
  assert.deepEqual(printed.trim().split(/\r?\n/), ["The self-check passed.", Buffer.from(key).toString("hex")]);
  assert.equal(await panel(page).locator("pre b").count(), 0);
});

const UNSPLIT = `version = 1
key = "phoenix_salt(id, 8) + id"
[fields]
id = { type = "uuid" }`;

appTest("a target that cannot express the design says why, and offers the mend", { design: UNSPLIT }, async (page) => {
  await choose(page, "SPLITS_FILE");
  assert.match(await panel(page).innerText(), /no split keys/);
  await choose(page, "Phoenix");
  assert.match(await panel(page).getByRole("alert").innerText(), /its 8 buckets/);
  assert.equal(await panel(page).locator("pre").count(), 0);
  await panel(page).getByRole("button", { name: "buckets" }).click();
  await settled(page);
  assert.match(await panel(page).locator("pre").innerText(), /SALT_BUCKETS = 8/);
});
