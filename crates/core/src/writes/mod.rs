//! Where the writes of each moment land.
