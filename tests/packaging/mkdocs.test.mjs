import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";

import { executable } from "../browser/support/browser.mjs";
import { DIST, browserTest, fragment } from "../browser/support/harness.mjs";
import { type, verdict } from "../browser/support/page.mjs";
import { file, framed } from "../browser/support/share.mjs";
import { scratch } from "./scratch.mjs";

const link = fragment({ design: file("examples/unhashed.toml"), panel: "balance" });
const wiki = scratch();
cpSync(DIST, join(wiki.path, "docs", "rowkey-lab"), { recursive: true });
wiki.write("mkdocs.yml", `
site_name: Wiki
# The theme would fetch its highlighter from elsewhere.
theme: { name: mkdocs, highlightjs: false }
extra_javascript:
  - rowkey-lab/rowkey-lab.js
`);
wiki.write("docs/index.md", "# Home\n");
wiki.write("docs/tables/calls.md", `# Calls

<div><rowkey-lab panel="size"><script type="application/toml">
version = 1

# Not a heading.
[table]
data = "6.5T"
</script></rowkey-lab></div>

<iframe id="plain" width="100%" height="640" src="../../rowkey-lab/${link}"></iframe>
`);
wiki.run(executable("MKDOCS", ["mkdocs"]), "build", "--strict");

browserTest("the element and the iframe work in a MkDocs site", { folder: join(wiki.path, "site") }, async (page, site) => {
  await page.goto(`${site}tables/calls/`);
  const size = await framed(page.locator("rowkey-lab iframe"));
  assert.match(await size.locator("output").innerText(), /^761 regions/);
  await type(size, "table.data", "70G");
  assert.match(await size.locator("output").innerText(), /^8 regions/);
  assert.match(await verdict(await framed(page.locator("#plain"))), /20 of 40/);
});
