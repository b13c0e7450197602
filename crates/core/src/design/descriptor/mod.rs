//! A design's table as HBase holds it: names and values of text, for the table and for each family.
//! Every export prints these, and the importer reads a paste into them.

mod attributes;
pub mod options;
pub mod phoenix;

use serde::{Deserialize, Serialize};

pub use attributes::{Attributes, escaped};
pub(crate) use attributes::{MAX_ATTRIBUTES, unescaped};

use super::version::Feature;
use super::{Choice, Compression, Design, Encoding, Family, SplitPolicy};
use crate::base::units::KB;

/// The `region_size` of a table that sets no `MAX_FILESIZE`.
pub(crate) const LEFT_TO_CLUSTER: &str = "cluster";

pub(crate) const PREFIX_LENGTH: &str = "KeyPrefixRegionSplitPolicy.prefix_length";
pub(crate) const PREFIX_DELIMITER: &str = "DelimitedKeyPrefixRegionSplitPolicy.delimiter";

/// A setting of the table that HBase takes under two names.
#[derive(Clone, Copy)]
pub struct Names {
    /// It wins where a table has both.
    pub first: &'static str,
    pub second: &'static str,
}

pub const REGION_SIZE: Names = Names { first: "MAX_FILESIZE", second: "hbase.hregion.max.filesize" };
pub(crate) const FLUSH_SIZE: Names = Names { first: "MEMSTORE_FLUSHSIZE", second: "hbase.hregion.memstore.flush.size" };
pub const SPLIT_POLICY: Names = Names { first: "SPLIT_POLICY", second: "hbase.regionserver.region.split.policy" };
pub(crate) const COMPACTION: Names =
    Names { first: "hbase.hstore.compaction.min", second: "hbase.hstore.compactionThreshold" };

/// What a table or a family sets.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Descriptor {
    /// Its options and its `METADATA`, which HBase keeps together.
    pub attributes: Attributes,
    pub configuration: Attributes,
}

/// The start of a key whose rows a table never parts between regions.
#[derive(Clone)]
pub(crate) enum KeptPrefix {
    Length(usize),
    Delimiter(Vec<u8>),
}

impl KeptPrefix {
    pub fn of<'k>(&self, key: &'k [u8]) -> &'k [u8] {
        let length = match self {
            KeptPrefix::Length(length) => *length,
            KeptPrefix::Delimiter(mark) => memchr::memmem::find(key, mark).map_or(key.len(), |at| at + mark.len()),
        };
        &key[..length.min(key.len())]
    }
}

impl Descriptor {
    /// By its split policy, or by the split restriction that replaces those policies from HBase 2.5.
    pub(crate) fn kept_prefix(&self) -> Option<KeptPrefix> {
        let restriction = |name: &str| self.get(&format!("hbase.regionserver.region.split_restriction.{name}"));
        let length = |text: Option<&str>| Some(KeptPrefix::Length(text?.trim().parse().ok()?));
        let delimiter = |text: Option<&str>| Some(KeptPrefix::Delimiter(text?.as_bytes().to_vec()));
        match restriction("type").map(str::to_ascii_lowercase).as_deref() {
            Some("keyprefix") => return length(restriction("prefix_length")),
            Some("delimitedkeyprefix") => return delimiter(restriction("delimiter")),
            _ => {}
        }
        match self.effective(SPLIT_POLICY)? {
            policy if policy == SplitPolicy::KeyPrefix.class() => length(self.get(PREFIX_LENGTH)),
            policy if policy == SplitPolicy::DelimitedKeyPrefix.class() => delimiter(self.get(PREFIX_DELIMITER)),
            _ => None,
        }
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.attributes.get(name).or(self.configuration.get(name))
    }

    pub fn remove(&mut self, name: &str) -> Option<String> {
        let attribute = self.attributes.remove(name);
        attribute.or(self.configuration.remove(name))
    }

    /// The value that takes effect.
    pub(crate) fn effective(&self, names: Names) -> Option<&str> {
        self.get(names.first).or(self.get(names.second))
    }

    /// Adds what a design carries, except where one of its own settings has the same name.
    fn carry(&mut self, carried: &Descriptor) {
        let own = self.attributes.clone();
        for (name, value) in carried.attributes.iter().filter(|(name, _)| own.get(name).is_none()) {
            self.attributes.set(name, value);
        }
        for (name, value) in carried.configuration.iter() {
            self.configuration.set(name, value);
        }
    }

