//! Finds the region of each key, mostly without a search.
//!
//! A key's *head* is its eight bytes after the prefix that all splits share, padded with zeros. The
//! head's first bytes pick a cell of a table, which gives the first split that is not in an earlier
//! cell. One comparison of heads settles nearly every key, and the rest get a binary search.

use std::cmp::Ordering;

use crate::Strings;

/// How many of a head's bytes can pick a cell.
const DEPTH: usize = 4;
const CELLS_PER_SPLIT: usize = 16;
const MIN_CELLS: usize = 8192;
const MAX_CELLS: usize = 1 << 18;

pub struct Locator<'a> {
    /// Sorted, and none is empty.
    splits: Strings<'a>,
    shared: &'a [u8],
    /// What each of the first bytes adds to a cell's number.
    steps: Box<[[u32; 256]; DEPTH]>,
    /// By cell, how many splits are in earlier cells.
    earlier: Vec<u32>,
    /// By split, with one more that no key passes.
    bounds: Vec<Bound>,
}

#[derive(Clone, Copy)]
struct Bound {
    /// A key with a smaller head is before the split.
    head: u64,
    /// A key with a larger head than this is at or after the split.
    unsure: u64,
}

impl<'a> Locator<'a> {
    pub fn new(splits: Strings<'a>) -> Locator<'a> {
        let first = &splits.data[..splits.ends.first().map_or(0, |&end| end as usize - 1)];
        let last = &splits.data[splits.spans().last().map_or(0, |span| span.0)..];
        let shared = &first[..first.iter().zip(last).take_while(|(a, b)| a == b).count()];
        let bound = |(start, end): (usize, usize)| {
            let head = head(splits, start + shared.len(), end);
            // An equal head proves nothing if the split goes on, or if padding could pass for its last byte.
            let is_whole = end - start <= shared.len() + 8 && splits.data[end - 1] != 0;
            Bound { head, unsure: head - u64::from(is_whole) }
        };
        let mut bounds: Vec<Bound> = splits.spans().map(bound).collect();
        let (steps, cells) = steps(&bounds);
        let mut earlier = Vec::with_capacity(cells + 1);
        for (index, bound) in (0..).zip(&bounds) {
            earlier.resize(cell(&steps, bound.head) + 1, index);
        }
        earlier.resize(cells + 1, bounds.len() as u32);
        bounds.push(Bound { head: u64::MAX, unsure: u64::MAX });
        Locator { splits, shared, steps, earlier, bounds }
    }

    /// Adds each key to its region's count, but for empty ones.
    pub fn count(&self, keys: Strings, counts: &mut [u64]) {
        for (start, end) in keys.spans().filter(|(start, end)| start < end) {
            counts[self.region(keys, start, end)] += 1;
        }
    }

    #[inline(always)]
    fn region(&self, keys: Strings, start: usize, end: usize) -> usize {
        if !self.shared.is_empty() {
            match keys.data[start..end].iter().take(self.shared.len()).cmp(self.shared) {
                Ordering::Less => return 0,
                Ordering::Greater => return self.splits.ends.len(),
                Ordering::Equal => {}
            }
        }
        let head = head(keys, start + self.shared.len(), end);
        let cell = cell(&self.steps, head);
        let first = self.earlier[cell] as usize;
        let region = first + usize::from(head > self.bounds[first].unsure);
        if head < self.bounds[region].head {
            return region;
        }
        self.search(&keys.data[start..end], head, region, self.earlier[cell + 1] as usize)
    }

    #[inline(never)]
    fn search(&self, key: &[u8], head: u64, low: usize, high: usize) -> usize {
        let mut low = low + self.bounds[low..high].partition_point(|bound| bound.head < head);
        let mut high = low + self.bounds[low..high].partition_point(|bound| bound.head == head);
        while low < high {
            let middle = low.midpoint(high);
            let (start, end) = self.splits.span(middle);
            if self.splits.data[start..end] <= *key { low = middle + 1 } else { high = middle }
        }
        low
    }
}

#[inline(always)]
fn head(strings: Strings, start: usize, end: usize) -> u64 {
    let bytes = u64::from_be_bytes(strings.read(start));
    if end - start >= 8 { bytes } else { bytes & !(u64::MAX >> (8 * (end - start))) }
}

#[inline(always)]
fn cell(steps: &[[u32; 256]; DEPTH], head: u64) -> usize {
    steps.iter().zip(head.to_be_bytes()).map(|(steps, byte)| steps[usize::from(byte)]).sum::<u32>() as usize
}

/// Numbers the cells, and gives their count. At each position, a byte that some split has there is a
/// class of its own, and so is each run of other bytes: hex digits make 19 classes, not 256.
fn steps(bounds: &[Bound]) -> (Box<[[u32; 256]; DEPTH]>, usize) {
    let mut steps = Box::new([[0; 256]; DEPTH]);
    let most = (CELLS_PER_SPLIT * bounds.len()).clamp(MIN_CELLS, MAX_CELLS);
    let mut cells = 1;
    for position in 0..DEPTH {
        let mut is_used = [false; 256];
        bounds.iter().for_each(|bound| is_used[usize::from(bound.head.to_be_bytes()[position])] = true);
        let mut classes = [0_u32; 256];
        for byte in 1..256 {
            classes[byte] = classes[byte - 1] + u32::from(is_used[byte] || is_used[byte - 1]);
        }
        // When the table has no room for every class, neighbours share one, and no later byte can count.
        let (count, room) = (classes[255] + 1, (most / cells) as u32);
        let kept = count.min(room);
        steps.as_flattened_mut().iter_mut().for_each(|step| *step *= kept);
        steps[position] = classes.map(|class| class * kept / count);
        cells *= kept as usize;
        if kept < count {
            break;
        }
    }
    (steps, cells)
}
