import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";

/** @type {Record<string, string>} */
const TYPES = {
  ".css": "text/css",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/**
 * Serves a folder on loopback, under a path so that nothing can rely on being at the root.
 * `pages` adds files by name, and `headers` go with every answer.
 * @param {string} folder
 * @param {{pages?: Record<string, string>, headers?: Record<string, string>}} [options]
 */
export async function serve(folder, { pages = {}, headers = {} } = {}) {
  const base = "/some/path/";
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url ?? "", "http://127.0.0.1");
    const name = pathname.replace(/\/$/, "/index.html").slice(base.length);
    try {
      const body = pages[name] ?? (await readFile(join(folder, name)));
      response.writeHead(200, { "Content-Type": TYPES[extname(name)] ?? "text/plain", ...headers }).end(body);
    } catch {
      response.writeHead(pathname === "/favicon.ico" ? 204 : 404).end();
    }
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", () => resolve(undefined)));
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return {
    url: `http://127.0.0.1:${port}${base}`,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
