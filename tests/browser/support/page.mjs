// What a user does on the page, for tests of any tab.

import { download, settled } from "./harness.mjs";

/** The box that edits a setting of the design. */
export function setting(page, path) {
  return page.locator(`[data-path="${path}"]`);
}

/** Replaces a setting's text, and waits for the result. */
export async function type(page, path, text) {
  await setting(page, path).fill(text);
  await settled(page);
}

export async function openExample(page, title) {
  await page.getByRole("button", { name: "Examples" }).click();
  await page.getByRole("menuitem", { name: title }).first().click();
  await settled(page);
}

export function verdict(page) {
  return page.locator(".verdict").innerText();
}

/** The Regions tab's table, whole, as an object a row. Its keys must hold no comma. */
export async function regionRows(page) {
  const button = page.locator("[data-table=regions]").getByRole("button", { name: "CSV", exact: true });
  const { text } = await download(page, button);
  const [names, ...rows] = text.trim().split("\r\n").map((line) => line.split(","));
  return rows.map((cells) => Object.fromEntries(names.map((name, index) => [name, cells[index]])));
}
