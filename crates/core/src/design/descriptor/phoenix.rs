//! How Phoenix shares the properties of a `CREATE TABLE` out between itself, the table and the families.

use super::options;

/// Phoenix's own properties that decide the key and the families.
pub(crate) const SHAPE_THE_TABLE: [&str; 2] = ["SALT_BUCKETS", "DEFAULT_COLUMN_FAMILY"];

/// Phoenix keeps these the same in all of a table's families.
pub(crate) const TABLE_WIDE: [&str; 3] = ["TTL", "KEEP_DELETED_CELLS", "REPLICATION_SCOPE"];

/// Whether a property that names no family goes to every family. Any other goes to the table.
pub(crate) fn is_for_families(name: &str) -> bool {
    options::find(options::OF_FAMILY, name).is_some_and(|option| option.default.is_some())
}
