// The <rowkey-lab> element, published as rowkey-lab.js beside the site. Each element holds the app in a frame of its
// own, so no style crosses in either direction and any number of them can share a page.
{
  const APP = new URL("index.html", /** @type {HTMLScriptElement} */ (document.currentScript).src);
  const PARAMETERS = ["panel", "theme", "lang", "example", "design"];
  /** In pixels: the full app's height, and a panel's until it has told its own. */
  const HEIGHTS = { app: 760, panel: 320 };

  /** An element's children are not there yet while the parser is inside it. */
  const parsed = new Promise((resolve) =>
    document.readyState === "loading" ? addEventListener("DOMContentLoaded", resolve) : resolve(null),
  );

  /**
   * A design file as the value of a link's `design` parameter.
   * @param {string} toml
   * @returns {Promise<string>}
   */
  const pack = async (toml) => {
    const stream = new Blob([toml]).stream().pipeThrough(new CompressionStream("deflate"));
    const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
    const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
    return `1.${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
  };

  class RowkeyLab extends HTMLElement {
    static observedAttributes = PARAMETERS;

    #frame = document.createElement("iframe");
    /** A constructed sheet is allowed where a policy forbids inline styles. The host page's rules beat it. */
    #sheet = new CSSStyleSheet();
    #address = "";

    constructor() {
      super();
      Object.assign(this.#frame, { title: "Rowkey Lab", allow: "clipboard-write", loading: "lazy" });
      this.attachShadow({ mode: "open" }).adoptedStyleSheets = [this.#sheet];
    }

    /** @returns {void} */
    connectedCallback() {
      addEventListener("message", this.#follow);
      this.#show();
    }

    /** @returns {void} */
    disconnectedCallback() {
      removeEventListener("message", this.#follow);
    }

    /** @returns {void} */
    attributeChangedCallback() {
      if (this.isConnected) this.#show();
    }

    /** @param {MessageEvent} event a panel's height, as its loader posts it */
    #follow = ({ source, data }) => {
      if (source === this.#frame.contentWindow && this.getAttribute("panel")) this.#resize(Number(data.rowkeyLabHeight));
    };

    /** @param {number} height */
    #resize(height) {
      this.#sheet.replaceSync(`
        :host { display: block; height: ${height}px }
        :host([hidden]) { display: none }
        iframe { display: block; width: 100%; height: 100%; border: 0 }`);
    }

    /** @returns {Promise<void>} */
    async #show() {
      await parsed;
      const toml = this.textContent?.trim();
      const written = toml && (await pack(toml));
      const parameters = new URLSearchParams();
      for (const name of PARAMETERS) {
        const value = this.getAttribute(name) || (name === "design" && written);
        if (value) parameters.set(name, value);
      }
      const address = `${APP}#${parameters}`;
      if (address === this.#address) return;
      this.#address = address;
      this.#resize(parameters.has("panel") ? HEIGHTS.panel : HEIGHTS.app);
      // A frame that is put in anew loads afresh and adds nothing to the host page's history.
      this.#frame.remove();
      this.#frame.src = address;
      this.shadowRoot?.append(this.#frame);
    }
  }

  if (!customElements.get("rowkey-lab")) customElements.define("rowkey-lab", RowkeyLab);
}
