//! What lists of any kind need.

/// Each item of a short list once, where it first comes.
pub(crate) fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut seen = Vec::new();
    for item in items {
        if !seen.contains(&item) {
            seen.push(item);
        }
    }
    seen
}

/// For `#[serde(with)]` on a long list of numbers, which serde would take one at a time. It writes their memory, so
/// only the same machine can read them back.
pub mod in_one_piece {
    use bytemuck::Pod;
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<T: Pod, S: Serializer>(numbers: &[T], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(bytemuck::cast_slice(numbers))
    }

    pub fn deserialize<'de, T: Pod, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<T>, D::Error> {
        <&[u8]>::deserialize(deserializer).map(bytemuck::pod_collect_to_vec)
    }
}
