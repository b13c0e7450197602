/**
 * Prints a Markdown table, whose first line is its heading.
 * @param {string[][]} lines
 */
export function table([heading, ...lines]) {
  const rule = heading.map((_, column) => (column ? "--:" : "---"));
  console.log([heading, rule, ...lines].map((cells) => `| ${cells.join(" | ")} |\n`).join(""));
}

/** @param {number} ratio */
export function times(ratio) {
  return `${ratio.toFixed(ratio < 2 ? 2 : 1)}×`;
}
