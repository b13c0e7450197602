//! The 32-bit hashes of Java, Spark and HBase. They are written out because each departs from the
//! published algorithm that libraries follow, mostly by reading bytes as signed.

pub use rowkey_kernel::strings::poly31;

/// `String.hashCode` of UTF-8 text, carried on from that of the text before it.
pub fn java_string(before: i32, text: &[u8]) -> i32 {
    if text.is_ascii() {
        return poly31(before, text);
    }
    let step = |hash: i32, unit: u16| hash.wrapping_mul(31).wrapping_add(unit.into());
    String::from_utf8_lossy(text).encode_utf16().fold(before, step)
}

fn signed(byte: u8) -> u32 {
    byte as i8 as u32
}

/// Up to four bytes, little-endian.
fn word(bytes: &[u8]) -> u32 {
    bytes.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte))
}

fn murmur3_scramble(word: u32) -> u32 {
    word.wrapping_mul(0xCC9E_2D51).rotate_left(15).wrapping_mul(0x1B87_3593)
}

fn murmur3_round(hash: u32, word: u32) -> u32 {
    (hash ^ murmur3_scramble(word)).rotate_left(13).wrapping_mul(5).wrapping_add(0xE654_6B64)
}

fn murmur3_with_tail(bytes: &[u8], seed: i32, add_tail: fn(u32, &[u8]) -> u32) -> i32 {
    let (words, tail) = bytes.as_chunks();
    let hash = words.iter().fold(seed as u32, |hash, &word| murmur3_round(hash, u32::from_le_bytes(word)));
    let hash = add_tail(hash, tail) ^ bytes.len() as u32;
    let hash = (hash ^ hash >> 16).wrapping_mul(0x85EB_CA6B);
    let hash = (hash ^ hash >> 13).wrapping_mul(0xC2B2_AE35);
    (hash ^ hash >> 16) as i32
}

/// MurmurHash3 x86_32.
pub fn murmur3(bytes: &[u8], seed: i32) -> i32 {
    murmur3_with_tail(bytes, seed, |hash, tail| hash ^ murmur3_scramble(word(tail)))
}

/// Spark's MurmurHash3, which gives each signed byte of the tail a whole round.
pub fn spark(bytes: &[u8], seed: i32) -> i32 {
    murmur3_with_tail(bytes, seed, |hash, tail| tail.iter().fold(hash, |hash, &byte| murmur3_round(hash, signed(byte))))
}

/// HBase's `MurmurHash`: version 2, with a signed tail.
pub fn hbase_murmur(bytes: &[u8], seed: i32) -> i32 {
    const M: u32 = 0x5BD1_E995;
    let (words, tail) = bytes.as_chunks();
    let mut hash = words.iter().fold(seed as u32 ^ bytes.len() as u32, |hash, &word| {
        let word = u32::from_le_bytes(word).wrapping_mul(M);
        hash.wrapping_mul(M) ^ (word ^ word >> 24).wrapping_mul(M)
    });
    if !tail.is_empty() {
        hash = (hash ^ tail.iter().rev().fold(0, |word, &byte| word << 8 ^ signed(byte))).wrapping_mul(M);
    }
    let hash = (hash ^ hash >> 13).wrapping_mul(M);
    (hash ^ hash >> 15) as i32
}

/// HBase's `JenkinsHash`: lookup3's `hashlittle`.
pub fn hbase_jenkins(bytes: &[u8], seed: i32) -> i32 {
    let mut state = [0xDEAD_BEEF_u32.wrapping_add(bytes.len() as u32).wrapping_add(seed as u32); 3];
    for (index, block) in bytes.chunks(12).enumerate() {
        state.iter_mut().zip(block.chunks(4)).for_each(|(lane, bytes)| *lane = lane.wrapping_add(word(bytes)));
        if 12 * (index + 1) < bytes.len() {
            for bits in [4, 6, 8, 16, 19, 4] {
                let [a, b, c] = state;
                state = [b, c.wrapping_add(b), a.wrapping_sub(c) ^ c.rotate_left(bits)];
            }
        } else {
            for bits in [14, 11, 25, 16, 4, 14, 24] {
                let [a, b, c] = state;
                state = [b, (c ^ b).wrapping_sub(b.rotate_left(bits)), a];
            }
            return state[1] as i32;
        }
    }
    state[2] as i32
}
