//! Why counts that look even may not be worth a verdict.

use crate::analysis::balance::Balance;
use crate::base::words::{Message, verdict as say};
use crate::data::scenario::Scenario;
use crate::design::splits::Method;
use crate::key::fields::FieldKind;

/// With fewer rows to the region than this, only gross skew shows.
const ROWS_TO_JUDGE: u64 = 10;

pub(super) fn cannot_judge(balance: &Balance, scenario: &Scenario) -> Option<Message> {
    if balance.counted == 0 {
        Some(say::no_keys())
    } else if scenario.is_partial_scan() {
        Some(say::partial_scan())
    } else if balance.rows.len() == 1 {
        Some(if scenario.model.design.can_split() { say::one_region() } else { say::one_region_for_ever() })
    } else if let Some(field) = made_up_field(scenario) {
        Some(say::made_up(field, balance.skew.ratio))
    } else if let Some(field) = fitted_to_made_up_values(scenario, balance) {
        Some(say::splits_of_made_up(field, balance.skew.ratio))
    } else {
        let few = !balance.skew.uneven && balance.counted < ROWS_TO_JUDGE * balance.rows.len() as u64;
        few.then(|| say::too_few_rows(balance.counted, balance.rows.len()))
    }
}

/// A field that decides the region although nothing says what its values are.
fn made_up_field(scenario: &Scenario) -> Option<&str> {
    let key = scenario.model.key.as_ref().filter(|_| scenario.sample.is_none())?;
    let part = scenario.model.leading_part().filter(|part| !part.is_hashed())?;
    let mut fields = part.fields().into_iter().map(|field| &key.fields[field]);
    fields.find(|field| matches!(field.kind, FieldKind::Text { pattern: None, .. })).map(|field| field.name.as_str())
}

/// Splits that were fitted to a few invented values are even for those values only.
fn fitted_to_made_up_values<'a>(scenario: &'a Scenario, balance: &Balance) -> Option<&'a str> {
    /// Other values would leave a region about this far from its share, and the fullest some three times as far.
    const MOST_SCATTER: f64 = 0.07;
    let model = &scenario.model;
    let is_fitted = model.design.splits.method == Method::Fitted && scenario.sample.is_none() && !balance.skew.uneven;
    let key = model.key.as_ref().filter(|_| is_fitted)?;
    let (mut chance, mut made_up) = (1.0, None);
    // A field of few values that are known leaves the next one to decide the region.
    for part in key.parts.iter().take_while(|part| part.is_repeatable()) {
        for field in part.fields().into_iter().map(|field| &key.fields[field]) {
            let is_made_up =
                matches!(field.kind, FieldKind::Text { distinct, skew, .. } if distinct.is_some() || skew > 0.0);
            let named: f64 = field.top.iter().map(|heavy| heavy.share * heavy.share).sum();
            chance *= field.repeat_chance(model.rows) - if is_made_up { named } else { 0.0 };
            made_up = made_up.or(is_made_up.then_some(field.name.as_str()));
        }
        if made_up.is_some() {
            break;
        }
    }
    made_up.filter(|_| (chance * model.regions.count() as f64).sqrt() > MOST_SCATTER)
}
