// Counting in workers, and without them.

import assert from "node:assert/strict";

import { appTest, browserTest, settled } from "./support/harness.mjs";
import { regionRows, setting, type, verdict } from "./support/page.mjs";

const SET_UPS = {
  "one core": () => Object.defineProperty(navigator, "hardwareConcurrency", { value: 1 }),
  "five cores": () => Object.defineProperty(navigator, "hardwareConcurrency", { value: 5 }),
  "workers refused": () => delete window.Worker,
  "workers that fail to start": () => {
    window.Worker = class extends EventTarget {
      postMessage() {
        setTimeout(() => this.dispatchEvent(new Event("error")));
      }
      terminate() {}
    };
  },
};

browserTest("the counts are the same with any number of workers, or none", {}, async (first, site) => {
  const tables = [];
  for (const [name, setUp] of Object.entries(SET_UPS)) {
    const page = await first.context().newPage();
    await page.addInitScript(setUp);
    await page.goto(site);
    await settled(page);
    assert.equal(page.workers().length > 0, name.includes("core"), name);
    tables.push(await regionRows(page));
    assert.deepEqual(tables.at(-1), tables[0], name);
    await page.close();
  }
  assert.ok(tables[0].every((row) => Number(row["Rows counted"]) > 2_500));
});

appTest("a long count shows progress, and the newest edit cancels it", async (page) => {
  await type(page, "key", "sha256(sha256(sha256(sha256(msisdn + time))))");
  await setting(page, "splits.regions").fill("100000");
  await page.locator(".balance progress").waitFor();
  await type(page, "splits.regions", "7");
  assert.equal((await regionRows(page)).length, 7);
  assert.match(await verdict(page), /^Even/);
  assert.equal(await page.locator(".balance progress").count(), 0);
});

browserTest("a worker that crashes is owned up to, and replaced", {}, async (page, site) => {
  await page.addInitScript(() => {
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (message, transfer) {
      if (!window.crashing || message[0] !== "REPORT") return post.call(this, message, transfer);
      setTimeout(() => this.dispatchEvent(new ErrorEvent("error", { message: "unreachable" })));
    };
  });
  await page.goto(site);
  await settled(page);
  await page.evaluate(() => (window.crashing = true));
  await type(page, "splits.regions", "50");
  assert.match(await page.getByRole("alert").innerText(), /findings may be missing/);

  await page.evaluate(() => (window.crashing = false));
  await type(page, "splits.regions", "60");
  assert.equal(await page.getByRole("alert").count(), 0);
  assert.equal((await regionRows(page)).length, 60);
});
