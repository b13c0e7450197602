//! Seeded randomness, as pure functions of their inputs.

use wide::u32x4;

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
    if c == 0 {
        return (a * d + ((b * d) >> 32)) >> 32;
    }
    // Otherwise LLVM recognises the idiom, and puts the call back.
    let middle = std::hint::black_box(a * d + ((b * d) >> 32));
    a * c + (middle >> 32) + ((b * c + (middle & 0xFFFF_FFFF)) >> 32)
}

/// Replaces `out` with the draw for each row.
pub fn draw_all(seed: u64, rows: &[u64], out: &mut Vec<u64>) {
    out.clear();
    out.extend(rows.iter().map(|&row| scalar(draw(seed, row))));
}

/// The place and value of each row's draw that is at most `most`.
pub fn low_draws(seed: u64, rows: &[u64], most: u64) -> Vec<(usize, u64)> {
    let draws = rows.iter().map(|&row| scalar(draw(seed, row))).enumerate();
    draws.filter(|&(_, bits)| bits <= most).collect()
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
        if self.count > u32::MAX.into() {
            return numbers.iter_mut().for_each(|number| *number = self.walk(*number));
        }
        for numbers in numbers.chunks_mut(256) {
            let mut places: [u8; 256] = std::array::from_fn(|place| place as u8);
            let mut outside = [0; 256];
            outside.iter_mut().zip(&*numbers).for_each(|(narrow, &number)| *narrow = number as u32);
            let mut left = numbers.len();
            while left > 0 {
                self.scramble_narrow(&mut outside[..left.next_multiple_of(4)]);
                for index in 0..std::mem::take(&mut left) {
                    let (place, number) = (places[index % 256], outside[index % 256]);
                    numbers[usize::from(place)] = number.into();
                    (places[left % 256], outside[left % 256]) = (place, number);
                    left += usize::from(number >= self.count as u32);
                }
            }
        }
    }

    fn walk(&self, mut number: u64) -> u64 {
        loop {
            number = self.scramble(number);
            if number < self.count {
                return number;
            }
        }
    }

    /// [`Shuffle::scramble`] four at a time, when the mask leaves only the low 32 bits.
    fn scramble_narrow(&self, numbers: &mut [u32]) {
        let low = |bits: u64| u32x4::splat(bits as u32);
        for numbers in numbers.as_chunks_mut().0 {
            let round = |numbers: u32x4, key: &u64| {
                let product = ((numbers + low(*key)) * low(GOLDEN)) & low(self.mask);
                product ^ product >> self.shift
            };
            *numbers = self.keys.iter().fold(u32x4::from_array(*numbers), round).to_array();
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

/// `size` neighbouring numbers that are equally likely.
#[derive(Clone, Copy)]
pub struct Run {
    pub first: u64,
    pub size: u64,
}

/// An entry of Walker's alias table. Below the threshold it gives its own run, and else the other.
pub struct Slot {
    pub threshold: u64,
    pub own: Run,
    pub other: Run,
}

/// Turns random bits into numbers by an alias table.
pub fn pick_all(slots: &[Slot], bits: &mut [u64]) {
    let count = slots.len() as u64;
    for bits in bits {
        let slot = &slots[below(*bits, count) as usize];
        let run = std::hint::select_unpredictable(bits.wrapping_mul(count) < slot.threshold, &slot.own, &slot.other);
        *bits = scalar(run.first + below(mix(*bits), run.size));
    }
}
