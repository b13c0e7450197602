// Node can read the wasm by itself, so there the package needs no call to `init`.

import { readFileSync } from "node:fs";

import { init } from "./index.js";

await init(readFileSync(new URL("rowkey_bg.wasm", import.meta.url)));

export * from "./index.js";
