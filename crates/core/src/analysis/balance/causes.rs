//! Names the cause of an uneven table. One cause gives one finding.

use super::evidence::{Evidence, field_frequencies};
use super::{Balance, EVEN_RATIO, describe_bytes, region_list, unreachable};
use crate::base::bytes::{self, ByteSet};
use crate::base::draft::Edit;
use crate::base::finding::{Basis, Code, Finding, Fix, Severity};
use crate::base::words::{Message, balance as say};
use crate::key::ExprKind;
use crate::key::fields::Value;
use crate::key::rewrite::{self, Part};
use crate::key::shape::Facts;

/// From this ratio to the mean, the fullest region is an error.
const ERROR_RATIO: f64 = 2.0;
/// With this many rows to the region, an empty one is no accident.
const ROWS_TO_TRUST_EMPTY: u64 = 30;

struct Cause {
    code: Code,
    message: Message,
    /// A change to the key that removes this very cause.
    fixes: Vec<Fix>,
}

pub(super) fn findings(evidence: &Evidence, balance: &Balance) -> Vec<Finding> {
    let mut proof = unreachable::finding(evidence, balance);
    if evidence.scenario.is_partial_scan() {
        return proof.into_iter().collect();
    }
    if !balance.skew.uneven {
        return proof.or_else(|| empty_regions(evidence, balance)).into_iter().collect();
    }
    let cause = few_values(evidence).or_else(|| short_prefix(evidence)).or_else(|| no_spread(evidence, balance));
    let fixes = cause.as_ref().map_or_else(Vec::new, |cause| cause.fixes.clone());
    if let Some(proof) = proof.as_mut().filter(|proof| proof.severity != Severity::Note)
        && cause.is_none()
    {
        proof.severity = proof.severity.min(severity(balance));
        return vec![proof.clone()];
    }
    let fullest = say::fullest(balance.skew.fullest, balance.skew.share, balance.skew.ratio);
    let (code, message) = match cause.or_else(|| wrong_alphabet(evidence)) {
        Some(cause) => (cause.code, say::sentences(cause.message, fullest)),
        None => (Code::UnevenRegions, say::sentences(say::splits_do_not_follow(), fullest)),
    };
    let span = evidence.leading_part().map(|part| part.span);
    let finding = Finding { span, fixes, ..Finding::new(code, severity(balance), Basis::Measured, message) };
    proof.into_iter().chain([finding]).collect()
}

fn severity(balance: &Balance) -> Severity {
    if balance.skew.ratio >= ERROR_RATIO || balance.skew.share == 1.0 { Severity::Error } else { Severity::Warning }
}

fn empty_regions(evidence: &Evidence, balance: &Balance) -> Option<Finding> {
    let count = evidence.scenario.model.regions.count();
    (balance.empty_regions > 0 && balance.counted >= ROWS_TO_TRUST_EMPTY * count as u64).then(|| {
        let list = region_list(&mut (0..count).filter(|&region| balance.rows[region] == 0));
        Finding::new(Code::EmptyRegions, Severity::Note, Basis::Measured, say::empty(balance.empty_regions, list))
    })
}

/// A hash is only as varied as its input.
fn few_values(evidence: &Evidence) -> Option<Cause> {
    let (key, part) = (evidence.key?, evidence.leading_part()?);
    let fields = part.fields();
    let whole_key = key.parts.iter().all(|other| other.fields().iter().all(|field| fields.contains(field)));
    if !part.is_repeatable() || !(part.is_hashed() || whole_key) {
        return None;
    }
    let (frequencies, drawn) = (field_frequencies(&evidence.drawn.batch, &fields), evidence.drawn.batch.len);
    let regions = evidence.scenario.model.regions.count();
    let commonest = frequencies.iter().copied().max()?;
    let names = fields.iter().map(|&field| key.fields[field].name.as_str()).collect::<Vec<_>>().join(", ");
    let (code, message) = if frequencies.len() * 4 <= drawn && frequencies.len() < 30 * regions {
        (Code::FewDistinctValues, say::few_values(evidence.source(part), names, frequencies.len(), regions))
    } else if commonest >= 20 && commonest as f64 / drawn as f64 > (EVEN_RATIO - 1.0) / regions as f64 {
        let (value, share) = heaviest(evidence, &fields)?;
        (Code::HeavyValue, say::heavy_value(names, value, share, evidence.source(part)))
    } else {
        return None;
    };
    Some(Cause { code, message, fixes: Vec::new() })
}

