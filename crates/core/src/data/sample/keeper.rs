//! Keeps a bounded, fair choice of the rows that stream past.

use rowkey_kernel::random::low_draws;
use serde::{Deserialize, Serialize};

use super::Sample;
use crate::base::lists::in_one_piece;

/// The most rows that are kept.
pub const KEPT_ROWS: usize = 200_000;
/// The most memory that the kept cells take. The page holds a copy in each worker that needs one.
const KEPT_BYTES: usize = 10 << 20;

const SEED: u64 = 0x5A4D_504C;
/// Tickets are compared by rank: the top bits of the ticket as a float, so that ranks are about 1% apart.
const RANK_SHIFT: u32 = 17;
const RANKS: usize = ((u64::MAX as f32).to_bits() >> RANK_SHIFT) as usize + 1;

/// Gives each row a random ticket and keeps the lowest tickets. Every row has the same chance
/// wherever it stands, so a sorted file gives as fair a choice as a shuffled one. The ticket comes
/// from the row's line and not its content, since repeats of a hot key must be drawn one by one.
#[derive(Default, Serialize, Deserialize)]
pub struct Keeper {
    kept: Option<Sample>,
    /// Of each kept row.
    #[serde(with = "in_one_piece")]
    ranks: Vec<u16>,
    /// By rank. Those that are too high to keep have been cut off.
    by_rank: Vec<Amount>,
    kept_amount: Amount,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Amount {
    rows: usize,
    bytes: usize,
}

impl Amount {
    fn add_row(&mut self, bytes: usize) {
        self.rows += 1;
        self.bytes += bytes;
    }
}

impl Keeper {
    pub fn add(&mut self, chunk: &Sample) {
        if self.kept.is_none() {
            self.kept = Some(Sample { total: 0, ..chunk.picked(&[]) });
            self.by_rank = vec![Amount::default(); RANKS];
        }
        let highest_ticket = f32::from_bits((self.by_rank.len() as u32) << RANK_SHIFT) as u64;
        let rank = |ticket: u64| ((ticket as f32).to_bits() >> RANK_SHIFT) as u16;
        let low = low_draws(SEED, &chunk.lines, highest_ticket);
        self.take(chunk, &mut low.into_iter().map(|(place, ticket)| (place, rank(ticket))));
    }

    /// Adds what another keeper kept of other lines of the same file. The result is what one would have kept of them all.
    pub fn merge(&mut self, other: Keeper) {
        let Some(theirs) = &other.kept else { return };
        if self.kept.is_none() {
            *self = other;
            return;
        }
        // The other has none left of the ranks that it dropped, so ours of those go too.
        while self.by_rank.len() > other.by_rank.len() {
            self.drop_highest_rank();
        }
        self.take(theirs, &mut other.ranks.iter().copied().enumerate());
    }

    /// Counts all of a source's rows, and keeps those at these places if their ranks are low enough.
    fn take(&mut self, source: &Sample, places_and_ranks: &mut dyn Iterator<Item = (usize, u16)>) {
        let Some(kept) = &mut self.kept else { return };
        let (from, mut to) = (source.rows.lists(), kept.rows.lists_mut());
        for (place, rank) in places_and_ranks {
            let Some(of_rank) = self.by_rank.get_mut(usize::from(rank)) else { continue };
            let mut bytes = 0;
            for (from, to) in from.iter().zip(&mut to) {
                let cell = from.get(place);
                to.push(cell);
                bytes += cell.len() + size_of::<u32>();
            }
            of_rank.add_row(bytes);
            self.kept_amount.add_row(bytes);
            kept.lines.push(source.lines[place]);
            self.ranks.push(rank);
        }
        kept.total += source.total;
        if self.ranks.len() > KEPT_ROWS * 3 / 2 || self.kept_amount.bytes > KEPT_BYTES * 3 / 2 {
            self.thin();
        }
    }

    /// The kept rows; `None` when nothing was added.
    pub fn finish(mut self) -> Option<Sample> {
        self.thin();
        self.kept
    }

    /// Drops the highest ranks until both limits hold. What is left in the end does not depend on
    /// when this ran, and so not on how the file was cut into chunks.
    pub fn thin(&mut self) {
        while self.kept_amount.rows > KEPT_ROWS || self.kept_amount.bytes > KEPT_BYTES {
            self.drop_highest_rank();
        }
        let Some(kept) = &mut self.kept else { return };
        let mut staying: Vec<usize> =
            (0..self.ranks.len()).filter(|&place| usize::from(self.ranks[place]) < self.by_rank.len()).collect();
        // Merged rows go back into the file's order.
        staying.sort_by_key(|&place| kept.lines[place]);
        *kept = kept.picked(&staying);
        self.ranks = staying.iter().map(|&place| self.ranks[place]).collect();
    }

    fn drop_highest_rank(&mut self) {
        let dropped = self.by_rank.pop().expect("every kept row has a rank");
        self.kept_amount.rows -= dropped.rows;
        self.kept_amount.bytes -= dropped.bytes;
    }
}
