/** Evaluates wasm-bindgen's `no-modules` glue and gives the function that starts the wasm. */
declare const bindings: () => (options: { module_or_path: WebAssembly.Module }) => Promise<unknown>;

/** Starts a worker that runs the page's wasm, or gives null where workers are denied. */
declare var rowkeyWorker: () => Worker | null;

interface Uint8ArrayConstructor {
  /** Absent from browsers before 2025. */
  fromBase64?(text: string): Uint8Array<ArrayBuffer>;
}
