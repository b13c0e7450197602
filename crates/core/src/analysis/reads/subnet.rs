//! The bytes with which the addresses of a subnet start, in a segment that holds an address.

use super::search::Search;
use crate::base::bytes::KeyRange;
use crate::key::fields::{Subnet, Value};
use crate::key::function::Layout;
use crate::key::{Expr, ExprKind, Function};

/// Prefixes that together hold every address of a subnet.
pub(super) struct SubnetPrefixes {
    pub prefixes: Vec<Vec<u8>>,
    /// Whether they hold no other.
    pub is_exact: bool,
}

impl SubnetPrefixes {
    /// Neighbouring prefixes make one range.
    pub fn ranges(&self) -> usize {
        KeyRange::join(self.prefixes.iter().map(|prefix| KeyRange::prefix(prefix)).collect()).len()
    }
}

impl Search<'_> {
    /// `None` unless the query asks for a subnet of the address that this segment holds as text, bytes or hex digits.
    pub(crate) fn subnet_prefixes(&self, at: usize) -> Option<SubnetPrefixes> {
        let segment = &self.segments[at];
        let [field] = segment.fields[..] else { return None };
        let subnet = self.selectivities[field].condition?.subnet?;
        if segment.is_field() && subnet.is_v4() {
            let prefixes = subnet.dotted_prefixes();
            // `10.1.1.1` also starts `10.1.1.19`.
            let is_exact = prefixes.iter().all(|prefix| prefix.ends_with('.'));
            return Some(SubnetPrefixes { prefixes: prefixes.into_iter().map(String::into_bytes).collect(), is_exact });
        }
        if !spells_address_bytes(&segment.expr) {
            return None;
        }
        let mut prefixes = Vec::new();
        let blocks = subnet.in_whole_bytes();
        for block in &blocks {
            let bytes = segment.expr.bytes_of(field, &Value::Text(block.first().to_string()))?;
            prefixes.push(bytes[..bytes.len() * fixed_bits(*block) / address_bits(*block)].to_vec());
        }
        prefixes.sort_unstable();
        // Without a declared subnet, an address of the other version may start with the same bytes.
        Some(SubnetPrefixes { prefixes, is_exact: segment.width.is_some() })
    }
}

fn address_bits(subnet: Subnet) -> usize {
    if subnet.is_v4() { 32 } else { 128 }
}

fn fixed_bits(subnet: Subnet) -> usize {
    address_bits(subnet) - subnet.host_bits() as usize
}

/// Whether it is `ip_bytes` of a field, with each byte spelt on its own.
fn spells_address_bytes(expr: &Expr) -> bool {
    let ExprKind::Call(function, arguments) = &expr.kind else { return false };
    if *function == Function::IpBytes {
        return matches!(arguments[0].kind, ExprKind::Field(_));
    }
    matches!(function.describe().layout, Layout::Spelt | Layout::Inverted) && spells_address_bytes(&arguments[0])
}