    /// Sets a value, unless what is carried gives the same one already, under either name.
    fn ensure(&mut self, names: Names, value: &str, carried: &Descriptor) {
        if carried.effective(names) != Some(value) {
            self.attributes.set(names.first, value);
        }
    }
}

impl Family {
    /// HBase counts a TTL in an `int`, whose greatest value means for ever.
    pub(crate) fn ttl_seconds(&self) -> Option<i32> {
        self.retention.and_then(|millis| i32::try_from((millis + 999) / 1000).ok())
    }

    /// How many versions of a cell outlive the TTL.
    pub(crate) fn min_versions(&self) -> u32 {
        self.attributes.get("MIN_VERSIONS").and_then(|versions| versions.trim().parse().ok()).unwrap_or(0)
    }

    /// Whether its TTL deletes versions that outlived the TTL of `old`.
    pub(crate) fn spares_fewer_versions(&self, old: &Family) -> bool {
        self.retention.is_some() && self.min_versions() < old.min_versions()
    }

    /// After how many milliseconds nothing is left of a row; `None` if something always is.
    pub(crate) fn lifetime(&self) -> Option<i64> {
        self.retention.filter(|_| self.min_versions() == 0)
    }

    /// What differs from HBase's defaults.
    pub fn descriptor(&self) -> Descriptor {
        let mut family = Descriptor::default();
        if self.compression != Compression::None {
            family.attributes.set("COMPRESSION", self.compression.name());
        }
        if self.encoding != Encoding::None {
            family.attributes.set("DATA_BLOCK_ENCODING", self.encoding.name());
        }
        if self.versions != 1 {
            family.attributes.set("VERSIONS", self.versions);
        }
        if let Some(seconds) = self.ttl_seconds() {
            family.attributes.set("TTL", seconds);
        }
        if self.block_size != 64 * KB {
            family.attributes.set("BLOCKSIZE", self.block_size);
        }
        family.carry(&Descriptor { attributes: self.attributes.clone(), configuration: self.configuration.clone() });
        family
    }
}

impl Design {
    pub(crate) fn can_split(&self) -> bool {
        self.table.split_policy != Some(SplitPolicy::Disabled)
    }

    /// After how many milliseconds nothing is left of a row in any family; `None` if something may always be.
    pub(crate) fn row_lifetime(&self) -> Option<i64> {
        self.table.families.iter().try_fold(0, |longest, family| Some(family.lifetime()?.max(longest)))
    }

    /// The table's own settings. The region size is among them even when it is left out, since the
    /// number of regions rests on it and a cluster may have another.
    pub fn table_descriptor(&self) -> Descriptor {
        let table = &self.table;
        let carried = Descriptor { attributes: table.attributes.clone(), configuration: table.configuration.clone() };
        let mut own = Descriptor::default();
        if !self.draft.text("table.region_size").trim().eq_ignore_ascii_case(LEFT_TO_CLUSTER) {
            own.ensure(REGION_SIZE, &table.region_size.to_string(), &carried);
        }
        if self.gives("table.flush_size") {
            own.ensure(FLUSH_SIZE, &table.flush_size.to_string(), &carried);
        }
        if let Some(policy) = table.split_policy {
            own.ensure(SPLIT_POLICY, &policy.class(), &carried);
        }
        if let (Some(SplitPolicy::KeyPrefix), Some(length)) = (table.split_policy, table.prefix_length) {
            own.attributes.set(PREFIX_LENGTH, length);
        }
        if let (Some(SplitPolicy::DelimitedKeyPrefix), Some(delimiter)) = (table.split_policy, &table.prefix_delimiter)
        {
            own.attributes.set(PREFIX_DELIMITER, delimiter);
        }
        if self.gives("table.compaction_threshold") {
            let threshold = table.compaction_threshold.to_string();
            if self.cluster.has(Feature::DefaultCompactionMin) || carried.get(COMPACTION.first).is_some() {
                own.ensure(COMPACTION, &threshold, &carried);
            } else {
                own.attributes.set(COMPACTION.second, threshold);
            }
        }
        own.carry(&carried);
        // From HBase 2 a table keeps both kinds together, so a carried value would undo the design's own.
        for (name, _) in own.attributes.clone().iter() {
            own.configuration.remove(name);
        }
        own
    }
}
