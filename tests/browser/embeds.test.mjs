// Needs dist/rowkey-lab.html: `cargo xtask build --single-file`.

import assert from "node:assert/strict";
import { copyFileSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

import { DIST, NARROW, appTest, assertAccessible, browserTest, fragment, settled } from "./support/harness.mjs";
import { setting, type, verdict } from "./support/page.mjs";
import { file, framed, share } from "./support/share.mjs";

const UNHASHED = file("examples/unhashed.toml");
const POLICY = /^ {4}(default-src .*)$/m.exec(file("docs/embedding.md"))[1];
const HOST = '<!doctype html><html lang="en"><meta charset="utf-8"><title>A wiki</title>';

/** Shows that the app works: it finds the unhashed key's fault, and its fix mends it. */
async function mendUnhashed(page) {
  await settled(page);
  assert.match(await verdict(page), /20 of 40/);
  await page.locator("[data-code=unreachable_regions] .fix").first().click();
  await settled(page);
  assert.match(await verdict(page), /^Even/);
}

browserTest("the single file works alone, from a disk, offline", { offline: true }, async (page) => {
  const folder = mkdtempSync(join(tmpdir(), "rowkey-"));
  process.on("exit", () => rmSync(folder, { recursive: true }));
  copyFileSync(join(DIST, "rowkey-lab.html"), join(folder, "行键 lab.html"));
  await page.goto(pathToFileURL(join(folder, "行键 lab.html")) + fragment({ design: UNHASHED }));
  await mendUnhashed(page);
  assert.ok(page.workers().length > 0);
  assert.match(await (await share(page, "Link")).innerText(), /only on your computer/);
});

browserTest("the site opened from a disk hands over to the single file", {}, async (page) => {
  await page.goto(pathToFileURL(join(DIST, "index.html")) + fragment({ design: UNHASHED }), { waitUntil: "commit" });
  await page.waitForURL(/rowkey-lab\.html#design=/);
  await mendUnhashed(page);
});

for (const name of ["rowkey-lab.html", "index.html"]) {
  const frame = `<iframe sandbox="allow-scripts" width="1300" height="720" src="${name}${fragment({ design: UNHASHED })}">`;
  const options = { pages: { "wiki.html": HOST + frame }, expectedErrors: /Clipboard API has been blocked|clipboard-write/ };
  browserTest(`${name} works in a frame that allows only scripts`, options, async (page, site) => {
    await page.goto(`${site}wiki.html`);
    const app = await framed(page.locator("iframe"));
    await mendUnhashed(app);
    await (await share(app, "Link")).getByRole("button", { name: "Copy" }).click();
    await app.getByRole("button", { name: "Copied" }).waitFor();
    await page.keyboard.press("Escape");
    await app.getByRole("button", { name: "简" }).click();
    assert.match(await verdict(app), /均匀/);
  });
}

const strict = (policy) => ({ design: UNHASHED, headers: { "Content-Security-Policy": policy } });

appTest("the site breaks no rule of the documented policy, on any tab", strict(POLICY), async (page) => {
  await mendUnhashed(page);
  assert.ok(page.workers().length > 0);
  for (const tab of await page.getByRole("tab").all()) {
    await tab.click();
    await settled(page);
  }
  await share(page, "Embed");
});

const noWorkers = { ...strict(POLICY.replace("; worker-src blob:", "")), expectedErrors: /worker.*Content Security/ };
appTest("where a policy forbids workers, the page computes by itself", noWorkers, mendUnhashed);

const inline = strict(POLICY.replaceAll("'self'", "'unsafe-inline'").replace(/connect-src[^;]*;/, ""));
browserTest("the single file needs only inline scripts and styles", { headers: inline.headers }, async (page, site) => {
  await page.goto(`${site}rowkey-lab.html${fragment({ design: UNHASHED })}`);
  await mendUnhashed(page);
});

const noInline = { headers: strict(POLICY).headers, expectedErrors: /Content Security/ };
browserTest("where its script may not run, the single file says so", noInline, async (page, site) => {
  await page.goto(`${site}rowkey-lab.html`);
  assert.match(await page.locator("body").innerText(), /scripts are blocked here/);
});

for (const [panel, path, text, selector, expected] of [
  ["size", "table.data", "6.5T", "output", /^770 regions/],
  ["key", "key", 'md5("a")[0:4] + "!"', ".key", /0cc1\s*!/],
  ["splits", "splits.regions", "4", ".split-keys code", /^40000000\s+80000000\s+c0000000$/],
  ["balance", "key", "md5(msisdn) + time", ".verdict", /^Even/],
]) {
  appTest(`the ${panel} panel is editable, accessible and opens in full`, { design: UNHASHED, panel, viewport: NARROW }, async (page) => {
    await type(page, path, text);
    assert.match(await page.locator(selector).innerText(), expected);
    assert.equal(await page.getByRole("tab").count(), 0);
    assert.ok((await page.evaluate(() => document.documentElement.scrollWidth)) <= NARROW.width);
    await setting(page, path).blur();
    await assertAccessible(page);

    const [full] = await Promise.all([page.waitForEvent("popup"), page.getByRole("link", { name: "Open in full" }).click()]);
    await settled(full);
    assert.ok((await full.getByRole("tab").count()) > 0);
    assert.equal(await setting(full, path).inputValue(), text);
  });
}

appTest("a panel names a fault that it has no box for", { design: 'version = 1\nkey = "md6(x)"', panel: "size" }, async (page) => {
  assert.match(await page.getByRole("alert").innerText(), /key.*md6/);
});

browserTest("a panel with a cut-off link shows no design in its place", {}, async (page, site) => {
  await page.goto(site + fragment({ design: UNHASHED, panel: "size" }).slice(0, -9));
  assert.match(await page.getByRole("alert").innerText(), /cut off/);
  assert.equal(await page.locator("input").count(), 0);
});

const wiki = {};
appTest("the embed codes work as Share writes them", { design: UNHASHED, pages: wiki }, async (page, site) => {
  const dialog = await share(page, "Embed");
  for (const [index, value] of ["balance", "dark", "zh-Hant"].entries()) {
    await dialog.locator("select").nth(index).selectOption(value);
  }
  const [iframe, element] = await dialog.locator("pre").allInnerTexts();
  wiki["wiki.html"] = HOST + iframe + element;
  await page.goto(`${site}wiki.html`);
  for (const selector of ["body > iframe", "rowkey-lab iframe"]) {
    const app = await framed(page.locator(selector).first());
    assert.match(await verdict(app), /不均勻/);
    assert.equal(await app.locator("html").getAttribute("data-theme"), "dark");
  }
});

appTest("markup in the app's address stays text in the embed codes", async (page) => {
  const dialog = await share(page, "Embed");
  await dialog.getByLabel("Address of the app").fill('https://example.org/"><b id=x>/');
  const [iframe, element] = await dialog.locator("pre").allInnerTexts();
  const tags = await page.evaluate(
    (html) => [...new DOMParser().parseFromString(html, "text/html").body.querySelectorAll("*")].map((e) => e.localName),
    iframe + element,
  );
  assert.deepEqual(tags, ["iframe", "script", "rowkey-lab"]);
});

const ELEMENTS = `${HOST}<script src="rowkey-lab.js"></script>
  <style>input, output, iframe { display: none !important } * { color: red !important }</style>
  <rowkey-lab panel="size"><script type="application/toml">
    version = 1
    table.data = "6.5T"
  </script></rowkey-lab>
  <rowkey-lab panel="size" lang="zh-Hans" example="hashed"></rowkey-lab>
  <button>The wiki's own</button>`;

browserTest("several elements share a page, each to itself and as tall as it needs", { pages: { "wiki.html": ELEMENTS } }, async (page, site) => {
  await page.goto(`${site}wiki.html`);
  const entries = await page.evaluate(() => history.length);
  const frames = page.locator("rowkey-lab iframe");
  const [first, second] = [await framed(frames.first()), await framed(frames.last())];
  assert.match(await first.locator("output").innerText(), /^761 regions/);
  await type(first, "table.data", "70G");
  assert.match(await first.locator("output").innerText(), /^8 regions/);
  assert.match(await second.locator("output").innerText(), /40 个 Region/);

  assert.notEqual(await first.locator("output").evaluate((e) => getComputedStyle(e).color), "rgb(255, 0, 0)");
  assert.equal(await page.evaluate(() => document.styleSheets.length + document.adoptedStyleSheets.length), 1);

  const folded = await first.evaluate(() => innerHeight);
  await first.locator("summary").click();
  await first.waitForFunction((less) => innerHeight > less && innerHeight >= document.documentElement.scrollHeight, folded);

  await page.locator("rowkey-lab").last().evaluate((element) => element.setAttribute("panel", "splits"));
  await frames.last().contentFrame().locator(".split-keys").waitFor();
  assert.equal(await page.evaluate(() => history.length), entries);
});
