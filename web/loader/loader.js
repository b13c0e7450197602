// Starts the page's wasm, and then the engine's, here and in workers. This is a classic script, since modules do not
// load from file:// or in a sandboxed frame. `cargo xtask bundle` puts wasm-bindgen's glue in front of it.

/* global pageBindings, engineBindings, ENGINE_INTEGRITY */

/** What the loader can say, in English, Simplified Chinese and Traditional Chinese. */
const WORDS = {
  loading: ["Loading Rowkey Lab…", "正在加载 Rowkey Lab…", "正在載入 Rowkey Lab…"],
  noWasm: [
    "Rowkey Lab needs WebAssembly, which this browser lacks or has switched off. A lockdown or enhanced security mode can be the cause.",
    "Rowkey Lab 需要 WebAssembly，但此浏览器不支持或已将其关闭。锁定模式或增强安全模式可能是原因。",
    "Rowkey Lab 需要 WebAssembly，但此瀏覽器不支援或已將其關閉。封閉模式或增強安全模式可能是原因。",
  ],
  tooOld: [
    "Rowkey Lab needs WebAssembly SIMD, which this browser lacks. Use Chrome 111, Firefox 121, Safari 16.4 or later.",
    "Rowkey Lab 需要 WebAssembly SIMD，但此浏览器不支持。请使用 Chrome 111、Firefox 121、Safari 16.4 或更新的版本。",
    "Rowkey Lab 需要 WebAssembly SIMD，但此瀏覽器不支援。請使用 Chrome 111、Firefox 121、Safari 16.4 或更新的版本。",
  ],
  blocked: [
    "This site's Content-Security-Policy blocks WebAssembly. Add 'wasm-unsafe-eval' to its script-src, or save rowkey-lab.html and open it from your disk.",
    "此网站的 Content-Security-Policy 禁止 WebAssembly。请在 script-src 中加入 'wasm-unsafe-eval'，或保存 rowkey-lab.html 后从本地打开。",
    "此網站的 Content-Security-Policy 禁止 WebAssembly。請在 script-src 中加入 'wasm-unsafe-eval'，或儲存 rowkey-lab.html 後從本機開啟。",
  ],
  failed: ["Rowkey Lab could not load: ", "Rowkey Lab 加载失败：", "Rowkey Lab 載入失敗："],
};

const EMPTY_MODULE = [0, 97, 115, 109, 1, 0, 0, 0];
/** A module whose one function returns `i8x16.splat(0)`. */
const SIMD_MODULE = [...EMPTY_MODULE, 1, 5, 1, 96, 0, 1, 123, 3, 2, 1, 0, 10, 8, 1, 6, 0, 65, 0, 253, 15, 11];

const app = /** @type {HTMLElement} */ (document.getElementById("app"));
const scriptAddress = /** @type {HTMLScriptElement} */ (document.currentScript).src;
/** The single file holds each packed module as base64, in an element whose id is the name of its file. */
const isSingleFile = document.getElementById("app.bin") !== null;

/**
 * Shows a sentence in place of the app.
 * @param {keyof typeof WORDS} name
 * @param {string} detail
 */
