//! Seeded randomness, as pure functions of their inputs.

const GOLDEN: u64 = 0x9E37_79B9_7F4A_7C15;

/// Scrambles 64 bits one to one (the SplitMix64 finaliser).
#[inline(always)]
pub fn mix(mut bits: u64) -> u64 {
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    bits ^ (bits >> 31)
}

/// Draw number `index` of the stream that `seed` starts.
#[inline(always)]
pub fn draw(seed: u64, index: u64) -> u64 {
    mix(seed.wrapping_add(index.wrapping_add(1).wrapping_mul(GOLDEN)))
}

/// Uniform in `0..bound` from random bits: the high half of their product. WebAssembly has no wide
/// multiplication, and `u128` would call a library function.
#[inline(always)]
pub fn below(bits: u64, bound: u64) -> u64 {
    if !cfg!(target_family = "wasm") {
        return ((u128::from(bits) * u128::from(bound)) >> 64) as u64;
    }
    let (a, b, c, d) = (bits >> 32, bits & 0xFFFF_FFFF, bound >> 32, bound & 0xFFFF_FFFF);
    let middle = a * d + ((b * d) >> 32);
    a * c + (middle >> 32) + ((b * c + (middle & 0xFFFF_FFFF)) >> 32)
}

/// Replaces `out` with the draw for each row.
pub fn draw_all(seed: u64, rows: &[u64], out: &mut Vec<u64>) {
    out.clear();
    out.extend(rows.iter().map(|&row| scalar(draw(seed, row))));
}

/// Turns random bits into numbers in `0..bound`.
pub fn below_all(bits: &mut [u64], bound: u64) {
    bits.iter_mut().for_each(|bits| *bits = scalar(below(*bits, bound)));
}

/// Keeps a loop from being vectorised. Processors lack SIMD's 64-bit multiplication, and its emulation is
/// slower than the plain loop.
#[inline(always)]
fn scalar(number: u64) -> u64 {
    std::hint::black_box(());
    number
}

/// A seeded one-to-one map of `0..count` onto itself.
pub struct Shuffle {
    count: u64,
    mask: u64,
    shift: u32,
    keys: [u64; 3],
}

impl Shuffle {
    /// `count` is at least 1.
    pub fn new(count: u64, seed: u64) -> Shuffle {
        let bits = (u64::BITS - (count - 1).leading_zeros()).max(1);
        let keys = [0, 1, 2].map(|round| draw(!seed, round));
        Shuffle { count, mask: u64::MAX >> (64 - bits), shift: bits.div_ceil(2), keys }
    }

    /// Scrambles each number within the next power of two until it is in range again (cycle walking).
    /// Those still outside go on a list, since a branch on it would often be mispredicted.
    pub fn apply(&self, numbers: &mut [u64]) {
        for numbers in numbers.chunks_mut(256) {
            let mut outside: [u8; 256] = std::array::from_fn(|index| index as u8);
            let mut left = numbers.len();
            while left > 0 {
                for place in 0..std::mem::take(&mut left) {
                    let index = outside[place % 256];
                    let number = &mut numbers[usize::from(index)];
                    *number = self.scramble(*number);
                    outside[left % 256] = index;
                    left += usize::from(*number >= self.count);
                }
            }
        }
    }

    #[inline(always)]
    fn scramble(&self, number: u64) -> u64 {
        self.keys.iter().fold(number, |number, key| {
            let product = number.wrapping_add(*key).wrapping_mul(GOLDEN) & self.mask;
            product ^ product >> self.shift
        })
    }
}
