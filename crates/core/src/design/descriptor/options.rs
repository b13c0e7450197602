//! The options that the shell's `create` and `alter` know by name, and how it reads their values.

use crate::base::units::{GB, KB, MB};
use crate::design::version::Feature;
use crate::design::{Choice, Cluster, Compression};

/// A TTL of this many seconds never ends.
pub const FOREVER: i32 = i32::MAX;

pub struct ShellOption {
    pub name: &'static str,
    pub kind: Kind,
    /// The value that every family has unless it is given another.
    pub default: Option<&'static str>,
    written: Written,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// Anything but `true`, in any case, is false.
    Switch,
    Int,
    Long,
    /// Bytes, or whole units such as `1GB 512MB`.
    Size,
    /// Seconds, `FOREVER`, or whole units such as `2 HOURS 30 MINUTES`.
    Interval,
    /// One of these, in capitals.
    Name(&'static [&'static str]),
    /// One of these, in any case.
    NameInAnyCase(&'static [&'static str]),
    /// Text that the shell turns into capitals.
    Capitals,
    Text,
}

/// When a statement names the option. `METADATA` sets the same value in every version.
enum Written {
    Always,
    With(Feature),
    AsMetadata,
}

const fn option(name: &'static str, kind: Kind) -> ShellOption {
    ShellOption { name, kind, default: None, written: Written::Always }
}

const CODEC: Kind = Kind::NameInAnyCase(Compression::NAMES);
const ENCODING: Kind = Kind::Name(&["NONE", "PREFIX", "DIFF", "FAST_DIFF", "ROW_INDEX_V1", "PREFIX_TREE"]);
const BLOOM: Kind = Kind::NameInAnyCase(&["NONE", "ROW", "ROWCOL", "ROWPREFIX_FIXED_LENGTH"]);
const DURABILITY: Kind = Kind::Name(&["USE_DEFAULT", "SKIP_WAL", "ASYNC_WAL", "SYNC_WAL", "FSYNC_WAL"]);

pub(crate) const OF_FAMILY: &[ShellOption] = &[
    option("COMPRESSION", CODEC).or("NONE"),
    option("DATA_BLOCK_ENCODING", ENCODING).or("NONE"),
    option("VERSIONS", Kind::Int).or("1"),
    option("TTL", Kind::Interval).or("2147483647"),
    option("BLOCKSIZE", Kind::Size).or("65536"),
    option("BLOOMFILTER", BLOOM).or("ROW"),
    option("MIN_VERSIONS", Kind::Int).or("0"),
    option("REPLICATION_SCOPE", Kind::Int).or("0"),
    option("KEEP_DELETED_CELLS", Kind::NameInAnyCase(&["FALSE", "TRUE", "TTL"])).or("FALSE"),
    option("IN_MEMORY", Kind::Switch).or("false"),
    option("BLOCKCACHE", Kind::Switch).or("true"),
    option("INDEX_BLOCK_ENCODING", Kind::Text).or("NONE").under_metadata(),
    option("COMPRESSION_COMPACT", CODEC),
    option("ENCRYPTION", Kind::Capitals),
    option("CACHE_DATA_ON_WRITE", Kind::Switch).with(Feature::ShellOptions),
    option("CACHE_INDEX_ON_WRITE", Kind::Switch).with(Feature::ShellOptions),
    option("CACHE_BLOOMS_ON_WRITE", Kind::Switch).with(Feature::ShellOptions),
    option("EVICT_BLOCKS_ON_CLOSE", Kind::Switch).with(Feature::ShellOptions),
    option("PREFETCH_BLOCKS_ON_OPEN", Kind::Switch).with(Feature::ShellOptions),
    option("COMPRESS_TAGS", Kind::Switch).with(Feature::ShellOptions),
    option("IS_MOB", Kind::Switch).with(Feature::ShellOptions),
    option("MOB_THRESHOLD", Kind::Long).with(Feature::ShellOptions),
    option("STORAGE_POLICY", Kind::Capitals).with(Feature::ShellOptions),
    option("DFS_REPLICATION", Kind::Int).with(Feature::ShellOptions),
    option("NEW_VERSION_BEHAVIOR", Kind::Switch).with(Feature::ShellOptions),
    option("IN_MEMORY_COMPACTION", Kind::Name(&["NONE", "BASIC", "EAGER", "ADAPTIVE"])).with(Feature::ShellOptions),
    option("MOB_COMPACT_PARTITION_POLICY", Kind::NameInAnyCase(&["DAILY", "WEEKLY", "MONTHLY"])).under_metadata(),
    option("COMPRESSION_COMPACT_MAJOR", CODEC).under_metadata(),
    option("COMPRESSION_COMPACT_MINOR", CODEC).under_metadata(),
    option("CACHE_DATA_IN_L1", Kind::Switch).under_metadata(),
];

