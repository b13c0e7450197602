// Unpacks the wasm. LZMA makes it a fifth smaller than gzip does, on servers that compress and on those that do not,
// and no browser has a decoder built in. This one reads only what `cargo xtask bundle` writes: a `.lzma` file with
// its length in the header, three bits of literal context, and no position bits.

/* exported unpack */

/**
 * @param {Uint8Array<ArrayBuffer>} input
 * @returns {Uint8Array<ArrayBuffer>} the input itself if it is not packed, as in an unoptimised build
 */
function unpack(input) {
  const PROPERTIES = 3;
  if (input[0] !== PROPERTIES) return input;
  const header = new DataView(input.buffer, input.byteOffset);
  const output = new Uint8Array(header.getUint32(5, true));
  const decoder = new RangeDecoder(input, header.getInt32(14));

  // The state sums up the last few steps: below 7, the last was a literal.
  let state = 0;
  /** The four latest distances, less one. */
  const recent = new Int32Array(4);
  for (let at = 0; at < output.length; ) {
    if (!decoder.bit(IS_MATCH + state)) {
      const table = LITERAL + (at ? output[at - 1] >> 5 : 0) * 0x300;
      output[at] = decoder.tree(table, 8, state < 7 ? 0 : 0x100, state < 7 ? 0 : output[at - recent[0] - 1]);
      at++;
      state = state < 4 ? 0 : state < 10 ? state - 3 : state - 6;
      continue;
    }
    let length = 1;
    if (!decoder.bit(IS_REPEAT + state)) {
      length = decoder.length(MATCH_LENGTH);
      promote(recent, 3, decoder.distance(length));
      state = state < 7 ? 7 : 10;
    } else {
      let which = 0;
      while (which < 3 && decoder.bit(WHICH_REPEAT + which * STATES + state)) which++;
      promote(recent, which, recent[which]);
      const long = which > 0 || decoder.bit(IS_LONG_REPEAT + state);
      if (long) length = decoder.length(REPEAT_LENGTH);
      state = state >= 7 ? 11 : long ? 8 : 9;
    }
    for (const end = at + length, back = recent[0] + 1; at < end; at++) output[at] = output[at - back];
  }
  return output;
}

/**
 * Puts a distance first, in place of the one at `index`.
 * @param {Int32Array} recent
 * @param {number} index
 * @param {number} distance
 */
function promote(recent, index, distance) {
  for (; index > 0; index--) recent[index] = recent[index - 1];
  recent[0] = distance;
}

// Where each of the model's tables starts among the probabilities.
const STATES = 12;
const IS_MATCH = 0;
const IS_REPEAT = IS_MATCH + STATES;
const WHICH_REPEAT = IS_REPEAT + STATES;
const IS_LONG_REPEAT = WHICH_REPEAT + 3 * STATES;
const MATCH_LENGTH = IS_LONG_REPEAT + STATES;
const REPEAT_LENGTH = MATCH_LENGTH + 274;
const SLOT = REPEAT_LENGTH + 274;
const NEAR = SLOT + 4 * 64;
const ALIGN = NEAR + 128;
const LITERAL = ALIGN + 16;

const RANGE = 0;
const CODE = 1;
const NEXT = 2;

class RangeDecoder {
  /**
   * @param {Uint8Array} input
   * @param {number} code the four bytes that the stream opens with
   */
  constructor(input, code) {
    this.input = input;
    // In a typed array, 32-bit values need no boxing.
    this.registers = Int32Array.of(-1, code, 18);
    this.odds = new Uint16Array(LITERAL + 8 * 0x300).fill(1024);
  }

  /**
   * @param {number} index of the probability that the bit is 0, which then adapts
   * @returns {number}
   */
  bit(index) {
    return this.tree(index - 1, 1);
  }

  /**
   * @param {number} count
   * @returns {number} bits that are as likely 0 as 1
   */
  plainBits(count) {
    const { registers, input } = this;
    let range = registers[RANGE];
    let code = registers[CODE];
    let value = 0;
    for (; count > 0; count--) {
      range = (range >>> 1) | 0;
      const ones = ~((code - range) >> 31);
      code = (code - (range & ones)) | 0;
      value = (value << 1) - ones;
      if (range >>> 24) continue;
      range <<= 8;
      code = (code << 8) | input[registers[NEXT]++];
    }
    registers[RANGE] = range;
    registers[CODE] = code;
    return value;
  }

  /**
   * A bit cannot be predicted, so it is a mask, `ones`, and never a branch.
   * @param {number} table
   * @param {number} count
   * @param {number} agrees 0x100 for a byte that has tables of its own while it agrees with `predicted`
   * @param {number} predicted the byte that the last match would have gone on with
   * @returns {number} bits that each depend on those before, the highest first
   */
  tree(table, count, agrees = 0, predicted = 0) {
    const { registers, input, odds } = this;
    let range = registers[RANGE];
    let code = registers[CODE];
    let node = 1;
    for (let left = count; left > 0; left--) {
      predicted <<= 1;
      const index = table + agrees + (predicted & agrees) + node;
      const chance = odds[index];
      const bound = Math.imul(range >>> 11, chance);
      const ones = (+(code >>> 0 >= bound >>> 0) << 31) >> 31;
      range = (bound + ((range - bound - bound) & ones)) | 0;
      code = (code - (bound & ones)) | 0;
      odds[index] = chance + (((2048 - chance) >> 5) & ~ones) - ((chance >> 5) & ones);
      node = (node << 1) - ones;
      agrees &= ~(predicted ^ ones);
      if (range >>> 24) continue;
      range <<= 8;
      code = (code << 8) | input[registers[NEXT]++];
    }
    registers[RANGE] = range;
    registers[CODE] = code;
    return node - (1 << count);
  }

  /**
   * @param {number} table
   * @param {number} count
   * @returns {number} as `tree`, the lowest first
   */
  reversedTree(table, count) {
    const bits = this.tree(table, count);
    let value = 0;
    for (let place = 0; place < count; place++) value = (value << 1) | ((bits >> place) & 1);
    return value;
  }

  /**
   * @param {number} table
   * @returns {number}
   */
  length(table) {
    if (!this.bit(table)) return 2 + this.tree(table + 2, 3);
    return this.bit(table + 1) ? 18 + this.tree(table + 18, 8) : 10 + this.tree(table + 10, 3);
  }

  /**
   * @param {number} length
   * @returns {number} less one
   */
  distance(length) {
    const slot = this.tree(SLOT + Math.min(length - 2, 3) * 64, 6);
    if (slot < 4) return slot;
    const bits = (slot >> 1) - 1;
    const base = (2 | (slot & 1)) << bits;
    if (slot < 14) return base + this.reversedTree(NEAR + base - slot, bits);
    return base + (this.plainBits(bits - 4) << 4) + this.reversedTree(ALIGN, 4);
  }
}
