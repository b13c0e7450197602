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
  const decoder = new RangeDecoder(input, header.getUint32(14));

  // The state sums up the last few steps: below 7, the last was a literal.
  let state = 0;
  /** The four latest distances, less one. */
  const recent = [0, 0, 0, 0];
  for (let at = 0; at < output.length; ) {
    if (!decoder.bit(IS_MATCH + state)) {
      output[at] = decoder.literal(at ? output[at - 1] : 0, state < 7 ? -1 : output[at - recent[0] - 1]);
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
 * @param {number[]} recent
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

class RangeDecoder {
  /**
   * @param {Uint8Array} input
   * @param {number} code the four bytes that the stream opens with
   */
  constructor(input, code) {
    this.input = input;
    this.next = 18;
    // In a typed array, 32-bit values need no boxing.
    this.registers = Uint32Array.of(0xffffffff, code);
    this.odds = new Uint16Array(LITERAL + 8 * 0x300).fill(1024);
  }

  /** @returns {void} */
  refill() {
    const registers = this.registers;
    if (registers[RANGE] >>> 24) return;
    registers[RANGE] <<= 8;
    registers[CODE] = (registers[CODE] << 8) | this.input[this.next++];
  }

  /**
   * @param {number} index of the probability that the bit is 0, which then adapts
   * @returns {number}
   */
  bit(index) {
    const { registers, odds } = this;
    const bound = Math.imul(registers[RANGE] >>> 11, odds[index]) >>> 0;
    const bit = registers[CODE] < bound ? 0 : 1;
    if (bit) {
      registers[RANGE] -= bound;
      registers[CODE] -= bound;
      odds[index] -= odds[index] >> 5;
    } else {
      registers[RANGE] = bound;
      odds[index] += (2048 - odds[index]) >> 5;
    }
    this.refill();
    return bit;
  }

  /**
   * @param {number} count
   * @returns {number} bits that are as likely 0 as 1
   */
  plainBits(count) {
    const registers = this.registers;
    let value = 0;
    for (; count > 0; count--) {
      registers[RANGE] >>>= 1;
      const bit = registers[CODE] < registers[RANGE] ? 0 : 1;
      if (bit) registers[CODE] -= registers[RANGE];
      value = (value << 1) | bit;
      this.refill();
    }
    return value;
  }

  /**
   * @param {number} table
   * @param {number} count
   * @returns {number} bits that each depend on those before, the highest first
   */
  tree(table, count) {
    let node = 1;
    while (node < 1 << count) node = (node << 1) | this.bit(table + node);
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
   * @param {number} previous the byte before
   * @param {number} predicted the byte that the last match would have gone on with, or -1
   * @returns {number}
   */
  literal(previous, predicted) {
    const table = LITERAL + (previous >> 5) * 0x300;
    let node = 1;
    for (let place = 7, agrees = predicted >= 0; place >= 0; place--) {
      const expected = (predicted >> place) & 1;
      const bit = this.bit(table + node + (agrees ? (1 + expected) << 8 : 0));
      agrees = agrees && bit === expected;
      node = (node << 1) | bit;
    }
    return node & 0xff;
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
