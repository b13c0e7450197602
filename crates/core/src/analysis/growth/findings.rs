//! What goes wrong before the table has reached its planned size.

use super::Rule;
use super::plan::Plan;
use crate::base::bytes;
use crate::base::draft::Edit;
use crate::base::finding::{Basis, Code, Finding, Severity};
use crate::base::words::{Message, growth as say};
use crate::data::scenario::Scenario;
use crate::design::model::Model;
use crate::design::{Choice, SplitPolicy};

pub fn findings(scenario: &Scenario, counts: &[u64]) -> Vec<Finding> {
    let model = &scenario.model;
    // Nothing is said of a size that the user never gave.
    if !model.sizing.declared {
        return Vec::new();
    }
    let plan = Plan::for_findings(scenario, counts);
    let on_prefixes = prefix_too_coarse(&plan).or_else(|| parted_prefix(&plan));
    [on_prefixes, early_split(model, &plan), expired_regions(model, &plan)].into_iter().flatten().collect()
}

fn prefix_too_coarse(plan: &Plan) -> Option<Finding> {
    let (history, course) = plan.ingest.prefixes.map(|_| plan.run(&plan.shares))?;
    // The simulation takes all prefixes to be alike, and one may be far larger.
    let simulated = if history.blocked_by_prefix { course.largest } else { 0.0 };
    let largest = simulated.max(plan.prefixes.largest_share * plan.ingest.bytes);
    (largest > 2.0 * plan.ingest.region_size).then(|| on_policy(say::prefix_too_coarse(largest)))
}

fn parted_prefix(plan: &Plan) -> Option<Finding> {
    Some(on_policy(say::parted_prefix(bytes::to_text(plan.prefixes.parting_split.as_ref()?))))
}

fn on_policy(message: Message) -> Finding {
    Finding::new(Code::PrefixTooCoarse, Severity::Warning, Basis::Assumed, message)
        .fix(say::use_default_policy(), vec![Edit::remove("table.split_policy")])
}

/// Pre-split regions that the policy splits long before they are full.
fn early_split(model: &Model, plan: &Plan) -> Option<Finding> {
    let (regions, ingest) = (plan.shares.len(), &plan.ingest);
    let threshold = ingest.threshold(regions - 1, regions, ingest.region_size);
    let reached = plan.shares.iter().any(|share| share * model.sizing.stored > threshold);
    let known = regions > 1 && model.design.cluster.servers.is_some();
    (known && reached && threshold < ingest.region_size / 2.0).then(|| {
        let message = say::early_split(plan.policy.name(), threshold * model.sizing.families.deciding, regions);
        let finding = Finding::new(Code::EarlySplit, Severity::Note, Basis::Assumed, message);
        match plan.policy {
            SplitPolicy::KeyPrefix | SplitPolicy::DelimitedKeyPrefix => finding,
            _ => finding
                .fix(say::use_constant(), vec![Edit::set("table.split_policy", SplitPolicy::ConstantSize.name())]),
        }
    })
}

/// Each half-full region that ordered keys leave behind is empty one TTL later.
fn expired_regions(model: &Model, plan: &Plan) -> Option<Finding> {
    let (ttl, ingest) = (model.sizing.families.retention?, &plan.ingest);
    let count = (ingest.kept / (ingest.region_size / 2.0)).round();
    let splits = ingest.rule != Rule::Never && ingest.kept / ingest.fill.lanes > ingest.region_size;
    // A table of one period is dropped whole.
    (splits && !ingest.fill.is_even() && model.design.table.period.is_none())
        .then(|| Finding::new(Code::ExpiredRegions, Severity::Note, Basis::Assumed, say::expired_regions(count, ttl)))
}
