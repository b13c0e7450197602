//! What cells cost on disk, in the block cache and in the memstore.
