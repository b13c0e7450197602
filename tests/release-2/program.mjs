// Uses what release 2 adds to the JavaScript package. The key's time is 2025-01-01 in epoch milliseconds, big-endian.

import assert from "node:assert/strict";

import { check, decode, diff, exportCode, importFile, init, migrate, review } from "rowkey-lab";

await init();

const before = {
  key: 'user + "|" + int64(time)',
  fields: {
    user: { type: "text", pattern: "[a-z]{6}" },
    time: { type: "time" },
    city: { type: "integer", min: 1, max: 500 },
  },
  splits: { method: "hex", regions: 4 },
  table: { name: "visits" },
};
const after = { ...before, key: "md5(user)[0:4] + user + int64(time) + int16(city)" };

const { fields } = decode(before, "annika|\\x00\\x00\\x01\\x94\\x1F\\x29\\x7C\\x00");
assert.deepEqual([fields.user, Date.parse(fields.time)], ["annika", Date.UTC(2025, 0, 1)]);

const changed = diff(before, after);
assert.deepEqual([changed.moved_share, changed.changes[0].code, changed.changes[0].breaking], [1, "keys_moved", true]);
assert.ok(changed.markdown.includes("### Breaking"));

const plan = migrate(before, after, { columns: { city: "d:c" } });
assert.deepEqual([plan.new_table, plan.fields[2]], ["visits_v2", { field: "city", column: "d:c" }]);

const indexed = { ...after, indexes: [{ name: "by_city", key: "int16(city) + int64(time) + user" }] };
assert.deepEqual(check(indexed).indexes.map(({ name, holds }) => [name, holds]), [["by_city", "key"]]);
assert.match(exportCode(indexed, "shell", { table: "by_city" }).code, /^create 'by_city'/);
assert.ok(review(after, "https://example.org/", { beside: [before] }).includes("## Alternatives"));

const sample = "user,time,city\nannika,4/5/2025 10:00:00,7\n";
assert.equal(check(after, { sample, format: "csv", date_order: "dmy" }).summary.rows, 1);
const files = ["create 'a', 'd', SPLITS => ['m']", "k1\nk2\nz3\n"];
assert.equal(importFile(files, { elapsed: "10min" }).files.length, 2);
console.log("done");
