//! What to say of a finding that no fix removes.

use super::maker::Maker;
use crate::advice::judge::{QueryChange, describe_cost, tells_of_hot_writes, tells_of_uneven_rows};
use crate::advice::keys::more_variety;
use crate::base::finding::{Code, Finding};
use crate::base::words::balance::sentences;
use crate::base::words::{Arg, Message, fixes as say};

/// Why no key helps, and what would. `ruin` is what the mildest fix that works does to a query.
pub(super) fn what_would_help(finding: &Finding, ruin: Option<&QueryChange>, maker: &Maker) -> Option<Message> {
    let key = maker.key()?;
    let needs_spreading = tells_of_uneven_rows(finding.code) || tells_of_hot_writes(finding.code);
    if let Some(ruin) = ruin {
        let (before, after) = (describe_cost(&ruin.before), describe_cost(&ruin.after));
        let help = match finding.code {
            Code::QueryFullScan | Code::QueryCostly => return Some(say::needs_second_table(&ruin.source)),
            Code::HeavyValue => say::shard_heavy_values(),
            _ => say::second_table_for_it(),
        };
        return Some(sentences(say::only_by_ruin(&ruin.source, before, after), help));
    }
    if needs_spreading && maker.has_too_few_values(key, maker.regions()) {
        let names: Arg = key.used_fields().into_iter().map(|field| &key.fields[field].name).collect();
        return Some(sentences(
            say::too_few_values(names, maker.regions()),
            more_variety(&maker.scenario.model.design),
        ));
    }
    if finding.code == Code::KeyCollisions && maker.scenario.sample.is_some() {
        return Some(say::needs_unique_column());
    }
    needs_spreading.then(say::no_usual_fix)
}
