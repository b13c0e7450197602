// What wasm-bindgen makes of crates/wasm/src/lib.rs.

export default function load(options?: { module_or_path: unknown }): Promise<unknown>;
export function size(settings: string[], lang: string): unknown;
export function splits(settings: string[], lang: string): unknown;
export function key(expression: string, values: string[], lang: string): unknown;
export function check(design: unknown, file: Uint8Array | undefined, wholeKeys: boolean, lang: string): unknown;
export function scan(design: unknown, condition: string, sample: Uint8Array | undefined, lang: string): unknown;
export function advise(design: unknown, file: Uint8Array | undefined, wholeKeys: boolean, lang: string): unknown;
export function importFile(file: Uint8Array, table: string | undefined, lang: string): unknown;
export function exportCode(design: unknown, target: string, lang: string): unknown;
export function review(design: unknown, site: string, lang: string): unknown;
export function link(design: unknown, site: string, lang: string): unknown;
export function toToml(design: unknown, edits: unknown, lang: string): unknown;