/// The commonest values of some fields together, and their share: the declared one, if they have one.
fn heaviest(evidence: &Evidence, fields: &[usize]) -> Option<(String, f64)> {
    let (key, batch) = (evidence.key?, &evidence.drawn.batch);
    let values_in = |row: usize| fields.iter().map(|&field| batch.columns[field].value(row)).collect::<Vec<_>>();
    let mut rows: Vec<Vec<Value>> = (0..batch.len).map(values_in).collect();
    rows.sort_unstable();
    let commonest = rows.chunk_by(|a, b| a == b).max_by_key(|run| run.len())?;
    let texts: Vec<String> =
        fields.iter().zip(&commonest[0]).map(|(&field, value)| key.fields[field].text_of(value)).collect();
    let declared = match fields {
        [field] if evidence.scenario.sample.is_none() => key.fields[*field].declared_share(&commonest[0][0]),
        _ => None,
    };
    Some((texts.join(", "), declared.unwrap_or(commonest.len() as f64 / batch.len as f64)))
}

/// A prefix with V values cannot be dealt evenly to R regions unless V is many times R.
fn short_prefix(evidence: &Evidence) -> Option<Cause> {
    let (key, part) = (evidence.key?, evidence.leading_part().filter(|part| part.is_hashed())?);
    let values = Facts::usual(part, &evidence.expected).joined().count();
    let regions = evidence.scenario.model.regions.count();
    let each = values / regions as f64;
    if each.ceil() / each < EVEN_RATIO {
        return None;
    }
    let mut fixes = Vec::new();
    if let ExprKind::Slice { of, from: None | Some(0), .. } = &part.kind
        && of.is_hex_digest()
    {
        let digits = rewrite::hex_digits_for(regions);
        let longer = rewrite::replace(key, part, &Part::of(key, of).first(digits));
        fixes.push(Fix::new(say::use_hex_digits(digits), vec![Edit::set("key", longer)]));
    }
    Some(Cause { code: Code::ShortPrefix, message: say::short_prefix(evidence.source(part), values, regions), fixes })
}

/// The keys all start alike, and the splits do not lie within that start.
fn no_spread(evidence: &Evidence, balance: &Balance) -> Option<Cause> {
    let shared = shared_prefix(evidence)?;
    let splits = evidence.scenario.model.regions.splits();
    let within = splits.iter().filter(|split| split.starts_with(shared)).count();
    (!shared.is_empty() && within * 2 < splits.len() && balance.skew.share > 0.5).then(|| {
        let message = say::no_spread(shared.len(), bytes::to_text(shared));
        Cause { code: Code::NoSpread, message, fixes: Vec::new() }
    })
}

/// Many split keys hold, at their first telling byte, what no row has there.
fn wrong_alphabet(evidence: &Evidence) -> Option<Cause> {
    let splits = evidence.scenario.model.regions.splits();
    (0..shared_prefix(evidence)?.len() + 2).find_map(|offset| {
        let seen: ByteSet = evidence.drawn.built_keys().filter_map(|key| key.get(offset).copied()).collect();
        let mut foreign = splits.iter().filter(|split| split.get(offset).is_some_and(|&byte| !seen.contains(byte)));
        let (example, count) = (foreign.next()?, foreign.count() + 1);
        (count * 5 >= splits.len()).then(|| {
            let message =
                say::wrong_alphabet(offset, describe_bytes(seen), count, splits.len(), bytes::to_text(example));
            Cause { code: Code::SplitsMismatch, message, fixes: Vec::new() }
        })
    })
}

fn shared_prefix<'a>(evidence: &'a Evidence) -> Option<&'a [u8]> {
    let mut keys = evidence.drawn.built_keys();
    let first = keys.next()?;
    Some(&first[..keys.fold(first.len(), |length, key| length.min(bytes::common_prefix(first, key)))])
}
