// Checks what callers pass, so that a slip is an error and never a different answer.

/** Deeper than any design, and so also the end of an object that holds itself. */
const MAX_DEPTH = 16;

export class RowkeyError extends Error {
  name = "RowkeyError";

  /** @param {{ code: string, message: string, setting?: string }} details as the command line's JSON has them */
  constructor({ message, ...details }) {
    super(message);
    Object.assign(this, { setting: null, line: null, span: null, suggestions: [] }, details);
  }
}

/**
 * @param {string} code
 * @param {string} setting
 * @param {string} cause
 * @returns {never}
 */
export function refuse(code, setting, cause) {
  throw new RowkeyError({ code: `argument.${code}`, setting, message: `\`${setting}\`: ${cause}` });
}

/**
 * @param {unknown} value
 * @param {string} name
 * @returns {string}
 */
export function string(value, name) {
  if (typeof value !== "string") refuse("type", name, "This must be a string.");
  return /\p{Surrogate}/u.test(value) ? refuse("half_character", name, "This holds half of a surrogate pair.") : value;
}

/**
 * A file's contents.
 * @param {unknown} value
 * @param {string} name
 * @returns {Uint8Array}
 */
export function bytes(value, name) {
  if (typeof value === "string") return new TextEncoder().encode(value);
  return value instanceof Uint8Array ? value : refuse("type", name, "This must be a string or a Uint8Array.");
}

/**
 * A string, number, bigint or date as the text that a design file would hold.
 * @param {unknown} value
 * @param {string} name
 * @returns {string}
 */
export function scalar(value, name) {
  if (typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER) {
    refuse("unsafe_number", name, "A number this large has lost digits. Pass a bigint or a string.");
  }
  if (value instanceof Date && !Number.isNaN(value.getTime())) return value.toISOString();
  if (["string", "bigint"].includes(typeof value) || Number.isFinite(value)) return string(String(value), name);
  return refuse("type", name, "This must be a string, a number, a bigint or a date.");
}

/**
 * A plain object, which may hold only `names` if they are given.
 * @template T
 * @param {T} value
 * @param {string} name
 * @param {string[]} [names]
 * @returns {T}
 */
export function object(value, name, names) {
  if (Object.prototype.toString.call(value) !== "[object Object]") refuse("type", name, "This must be a plain object.");
  const unknown = names && Object.keys(/** @type {object} */ (value)).find((given) => !names.includes(given));
  return unknown ? refuse("unknown", unknown, `There is no such option. There are: ${names.join(", ")}.`) : value;
}

/**
 * @param {string} path names joined by dots, such as `table.data`
 * @returns {string}
 */
export function settingPath(path) {
  const names = path.split(".", MAX_DEPTH + 1);
  if (names.length > MAX_DEPTH) refuse("too_deep", names.join("."), `Nothing may be nested more than ${MAX_DEPTH} deep.`);
  return path;
}

/**
 * A copy that holds only what JSON can. Bigints and dates become text, which every setting reads.
 * @param {unknown} value
 * @param {string} path
 * @returns {unknown}
 */
export function data(value, path) {
  const inner = (/** @type {unknown} */ item, /** @type {string | number} */ name) =>
    data(item, settingPath(path ? `${path}.${name}` : String(name) || '""'));
  if (Array.isArray(value)) return Array.from(value, inner);
  if (typeof value === "boolean") return value;
  if (typeof value !== "object" || value instanceof Date) {
    const text = scalar(value, path);
    return typeof value === "number" ? value : text;
  }
  const given = Object.entries(object(/** @type {object} */ (value), path)).filter(([, item]) => isGiven(item));
  return Object.fromEntries(given.map(([name, item]) => [name, inner(item, name)]));
}

/**
 * @param {unknown} value TOML, a link, or an object
 * @returns {unknown}
 */
export function design(value) {
  return typeof value === "string" ? string(value, "design") : data(object(value, "design"), "");
}

/**
 * Paths and values in turn, for those of `paths` that `options` gives.
 * @param {Record<string, unknown>} options
 * @param {Record<string, string>} paths the design's setting for each option
 * @returns {string[]}
 */
export function settings(options, paths) {
  const given = Object.entries(paths).filter(([name]) => isGiven(options[name]));
  return given.flatMap(([name, path]) => [path, scalar(options[name], name)]);
}

/**
 * @param {unknown} value
 * @returns {boolean}
 */
export function isGiven(value) {
  return value !== undefined && value !== null;
}
