//! How large a table is and how many regions it needs, with the working. Storage, growth and bulk load take their
//! rows and bytes from here.

mod conflicts;
mod families;
mod findings;
mod ratio;
mod rewrites;
mod volume;

use serde::{Deserialize, Serialize};

pub(crate) use conflicts::differ;
pub(crate) use families::CELL_OVERHEAD;
pub use families::FamilyShares;
pub use findings::findings;
pub(crate) use ratio::measured_edits;
pub use rewrites::Rewrites;

use self::volume::Volume;
use crate::base::draft::Edit;
use crate::base::finding::Basis;
use crate::base::regions::MAX_REGIONS;
use crate::base::words::{Message, sizing as say};
use crate::design::Design;

const SECONDS_A_DAY: f64 = 86_400.0;

/// HBase draws each region's split size within 12.5% of the setting, so a split can come this early.
pub(crate) const EARLIEST_SPLIT: f64 = 0.875;

/// `hbase.regionserver.regionSplitLimit`: a server with this many regions stops splitting them.
pub(crate) const SPLIT_LIMIT: usize = 1_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sizing {
    /// Whether the user said how big the table is. If not, it is assumed to have 100 million rows.
    pub declared: bool,
    /// Like the bytes and the regions, these are one table's, where there is a table a period.
    pub rows: u64,
    /// How many tables' worth of writes are kept. It is 1 without `table.period`.
    pub tables: f64,
    /// What is left of a table, on average over those that are kept. It is 1 unless the families' TTLs differ.
    pub share_after_ttls: f64,
    /// With `one_row_per`.
    pub rewrites: Option<Rewrites>,
    /// Puts a second on average, if the design gives a rate or a daily figure.
    pub rate: Option<f64>,
    /// The bytes that the size is worked out from, before compression: those of one write, or of a copy's whole row.
    pub row_size: u64,
    /// The bytes of one write: a whole row, unless further writes add cells to it.
    pub put_bytes: u64,
    /// The key's mean length that `column_bytes` rests on.
    pub key_length: u64,
    /// What the declared columns make of a row, whether or not `row_size` follows them.
    pub column_bytes: Option<u64>,
    /// Bytes before compression.
    pub data: f64,
    /// The milliseconds that it takes to write the rows, if the design tells.
    pub lifetime: Option<f64>,
    pub families: FamilyShares,
    /// Stored size over raw size: the design's, unless that was measured and has lapsed.
    pub ratio: f64,
    /// Bytes after compression.
    pub stored: f64,
    /// The stored size that counts toward a split, over the region size.
    pub exact: f64,
    /// The recommended count.
    pub regions: u64,
    /// How many regions a server can write to at once with a full flush's worth of memstore each.
    pub memstore_regions: Option<u64>,
    pub steps: Vec<Step>,
}

/// One line of the working.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    pub label: Message,
    /// The formula with its inputs and result.
    pub working: Message,
    pub basis: Basis,
}

impl Step {
    fn new(label: Message, working: Message) -> Step {
        Step { label, working, basis: Basis::Assumed }
    }
}

impl Sizing {
    /// The lifetime as the span of the rows' times, unless it is too short or too long to be meant as one.
    pub(crate) fn lifetime_as_span(&self) -> Option<i64> {
        const LONGEST: f64 = 20.0 * 365.0 * SECONDS_A_DAY * 1_000.0;
        self.lifetime.filter(|millis| (1_000.0..=LONGEST).contains(millis)).map(|millis| millis.round() as i64)
    }

    /// The recommended regions, or as many as a design can have.
    pub(crate) fn regions_to_make(&self) -> usize {
        self.regions.min(MAX_REGIONS as u64) as usize
    }

