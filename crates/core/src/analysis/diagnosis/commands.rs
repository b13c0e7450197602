//! The shell commands that would even the sizes of a real table's regions. The rules are those of HBase's own normalizer:
//! split what is twice the mean, and merge neighbours that together are under it.

use serde::{Deserialize, Serialize};

use super::{Measure, SKEWED, Spread, is_empty, skewed_ratio};
use crate::base::quote::ruby_text;
use crate::base::units::MB;
use crate::base::words::{Message, diagnosis as say};
use crate::import::{Region, Table};

/// Smaller regions are not worth splitting, and one without store files cannot be.
const SMALLEST_SPLIT: u64 = 32 * MB;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Command {
    /// As typed into the shell.
    pub text: String,
    pub reason: Message,
}

/// Puts a warning before commands that the table's settings refuse. It is a comment, since someone chose those.
pub(crate) fn warn_of_switches(table: &Table, commands: &mut Vec<Command>) {
    if commands.is_empty() {
        return;
    }
    let descriptor = table.descriptor();
    for (verb, switch) in [("merge_region ", "MERGE_ENABLED"), ("split ", "SPLIT_ENABLED")] {
        let is_off = descriptor.get(switch).is_some_and(|value| value.eq_ignore_ascii_case("false"));
        if is_off && commands.iter().any(|command| command.text.starts_with(verb)) {
            let text = format!("# alter {}, {switch} => true", ruby_text(&table.name));
            commands.insert(0, Command { text, reason: say::switched_off(verb.trim_end()) });
        }
    }
}

pub(super) fn to_even(
    table: &Table,
    spreads: &[Option<Spread>; 4],
    badly_assigned: bool,
    is_skewed: bool,
) -> Vec<Command> {
    let mut commands = Vec::new();
    let mut add = |text: String, reason: Message| commands.push(Command { text, reason });
    let ratio = |measure: Measure, region: &Region| {
        let spread = spreads[measure as usize].filter(|spread| spread.total > 0.0)?;
        Some(measure.of(region)? as f64 / spread.mean)
    };
    // Before Phoenix 5.2, a region that spans salt buckets makes queries miss rows (PHOENIX-4906).
    let is_salted = table.regions.iter().any(|region| bucket_started(region) == Some(1));
    let mut index = 0;
    while let Some(region) = table.regions.get(index).filter(|region| is_skewed && !region.id.is_empty()) {
        let high = |measure| ratio(measure, region).filter(|&ratio| ratio >= skewed_ratio(table.regions.len()));
        let reason = high(Measure::Size).map(say::split_large);
        let next = table
            .regions
            .get(index + 1)
            .filter(|next| next.start.is_some() && next.start == region.end && !next.id.is_empty())
            .filter(|next| !is_salted || bucket_started(next).is_none());
        if let Some(reason) = reason.filter(|_| region.size.is_none_or(|size| size >= SMALLEST_SPLIT)) {
            add(format!("split '{}'", region.id), reason);
        } else if let Some(next) = next {
            let together = |measure| Some(ratio(measure, region)? + ratio(measure, next)?);
            let is_sized = spreads[Measure::Size as usize].is_some_and(|spread| spread.most >= SMALLEST_SPLIT as f64);
            let small = is_sized && together(Measure::Size).is_some_and(|ratio| ratio < 1.0);
            if (small || (is_empty(region) && is_empty(next)))
                && together(Measure::Requests).is_none_or(|ratio| ratio < SKEWED)
            {
                let size = region.size.unwrap_or_default().saturating_add(next.size.unwrap_or_default());
                add(format!("merge_region '{}', '{}'", region.id, next.id), say::merge_small(index, index + 1, size));
                index += 1;
            }
        }
        index += 1;
    }
    if badly_assigned {
        add("balance_switch true".to_owned(), say::switch_balancer_on());
        add("balancer".to_owned(), say::run_balancer());
    }
    warn_of_switches(table, &mut commands);
    commands
}

/// The salt bucket that starts with this region, if its start key is one of Phoenix's: a byte, then zeros.
fn bucket_started(region: &Region) -> Option<u8> {
    let (&bucket, padding) = region.start.as_ref()?.split_first()?;
    padding.iter().all(|&byte| byte == 0).then_some(bucket)
}