function say(name, detail = "") {
  const asked = /[?#&]lang=([\w-]+)/.exec(location.hash + location.search);
  const tag = asked ? asked[1] : navigator.language;
  const language = /^zh.(hant|tw|hk|mo)/i.test(tag) ? 2 : /^zh/i.test(tag) ? 1 : 0;
  const line = document.createElement("p");
  line.className = "boot";
  line.lang = ["en", "zh-Hans", "zh-Hant"][language];
  line.setAttribute("role", name === "loading" ? "status" : "alert");
  line.textContent = WORDS[name][language] + detail;
  app.textContent = "";
  app.append(line);
}

/** @returns {keyof typeof WORDS | null} why the wasm cannot run here */
function obstacle() {
  if (typeof WebAssembly !== "object") return "noWasm";
  try {
    new WebAssembly.Module(new Uint8Array(EMPTY_MODULE));
  } catch {
    return "blocked";
  }
  return WebAssembly.validate(new Uint8Array(SIMD_MODULE)) ? null : "tooOld";
}

/**
 * @param {string} base64
 * @returns {Uint8Array<ArrayBuffer>}
 */
function fromBase64(base64) {
  if (Uint8Array.fromBase64) return Uint8Array.fromBase64(base64);
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return bytes;
}

/**
 * @param {string} name
 * @param {string} integrity
 * @returns {Promise<Response>}
 */
async function packedFile(name, integrity) {
  if (isSingleFile) {
    const element = document.getElementById(name);
    if (!element) throw new Error("the file is cut off");
    element.remove();
    return new Response(fromBase64(element.textContent));
  }
  const response = await fetch(scriptAddress.replace(/app\.js(?=\?|$)/, name), { integrity });
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  return response;
}

/**
 * Loads, unpacks and compiles one of the two modules, each step as the one before goes on.
 * @param {string} name
 * @param {string} [integrity] the checksum that a fetched file must have
 * @returns {Promise<WebAssembly.Module>}
 */
async function compile(name, integrity = "") {
  try {
    const packed = await packedFile(name, integrity);
    const wasm = packed.body?.pipeThrough(new DecompressionStream("deflate"));
    return await WebAssembly.compileStreaming(new Response(wasm, { headers: { "Content-Type": "application/wasm" } }));
  } catch (cause) {
    throw new Error(`${name}: ${cause instanceof Error ? cause.message : cause}`, { cause });
  }
}

/**
 * Waits for the next frame to be drawn. A hidden page draws none.
 * @returns {Promise<void>}
 */
function drawn() {
  return new Promise((resolve) => {
    requestAnimationFrame(() => setTimeout(resolve));
    setTimeout(resolve, 500);
  });
}

/** @returns {Promise<WebAssembly.Module>} */
async function compileEngine() {
  if (isSingleFile && document.readyState === "loading") {
    await new Promise((resolve) => document.addEventListener("readystatechange", resolve, { once: true }));
  }
  // Nothing has to be downloaded, so the first chart may as well have the cores to itself.
  if (isSingleFile) await drawn();
  // A site that is updated meanwhile would give an engine whose answers the page misreads.
  const module = await compile("engine.bin", ENGINE_INTEGRITY);
  globalThis.rowkeyWorker = workerStarter(module);
  return module;
}

/** @type {Promise<WebAssembly.Module> | undefined} */
let engineModule;

/** @returns {Promise<EngineBindings["answer"]>} */
async function startEngine() {
  engineModule ??= compileEngine();
  const engine = engineBindings();
  await engine({ module_or_path: await engineModule });
  return engine.answer;
}

/**
 * The whole of a worker. Its first message is the engine's module, and it replies once that has started.
 * Each later message is a request, whose attached bytes go back with the answer.
 * @param {EngineBindings} engine
 * @returns {void}
 */
function work(engine) {
  onmessage = (first) => {
    engine.initSync({ module: first.data });
    onmessage = ({ data: request }) => {
      const answer = engine.answer(request);
      const lent = request[4];
      postMessage([answer, lent], { transfer: lent ? [answer.buffer, lent] : [answer.buffer] });
    };
    postMessage(null);
  };
}

/**
 * Makes the function that starts a worker, or gives null where workers are denied.
 * @param {WebAssembly.Module} module
 * @returns {() => Worker | null}
 */
function workerStarter(module) {
  const source = `(${work})((${engineBindings})());`;
  const address = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
  let denied = false;
  return () => {
    if (denied) return null;
    try {
      const worker = new Worker(address);
      // A policy's refusal is a plain event; a fault in a running worker is an ErrorEvent.
      worker.addEventListener("error", (event) => (denied = denied || !event.message));
      worker.postMessage(module);
      return worker;
    } catch {
      denied = true;
      return null;
    }
  };
}

/**
 * Tells the page around a frame how tall the app is, so that <rowkey-lab> can fit it.
 * @returns {void}
 */
function reportHeight() {
  const report = () => parent.postMessage({ rowkeyLabHeight: Math.ceil(app.getBoundingClientRect().height) }, "*");
  if (parent !== self) new ResizeObserver(report).observe(app);
}

/** @returns {Promise<void>} */
async function start() {
  if (!isSingleFile && (location.protocol === "file:" || self.origin === "null")) {
    // Neither a local file nor a sandboxed frame may fetch the wasm.
    return location.replace(`rowkey-lab.html${location.search}${location.hash}`);
  }
  const reason = obstacle();
  if (reason) return say(reason);
  say("loading");
  const module = await compile("app.bin");
  globalThis.rowkeyEngine = startEngine;
  app.textContent = "";
  await pageBindings()({ module_or_path: module });
  app.dataset.ready = "";
  reportHeight();
}

start().catch((error) => say("failed", error instanceof Error ? error.message : String(error)));