    /// `key_length` matters only when the table lists its columns, each of which repeats the key.
    pub fn new(design: &Design, key_length: u64) -> Sizing {
        let (table, cluster) = (&design.table, &design.cluster);
        let mut families = FamilyShares::new(design, key_length);
        let column_bytes = families::column_bytes(table.columns.iter(), key_length);
        let mut volume = Volume::new(design, &families, column_bytes);
        let mut steps = volume.steps(design, &families);
        let rate = design.writes.rate.or_else(|| volume.daily_writes(table).map(|daily| daily / SECONDS_A_DAY));
        let (mut tables, mut share_after_ttls) = (1.0, 1.0);
        if let Some(period) = table.period {
            tables = volume.divide(period, &families, &mut steps);
            let when_full = families.of_one_table(design, key_length, period);
            share_after_ttls = families.kept / when_full.kept;
            volume.before_ttls(share_after_ttls, &mut steps);
            families = when_full;
        }
        let rewrites =
            design.entity.as_ref().map(|entity| rewrites::fold(design, entity, &families, &mut volume, &mut steps));

        let region_size = table.region_size as f64;
        let quotient = volume.data / region_size;
        steps.push(Step::new(say::quotient(), say::size_over_size(volume.data, region_size, quotient)));

        let ratio = ratio::in_force(design);
        let compressed = quotient * ratio;
        if ratio != 1.0 {
            steps.push(Step::new(say::compressed(), say::times_ratio(quotient, ratio, compressed)));
        }

        let exact = compressed * families.deciding;
        if families.deciding < 1.0 {
            steps.push(Step::new(say::largest_family(), say::times_share(compressed, families.deciding, exact)));
        }

        let mut regions = round_up(exact / EARLIEST_SPLIT);
        steps.push(Step::new(say::headroom(), say::over_jitter(exact, EARLIEST_SPLIT, regions)));
        if let Some(servers) = cluster.servers {
            let each = regions.div_ceil(servers as u64);
            regions = each.saturating_mul(servers as u64);
            steps.push(Step::new(say::servers(), say::per_server(servers, each, regions)));
        }

        let mut memstore_regions = None;
        if let Some(heap) = cluster.heap {
            let stores = table.families.len();
            let bound = (heap as f64 * cluster.memstore_share / (table.flush_size as f64 * stores as f64)) as u64;
            let working = say::memstore_bound(heap, cluster.memstore_share, table.flush_size, stores, bound);
            steps.push(Step::new(say::memstore(), working));
            memstore_regions = Some(bound);
        }

        Sizing {
            declared: volume.declared,
            rows: volume.rows,
            tables,
            share_after_ttls,
            rewrites,
            rate,
            row_size: volume.row_size,
            put_bytes: volume.row_size,
            key_length,
            column_bytes,
            data: volume.data,
            lifetime: volume.lifetime,
            families,
            ratio,
            stored: volume.data * ratio,
            exact,
            regions,
            memstore_regions,
            steps,
        }
    }

    /// Edits that state the size in rows, where it is stated in bytes and the columns decide how many rows that is.
    /// After them another key changes the table's bytes, and not its rows. Empty when that is so already.
    pub(crate) fn keep_rows(&self, design: &Design) -> Vec<Edit> {
        let table = &design.table;
        let is_stated = table.rows.is_some() || table.daily_rows.is_some() || table.row_size.is_some();
        if is_stated || self.rewrites.is_some() || table.period.is_some() || self.column_bytes.is_none() {
            return Vec::new();
        }
        let mut edits = Vec::new();
        if table.data.is_some() {
            edits.extend([Edit::remove("table.data"), Edit::set("table.rows", self.rows as i64)]);
        }
        if let Some(daily) = table.daily {
            let daily_rows = (daily / self.row_size).max(1);
            edits.extend([Edit::remove("table.daily"), Edit::set("table.daily_rows", daily_rows as i64)]);
        }
        edits
    }
}

/// To a whole number of at least 1. A last-digit rounding error must not cost a region.
fn round_up(count: f64) -> u64 {
    ((count * (1.0 - 1e-12)).ceil() as u64).max(1)
}
