//! What each version of HBase has. Statements, findings and the page's lists all ask here.

use super::splits::Method;
use super::{Choice, Cluster, Compression, Design, Encoding, SplitPolicy};
use crate::base::error::Error;
use crate::base::finding::{Basis, Code, Finding, Severity};
use crate::base::lists::distinct;
use crate::base::words::{Message, design as say};

/// Major, minor and patch. A part that the user left out is `u32::MAX`: the newest of its line.
pub type Version = [u32; 3];

/// Something that not every version has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Feature {
    Codec(Compression),
    Encoding(Encoding),
    Policy(SplitPolicy),
    /// The shell's `SPLITALGO` for a method.
    SplitAlgorithm(Method),
    /// `BLOOMFILTER => 'ROWPREFIX_FIXED_LENGTH'`.
    PrefixBloomFilter,
    /// The shell's option `SPLIT_POLICY`. Earlier shells take it as `METADATA`.
    ShellSplitPolicy,
    /// The same for the options that only the shells of HBase 2 all know.
    ShellOptions,
    /// The same for `SPLIT_ENABLED` and `MERGE_ENABLED`.
    ShellSwitches,
    /// `Scan`'s `withStartRow`, `withStopRow` and `setLimit`, in place of `setStartRow` and `setStopRow`.
    ScanBounds,
    /// `CompareOperator`, in place of `CompareFilter.CompareOp`.
    CompareOperator,
    /// A shell that is sure to take a filter string as its bytes. Some of HBase 1 read it as UTF-8.
    ShellBinaryFilters,
    /// A client whose descriptors' setters can be chained.
    ChainedSetters,
    /// `TableDescriptorBuilder` and `RegionInfo`, in place of `HTableDescriptor` and `HRegionInfo`.
    DescriptorBuilders,
    /// A default for `hbase.hstore.compaction.min`, which overrides `hbase.hstore.compactionThreshold`.
    DefaultCompactionMin,
    /// `hbase.hregion.split.overallfiles`, with which the sum of the families decides a split, and not the largest.
    SplitOnSum,
    /// That setting is on by default.
    DefaultSplitOnSum,
}

const ALWAYS: Version = [0, 0, 0];

impl Feature {
    /// The first version that has it, as seen from `version`: a backport reached each line at its own time.
    fn since(self, version: Version) -> Version {
        use Compression::{Brotli, Bzip2, Gz, Lz4, Lzma, Lzo, Snappy, Zstd};
        match self {
            Feature::Codec(Compression::None | Gz | Lzo | Snappy | Lz4) => ALWAYS,
            Feature::Codec(Bzip2) => [1, 3, 0],
            Feature::Codec(Zstd) if version == [1, 3, 0] => [1, 3, 1],
            Feature::Codec(Zstd) => [1, 2, 5],
            Feature::Codec(Lzma | Brotli) => [2, 5, 0],
            Feature::Encoding(Encoding::None | Encoding::Prefix | Encoding::Diff | Encoding::FastDiff) => ALWAYS,
            Feature::Encoding(Encoding::RowIndexV1) => [1, 4, 0],
            Feature::Policy(SplitPolicy::Stepping) => [1, 2, 5],
            Feature::Policy(_) => ALWAYS,
            Feature::SplitAlgorithm(Method::Decimal) => [1, 4, 0],
            Feature::SplitAlgorithm(_) => ALWAYS,
            Feature::ScanBounds => [1, 4, 0],
            Feature::CompareOperator | Feature::ShellBinaryFilters => [2, 0, 0],
            Feature::PrefixBloomFilter => [2, 2, 0],
            Feature::ShellSplitPolicy => [1, 4, 0],
            Feature::ShellOptions | Feature::DescriptorBuilders | Feature::DefaultCompactionMin => [2, 0, 0],
            Feature::ShellSwitches => [2, 3, 0],
            Feature::SplitOnSum => [2, 4, 0],
            Feature::DefaultSplitOnSum => [3, 0, 0],
            Feature::ChainedSetters => [1, 0, 0],
        }
    }

    /// The first version that no longer has it.
    fn until(self) -> Option<Version> {
        (self == Feature::DefaultCompactionMin).then_some([2, 2, 5])
    }
}

impl Cluster {
    pub fn has(&self, feature: Feature) -> bool {
        let version = self.hbase_version;
        version >= feature.since(version) && feature.until().is_none_or(|until| version < until)
    }

    /// The names of the choices that this version has, as in `cluster.offers(Feature::Codec)`.
    pub fn offers<T: Choice>(&self, feature: fn(T) -> Feature) -> Vec<&'static str> {
        T::ALL.iter().filter(|&&choice| self.has(feature(choice))).map(|choice| choice.name()).collect()
    }
}

/// As people write it: `1.4` for both 1.4.0 and the newest 1.4.
fn text(version: Version) -> String {
    match version {
        [major, u32::MAX, _] => major.to_string(),
        [major, minor, 0 | u32::MAX] => format!("{major}.{minor}"),
        [major, minor, patch] => format!("{major}.{minor}.{patch}"),
    }
}

/// A sentence for each thing that the table uses and its cluster's version lacks.
pub fn lacking(design: &Design) -> Vec<Message> {
    const PREFIX_BLOOM: &str = "ROWPREFIX_FIXED_LENGTH";
    let mut used = Vec::new();
    used.extend(design.table.split_policy.map(|policy| (Feature::Policy(policy), policy.name())));
    for family in &design.table.families {
        used.push((Feature::Codec(family.compression), family.compression.name()));
        used.push((Feature::Encoding(family.encoding), family.encoding.name()));
        if family.attributes.get("BLOOMFILTER") == Some(PREFIX_BLOOM) {
            used.push((Feature::PrefixBloomFilter, PREFIX_BLOOM));
        }
    }
    let version = design.cluster.hbase_version;
    let lacking = used.into_iter().filter(|&(feature, _)| !design.cluster.has(feature));
    distinct(lacking.map(|(feature, name)| say::not_in_version(text(version), name, text(feature.since(version)))))
}

/// Refuses a table that its cluster's version cannot create.
pub fn check(design: &Design) -> Result<(), Error> {
    match lacking(design).into_iter().next() {
        Some(message) => Err(Error::from(message).in_setting("cluster.hbase_version")),
        None => Ok(()),
    }
}

pub fn findings(design: &Design) -> Vec<Finding> {
    let finding = |message| Finding::new(Code::NotInVersion, Severity::Warning, Basis::Proved, message);
    lacking(design).into_iter().map(finding).collect()
}
