// Saves screenshots of dist/ into target/screenshots/: wide and narrow, light and dark.
//
//   node tests/browser/screenshot.mjs [--design FILE] [--lang zh-Hans] [--panel NAME] [--click TEXT]…
//                                     [--only wide-dark] [--first-screen]

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";

import { DIST, NARROW, ROOT, WIDE, fragment, launch, settled } from "./support/browser.mjs";
import { serve } from "./support/server.mjs";

const text = { type: "string" };
const { values } = parseArgs({
  options: {
    design: text,
    lang: text,
    panel: text,
    only: text,
    click: { ...text, multiple: true },
    "first-screen": { type: "boolean" },
  },
});
const design = values.design && readFileSync(values.design, "utf8");

const server = await serve(DIST);
const browser = await launch();
try {
  const page = await browser.newPage({ viewport: WIDE, reducedMotion: "reduce" });
  page.on("console", (message) => console.log(`console: ${message.text()}`));
  page.on("pageerror", (error) => console.log(`error: ${error}`));
  await page.goto(server.url + fragment({ design, lang: values.lang, panel: values.panel }));
  await settled(page);
  for (const name of values.click ?? []) {
    await page.locator("button, summary, a, label, [role=tab]").filter({ hasText: name, visible: true }).first().click();
    await settled(page);
  }
  for (const [size, viewport] of Object.entries({ wide: WIDE, narrow: NARROW })) {
    for (const colorScheme of ["light", "dark"]) {
      const name = `${size}-${colorScheme}`;
      if (!name.includes(values.only ?? "")) continue;
      await page.setViewportSize(viewport);
      await page.emulateMedia({ colorScheme });
      await settled(page);
      const path = join(ROOT, "target", "screenshots", `${name}.png`);
      await page.screenshot({ path, fullPage: !values["first-screen"] });
      console.log(path);
    }
  }
} finally {
  await browser.close();
  server.close();
}