pub(crate) const OF_TABLE: &[ShellOption] = &[
    option("MAX_FILESIZE", Kind::Size),
    option("MEMSTORE_FLUSHSIZE", Kind::Size),
    option("DURABILITY", DURABILITY),
    option("REGION_REPLICATION", Kind::Int),
    option("READONLY", Kind::Switch),
    option("COMPACTION_ENABLED", Kind::Switch),
    option("SPLIT_POLICY", Kind::Text).with(Feature::ShellSplitPolicy),
    option("FLUSH_POLICY", Kind::Text).with(Feature::ShellOptions),
    option("PRIORITY", Kind::Int).with(Feature::ShellOptions),
    option("NORMALIZATION_ENABLED", Kind::Switch).with(Feature::ShellOptions),
    option("REGION_MEMSTORE_REPLICATION", Kind::Switch).under_metadata(),
    option("SPLIT_ENABLED", Kind::Switch).with(Feature::ShellSwitches),
    option("MERGE_ENABLED", Kind::Switch).with(Feature::ShellSwitches),
    option("NORMALIZER_TARGET_REGION_COUNT", Kind::Int).under_metadata(),
    option("NORMALIZER_TARGET_REGION_SIZE", Kind::Long).under_metadata(),
    option("NORMALIZER_TARGET_REGION_SIZE_MB", Kind::Long).under_metadata(),
    option("ERASURE_CODING_POLICY", Kind::Text).under_metadata(),
    option("OWNER", Kind::Text).under_metadata(),
];

pub fn find(options: &'static [ShellOption], name: &str) -> Option<&'static ShellOption> {
    options.iter().find(|option| option.name == name)
}

impl ShellOption {
    const fn or(self, default: &'static str) -> ShellOption {
        ShellOption { default: Some(default), ..self }
    }

    const fn with(self, feature: Feature) -> ShellOption {
        ShellOption { written: Written::With(feature), ..self }
    }

    const fn under_metadata(self) -> ShellOption {
        ShellOption { written: Written::AsMetadata, ..self }
    }

    /// Whether the cluster's shell knows the option, and would store exactly this value.
    pub(crate) fn can_write(&self, value: &str, cluster: &Cluster) -> bool {
        let is_known = match self.written {
            Written::Always => true,
            Written::With(feature) => cluster.has(feature),
            Written::AsMetadata => false,
        };
        is_known && self.kind.keeps(value)
    }
}

impl Kind {
    /// Whether HBase stores the text as it is.
    pub fn keeps(self, text: &str) -> bool {
        self.stored(text).as_deref() == Some(text)
    }

    /// What HBase stores for an option that is given as `text`. `None` if the shell fails on it or
    /// makes nothing of it.
    pub fn stored(self, text: &str) -> Option<String> {
        let listed = |names: &[&str], name: String| names.contains(&name.as_str()).then_some(name);
        match self {
            Kind::Switch => Some(text.eq_ignore_ascii_case("true").to_string()),
            Kind::Int => text.parse::<i32>().ok().map(|number| number.to_string()),
            Kind::Long => text.parse::<i64>().ok().map(|number| number.to_string()),
            Kind::Size => amount(text, SIZE_UNITS).map(|bytes| bytes.to_string()),
            Kind::Interval if text.eq_ignore_ascii_case("FOREVER") => Some(FOREVER.to_string()),
            Kind::Interval => i32::try_from(amount(text, TIME_UNITS)?).ok().map(|seconds| seconds.to_string()),
            Kind::Name(names) => listed(names, text.to_owned()),
            Kind::NameInAnyCase(names) => listed(names, text.to_uppercase()),
            Kind::Capitals => Some(text.to_uppercase()),
            Kind::Text => Some(text.to_owned()),
        }
    }
}

/// A unit's spellings, the longest first, and its worth. Units come in this order, the smallest last.
type Units = [(&'static [&'static str], u64)];

const SIZE_UNITS: &Units =
    &[(&["TB", "T"], 1024 * GB), (&["GB", "G"], GB), (&["MB", "M"], MB), (&["KB", "K"], KB), (&["B", ""], 1)];

const TIME_UNITS: &Units = &[
    (&["DAYS", "DAY"], 86_400),
    (&["HOURS", "HOUR"], 3_600),
    (&["MINUTES", "MINUTE"], 60),
    (&["SECONDS", "SECOND"], 1),
];

/// Reads an amount as HBase's `PrettyPrinter` does: a number, a sum of units, or what `describe`
/// prints, such as `65536 B (64KB)`, whose two halves must agree.
fn amount(text: &str, units: &Units) -> Option<i64> {
    if let Ok(number) = text.parse() {
        return Some(number);
    }
    let text = text.to_ascii_uppercase();
    match text.split_once('(') {
        Some((exact, rounded)) => {
            let exact = sum(exact, &units[units.len() - 1..])?;
            (sum(rounded.strip_suffix(')').unwrap_or(rounded), units)? == exact).then_some(exact)
        }
        None => sum(&text, units),
    }
}

fn sum(text: &str, units: &Units) -> Option<i64> {
    let mut rest = text.trim_start();
    let mut total = None;
    for (spellings, worth) in units {
        let (digits, after) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len()));
        let after = spellings.iter().find_map(|spelling| after.trim_start().strip_prefix(spelling));
        if let (Ok(count), Some(after)) = (digits.parse::<i64>(), after) {
            total = Some(count.checked_mul(*worth as i64)?.checked_add(total.unwrap_or(0))?);
            rest = after.trim_start();
        }
    }
    total.filter(|_| rest.is_empty())
}
