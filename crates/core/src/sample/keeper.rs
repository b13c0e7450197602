//! Keeps a bounded, fair choice of the rows that stream past.

use super::Sample;
use crate::bytes::Packed;
use crate::random;

/// The most rows that are kept.
pub const KEPT_ROWS: usize = 250_000;
/// The most memory that the kept cells take.
pub const KEPT_BYTES: usize = 24 << 20;

const SEED: u64 = 0x5A4D_504C;

/// Gives each row a random ticket and keeps the lowest tickets. Every row has the same chance
/// wherever it stands, so a sorted file gives as fair a choice as a shuffled one. The ticket comes
/// from the row's number and not its content, since repeats of a hot key must be drawn one by one.
#[derive(Default)]
pub struct Keeper {
    kept: Option<Sample>,
    tickets: Vec<u64>,
    /// The highest ticket that can still be kept, once any row was dropped.
    bar: Option<u64>,
    bytes: usize,
}

impl Keeper {
    pub fn add(&mut self, chunk: &Sample) {
        let kept = self.kept.get_or_insert_with(|| {
            let mut empty = chunk.clone();
            empty.clear();
            Sample { total: 0, ..empty }
        });
        let (from, mut to) = (chunk.rows.lists(), kept.rows.lists_mut());
        for (row, &line) in chunk.lines.iter().enumerate() {
            let ticket = random::draw(SEED, kept.total + row as u64);
            if self.bar.is_none_or(|bar| ticket <= bar) {
                for (from, to) in from.iter().zip(&mut to) {
                    to.push(from.get(row));
                    self.bytes += cost(from.get(row));
                }
                kept.lines.push(line);
                self.tickets.push(ticket);
            }
        }
        kept.total += chunk.len() as u64;
        if self.tickets.len() > KEPT_ROWS * 3 / 2 || self.bytes > KEPT_BYTES * 3 / 2 {
            self.thin();
        }
    }

    /// The kept rows; `None` when nothing was added.
    pub fn finish(mut self) -> Option<Sample> {
        if self.tickets.len() > KEPT_ROWS || self.bytes > KEPT_BYTES {
            self.thin();
        }
        self.kept
    }

    /// Drops the highest tickets until both limits hold. What is left in the end does not depend on
    /// when this ran, and so not on how the file was cut into chunks.
    fn thin(&mut self) {
        let Some(kept) = &mut self.kept else { return };
        let mut order: Vec<(u64, u64)> = self.tickets.iter().copied().zip(0..).collect();
        order.sort_unstable();
        let lists = kept.rows.lists();
        self.bytes = 0;
        for (count, &(ticket, row)) in order.iter().enumerate() {
            let size: usize = lists.iter().map(|list| cost(list.get(row as usize))).sum();
            if count == KEPT_ROWS || self.bytes + size > KEPT_BYTES {
                self.bar = Some(ticket.saturating_sub(1));
                break;
            }
            self.bytes += size;
        }
        let bar = self.bar.unwrap_or(u64::MAX);
        let stay: Vec<usize> = (0..self.tickets.len()).filter(|&row| self.tickets[row] <= bar).collect();
        for list in kept.rows.lists_mut() {
            *list = stay.iter().map(|&row| list.get(row)).collect::<Packed>();
        }
        for numbers in [&mut kept.lines, &mut self.tickets] {
            *numbers = stay.iter().map(|&row| numbers[row]).collect();
        }
    }
}

/// What a cell takes in a [`Packed`].
fn cost(cell: &[u8]) -> usize {
    cell.len() + size_of::<u32>()
}
