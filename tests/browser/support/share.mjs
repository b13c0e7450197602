// The Share dialog and the files that tests of links and embeds use.

import { readFileSync } from "node:fs";
import { join } from "node:path";

import { ROOT, settled } from "./browser.mjs";

/** The text of a file of the project. */
export function file(path) {
  return readFileSync(join(ROOT, path), "utf8");
}

/** Opens the dialog, unless it is open, at one of its panes. */
export async function share(page, pane) {
  const dialog = page.getByRole("dialog", { name: "Share" });
  if (!(await dialog.count())) await page.getByRole("button", { name: "Share", exact: true }).click();
  await dialog.getByRole("group").getByRole("button", { name: pane, exact: true }).click();
  await settled(page);
  return dialog;
}

/** The app inside an iframe, once it has settled. `locator` finds the iframe. */
export async function framed(locator) {
  await locator.scrollIntoViewIfNeeded();
  const frame = await (await locator.elementHandle()).contentFrame();
  await settled(frame);
  return frame;
}
