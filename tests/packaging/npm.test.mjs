// Installs the tarball of `cargo xtask npm` into a folder outside the checkout, and uses it from there.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";

import { ROOT, browserTest } from "../browser/support/harness.mjs";
import { file } from "../browser/support/share.mjs";
import { scratch } from "./scratch.mjs";

const packed = join(ROOT, "target", "npm");
const project = scratch();
project.write("package.json", '{ "type": "module" }');
project.run("npm", "install", "--offline", join(packed, readdirSync(packed).find((name) => name.endsWith(".tgz"))));
project.write("api.js", 'export * from "rowkey-lab";');
const lab = await import(pathToFileURL(join(project.path, "api.js")));

const UNHASHED = file("examples/unhashed.toml");
const QUARTERS = { key: "id", splits: { method: "hex", regions: 4 } };
const PAIR = { key: 'a + "|" + b', fields: { a: { type: "text", pattern: "[a-z]{3}" }, b: { type: "uuid" } } };
const LISTING = file("tests/pastes/recorded/list_regions_hex40.txt");

function refusal(work) {
  try {
    work();
  } catch (error) {
    assert.ok(error instanceof lab.RowkeyError && error instanceof Error, error);
    return error;
  }
  assert.fail("nothing was thrown");
}

test("the manual's example gives what its comments say", () => {
  const example = /```js\n(.*?)```/s.exec(file("docs/javascript.md"))[1];
  const checked = example.replace(/^(.+); \/\/ (.+)$/gm, "assert.deepEqual($1, $2); console.log(1);");
  project.write("example.js", `import assert from "node:assert/strict";\n${checked}`);
  assert.equal(project.run("node", "example.js"), "1\n".repeat(6));
});

for (const release of ["release-1", "release-2"]) {
  test(`a program written against ${release} still works`, () => {
    project.write(`${release}.mjs`, file(`tests/${release}/program.mjs`));
    assert.equal(project.run("node", `${release}.mjs`), "done\n");
  });
}

test("a design gives the same plain report as text and as a link", () => {
  const report = lab.check(UNHASHED);
  assert.equal(report.regions.filter((region) => region.unreachable).length, 20);
  assert.deepEqual(JSON.parse(JSON.stringify(report)), report);
  assert.deepEqual(lab.check(lab.link(UNHASHED, "https://example.org/")), report);
  assert.match(lab.check(UNHASHED, { lang: "zh-TW" }).verdict.message, /均勻/);
});

test("64-bit numbers keep every digit, or are refused", () => {
  assert.equal(lab.key("text(n)", { n: -(2n ** 63n) }).key, "-9223372036854775808");
  assert.equal(lab.key("reverse_time(t)", { t: new Date(1501597614645) }).key, String(2n ** 63n - 1n - 1501597614645n));
  assert.match(lab.toToml({ fields: { n: { max: 2n ** 63n - 1n } } }), /9223372036854775807/);
  const written = lab.check({ ...PAIR, table: { data: 100n << 50n } }).growth.written_bytes;
  assert.ok(typeof written === "string" && BigInt(written) >= 100n << 50n, written);
  assert.equal(refusal(() => lab.key("text(n)", { n: 2 ** 53 })).code, "argument.unsafe_number");
  assert.equal(refusal(() => lab.check({ fields: { n: { max: 2 ** 60 } } })).setting, "fields.n.max");
});

test("errors name the place and suggest a remedy", () => {
  const { setting, line, span, suggestions } = refusal(() => lab.check('version = 1\n\nkey = "md6(\\"a\\")"'));
  assert.deepEqual([setting, line, span, suggestions], ["key", 3, { start: 0, end: 3 }, ["md5"]]);
  assert.equal(refusal(() => lab.size({ data: "6,500G" })).setting, "table.data");
});

test("a wrong argument is refused, and the package works afterwards", () => {
  const circular = {};
  circular.table = circular;
  for (const [code, work] of [
    ["unknown", () => lab.size({ data: "1T", regionSize: "1G" })],
    ["missing", () => lab.size({ daily: "1T" })],
    ["type", () => lab.check()],
    ["type", () => lab.check({ table: new Map() })],
    ["type", () => lab.key("n", { n: NaN })],
    ["type", () => lab.splits("hex")],
    ["too_deep", () => lab.check(circular)],
    ["too_deep", () => lab.check({ ["a.".repeat(100_000)]: 1 })],
    ["too_deep", () => lab.toToml({}, { edits: [{ setting: "a.".repeat(100_000), value: 1 }] })],
    ["half_character", () => lab.key("a", { a: "😀".slice(1) })],
    ["unknown", () => lab.splits("manual", 4)],
    ["conflict", () => lab.check(QUARTERS, { keys: "a", sample: "a" })],
  ]) {
    assert.equal(refusal(work).code, `argument.${code}`);
  }
  assert.equal(lab.size({ data: 70n << 30n }).regions, 8);
});

