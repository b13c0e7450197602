// The page hashes with WebAssembly's SIMD, which no Rust test runs. Node's MD5 and a plain search give the answer.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";

import { appTest } from "./support/harness.mjs";
import { regionRows } from "./support/page.mjs";

const ROWS = 20_011;
const md5 = (text) => createHash("md5").update(text).digest("hex");
const hashCode = (text) => [...text].reduce((hash, letter) => (Math.imul(hash, 31) + letter.charCodeAt(0)) | 0, 0);
/** Its multiples have 15 to 19 digits, and wrap round to negative ones. */
const STEP = 912_345_678_901_237n;
const FILLER = "x".repeat(52);

const KEYS = {
  "one width": ["md5(pad(id, 11))[0:4] + id", (id) => md5(String(id).padStart(11, "0")).slice(0, 4) + id],
  "widths on both sides of a block's end": [`md5("${FILLER}" + id)[21:]`, (id) => md5(FILLER + id).slice(21)],
  "the hashcode of long numbers": [
    `md5(hashcode(text(id * ${STEP}) + "#" + id))`,
    (id) => md5(String(hashCode(`${BigInt.asIntN(64, BigInt(id) * STEP)}#${id}`))),
  ],
};

for (const [name, [key, build]] of Object.entries(KEYS)) {
  const design = `version = 1
key = '${key}'
fields.id = { type = "sequence", from = 0 }
splits = { method = "hex", regions = 600 }
table.rows = ${ROWS}`;

  appTest(`the page counts MD5 keys as Node does, with ${name}`, { design }, async (page) => {
    const regions = await regionRows(page);
    const expected = regions.map(() => 0);
    for (let id = 0; id < ROWS; id++) {
      const built = build(id);
      expected[regions.findLastIndex((region) => region["Start key"] <= built)]++;
    }
    assert.deepEqual(
      regions.map((region) => Number(region["Rows counted"])),
      expected,
    );
  });
}
