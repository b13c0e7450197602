//! Sizes, keys, split keys and the report.

use serde_json::{Value, json};

use super::common::findings;
use super::{growth, query, storage, workload, writes};
use crate::analysis::balance::Balance;
use crate::analysis::report::{Report, Verdict};
use crate::base::bytes;
use crate::base::finding::{Finding, Severity};
use crate::base::regions::Regions;
use crate::base::words::Lang;
use crate::design::Choice;
use crate::design::model::Model;
use crate::design::model::TakenApart;
use crate::design::sizing::{Sizing, Step};

pub fn sizing(sizing: &Sizing, lang: Lang) -> Value {
    let step = |step: &Step| json!({ "label": step.label.text(lang), "working": step.working.text(lang) });
    json!({
        "exact": sizing.exact,
        "regions": sizing.regions,
        "rows": sizing.rows,
        "data_bytes": sizing.data.round(),
        "stored_bytes": sizing.stored.round(),
        "memstore_regions": sizing.memstore_regions,
        "steps": sizing.steps.iter().map(step).collect::<Value>(),
    })
}

pub fn splits(regions: &Regions) -> Value {
    json!({ "keys": regions.splits().iter().map(bytes::to_text).collect::<Value>() })
}

pub fn key(key: &[u8], warnings: &[Finding], lang: Lang) -> Value {
    json!({ "key": bytes::to_text(key), "hex": bytes::to_hex(key), "length": key.len(), "findings": findings(warnings, lang) })
}

pub fn decoded(taken: &TakenApart) -> Value {
    let part = |(source, bytes): &(String, Vec<u8>)| json!({ "source": source, "bytes": bytes::to_text(bytes) });
    json!({
        "fields": taken.fields.iter().map(|(name, value)| (name.clone(), json!(value))).collect::<Value>(),
        "parts": taken.parts.iter().map(part).collect::<Value>(),
        "region": taken.region,
    })
}

pub fn report(model: &Model, report: &Report, lang: Lang) -> Value {
    let balance = report.balance.as_ref();
    let region = |region: usize| {
        json!({
            "start": bytes::to_text(model.regions.start(region)),
            "end": bytes::to_text(model.regions.end(region)),
            "rows": balance.map_or(0, |balance| balance.rows[region]),
            "share": balance.map_or(0.0, |balance| balance.share(region)),
            "unreachable": balance.is_some_and(|balance| balance.unreachable[region]),
        })
    };
    let verdict = |verdict: &Verdict| json!({ "severity": Severity::name_of_verdict(verdict.severity), "message": verdict.message.text(lang) });
    let index = |(place, (index, own)): (usize, (&Model, &Report))| {
        let mut value = self::report(index, own, lang);
        value["queries"] = query::queries(model, report, &|routing| routing.index == Some(place));
        json!({ "name": index.design.table.name, "holds": model.design.indexes[place].holds.name(), "report": value })
    };
    json!({
        "verdict": verdict(&report.verdict),
        "verdicts": {
            "storage": report.verdicts.storage.as_ref().map(verdict),
            "writes": report.verdicts.writes.as_ref().map(verdict),
            "reads": report.verdicts.reads.as_ref().map(verdict),
        },
        "summary": summary(report),
        "findings": findings(&report.findings, lang),
        "size": sizing(&report.sizing, lang),
        "writes": report.writes.as_ref().map(|writes| writes::writes(model, writes, lang)),
        "growth": report.growth.as_ref().map(|growth| growth::growth(model, growth, lang)),
        "bulk_load": report.growth.as_ref().map(|growth| growth::bulk_load(&growth.bulk_load)),
        "storage": report.storage.as_ref().map(|storage| storage::storage(model, storage, lang)),
        "queries": query::queries(model, report, &|_| true),
        "load": workload::load(report),
        "row_layouts": report.layouts.iter().map(workload::layout).collect::<Value>(),
        "periods": report.periods.as_ref().map(workload::periods),
        "indexes": model.indexes.iter().zip(&report.indexes).enumerate().map(index).collect::<Value>(),
        "totals": workload::totals(model),
        "regions": (0..model.regions.count()).map(region).collect::<Value>(),
        "servers": balance.map_or(json!([]), servers),
    })
}

fn summary(report: &Report) -> Value {
    let balance = report.balance.as_ref();
    json!({
        "rows": balance.map_or(0, |balance| balance.counted),
        "empty_regions": balance.map(|balance| balance.empty_regions),
        "hottest_share": balance.map(|balance| balance.skew.share),
        "hottest_share_error": balance.map(|balance| balance.sampling_error(balance.skew.share)),
        "ratio": balance.map(|balance| balance.skew.ratio),
        "ratio_margin": balance.map(|balance| balance.ratio_margin),
        "mean_key_length": balance.map(|balance| balance.key_length.mean),
        "hottest_write_share": report.writes.as_ref().map(|writes| writes.hottest_write_share),
        "hottest_read_share": report.read_load.as_ref().map(|reads| reads.hottest_read_share),
    })
}

fn servers(balance: &Balance) -> Value {
    balance
        .server_rows
        .iter()
        .map(|&rows| json!({ "rows": rows, "share": rows as f64 / balance.counted.max(1) as f64 }))
        .collect()
}
