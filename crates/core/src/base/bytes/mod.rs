//! Keys as bytes: their text notations, and many of them packed into one buffer.

mod decimal;
mod notation;
mod packed;
mod range;
mod set;

pub(crate) use decimal::push_decimal;
pub(crate) use notation::parse_into;
pub use notation::{from_hex, parse, parse_as_hbase, to_hex, to_text};
pub use packed::Packed;
pub use range::KeyRange;
pub use set::ByteSet;

/// The longest rowkey that HBase accepts (`HConstants.MAX_ROW_LENGTH`).
pub const MAX_KEY_LENGTH: usize = 32_767;

/// The first key after every key that starts with `prefix`; empty when that is the table's end.
pub fn prefix_stop(prefix: &[u8]) -> Vec<u8> {
    let kept = prefix.iter().rposition(|&byte| byte != 0xFF).map_or(0, |last| last + 1);
    let mut stop = prefix[..kept].to_vec();
    if let Some(last) = stop.last_mut() {
        *last += 1;
    }
    stop
}

/// How many leading bytes two keys share.
pub fn common_prefix(a: &[u8], b: &[u8]) -> usize {
    a.iter().zip(b).take_while(|(a, b)| a == b).count()
}
