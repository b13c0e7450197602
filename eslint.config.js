import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["dist/", "**/target/"] },
  js.configs.recommended,
  {
    // Tests and benchmarks run in Node and send functions to the page.
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
    rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" },
  },
  {
    files: ["web/loader/*.js"],
    languageOptions: { sourceType: "script" },
  },
];