test("real rows are counted, from text or from gzipped GBK", () => {
  const counts = (options) => lab.check(QUARTERS, options).regions.map((region) => region.rows);
  assert.deepEqual(counts({ keys: "0a\n1b\n9c\nff\n" }), [2, 0, 1, 1]);
  const names = ["\xbb\xaa\xce\xaa\xca\xd6\xbb\xfa", "\xc1\xaa\xcf\xeb\xb1\xca\xbc\xc7\xb1\xbe\xb5\xe7\xc4\xd4"];
  const gbk = Buffer.from(`id,name\n0a,${names[0]}\n5b,${names[1]}\n`, "latin1");
  assert.deepEqual(counts({ sample: gzipSync(gbk) }), [1, 1, 0, 0]);
  assert.deepEqual(lab.importFile(gbk).columns[1].first, ["华为手机", "联想笔记本电脑"]);
  assert.throws(() => lab.importFile("Why is this table hot?"), /looks like prose/);
  assert.deepEqual(lab.importFile("Why is this table hot?", { format: "keys" }).keys, ["Why is this table hot?"]);
  assert.throws(() => lab.importFile("a", { date_order: "ydm" }), /dmy/);
});

test("listings, scans, advice, code and reviews are offered", () => {
  assert.equal(lab.importFile(LISTING).regions[1].start, "06666666");
  assert.deepEqual(lab.scan(PAIR, "a = 'abc'").ranges, [{ start: "abc|", stop: "abc}" }]);
  const sample = "a,b\n" + ["abc", "abd", "abc"].map((a) => `${a},${crypto.randomUUID()}\n`).join("");
  assert.equal(lab.scan(PAIR, "a = 'abc'", { sample }).trial.wanted, 2);
  assert.equal(lab.check(lab.advise(UNHASHED).candidates[0].design).summary.empty_regions, 0);
  assert.match(lab.exportCode(UNHASHED, "shell").code, /NUMREGIONS => 40/);
  assert.match(lab.review(UNHASHED, "https://example.org/"), /\]\(https:\/\/example\.org\/#design=1\./);
});

test("the types fit real results exactly, and refuse misuse", () => {
  const results = [
    ["Size", lab.size({ data: "1T", heap: "16G" })],
    ["Splits", lab.splits("uniform", 3)],
    ["Key", lab.key("hashcode(a) % 4", { a: "x" })],
    ["Report", lab.check(UNHASHED)],
    ["Report", lab.check({})],
    ["Report", lab.check(QUARTERS, { keys: "0a\n9c\n" })],
    ["Plan", lab.scan(PAIR, "a = 'abc'")],
    ["Plan", lab.scan(PAIR, "b = ?")],
    ["Advice", lab.advise(UNHASHED)],
    ["Imported", lab.importFile(LISTING)],
    ["Imported", lab.importFile("id,n\na,1\nb,2\n")],
    ["Imported", lab.importFile("0a\n9c\n")],
    ["Code", lab.exportCode(UNHASHED, "java")],
  ];
  // An object literal may hold neither more nor less than its type.
  const literals = results.map(([type, value], n) => `const r${n}: lab.${type} = ${JSON.stringify(value, null, 1)};`);
  const misuse = '// @ts-expect-error\nlab.splits("octal", 4);';
  project.write("use.ts", ['import * as lab from "rowkey-lab";', ...literals, misuse].join("\n"));
  const tsc = join(dirname(createRequire(import.meta.url).resolve("typescript/package.json")), "bin", "tsc");
  assert.equal(project.run("node", tsc, "--strict", "--noEmit", "--module", "nodenext", "use.ts"), "");
});

const served = { folder: project.path, pages: { "index.html": "<!doctype html><title>A page</title>" } };
browserTest("the package works in a browser, once it is loaded", served, async (page, site) => {
  await page.goto(site);
  const answers = await page.evaluate(async () => {
    const { init, size } = await import("./node_modules/rowkey-lab/index.js");
    const early = await Promise.resolve({ data: "1T" }).then(size).catch((error) => error.code);
    await init();
    return [early, size({ data: "6.5T" }).regions];
  });
  assert.deepEqual(answers, ["not_loaded", 761]);
});

test("a change of key is breaking, a key is read back, and a migration is planned", () => {
  const calls = file("examples/calls.toml");
  const rehashed = calls.replace("md5", "sha1");
  assert.deepEqual(lab.diff(calls, calls).changes, []);
  const { moved_share, changes } = lab.diff(calls, rehashed);
  assert.ok(moved_share > 0.99 && changes[0].breaking);
  assert.equal(lab.decode(calls, "41c11877721065620260801142654645").fields.phone, "18777210656");
  assert.match(lab.migrate(calls, rehashed).files.map(({ code }) => code).join(), /create 'calls_v2'/);
});

test("second tables, periods, waivers and rates are in the package", () => {
  const orders = file("examples/second-table.toml");
  const report = lab.check(orders);
  assert.deepEqual([report.totals.tables, report.queries[1].table], [3, "orders_by_customer"]);
  assert.ok(report.findings.some(({ allowed }) => allowed === "The monthly audit"));
  assert.equal(lab.exportCode(orders, "shell").code.match(/^create /gm).length, 3);
  assert.match(lab.review(orders, "https://example.org/"), /Finance asked/);
  assert.equal(lab.check(file("examples/daily-tables.toml")).periods.tables, 7);
  const listings = ["first", "second"].map((name) => file(`tests/faults/incident/list-regions-${name}.txt`));
  assert.ok(Math.abs(lab.importFile(listings, { elapsed: "10min" }).regions[0].requests_per_second - 4292 / 600) < 0.01);
});
