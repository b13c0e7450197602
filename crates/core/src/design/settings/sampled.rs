//! `[sampled]`: what someone else's rows showed of this very design. Share writes it.

use md5::{Digest, Md5};

use super::declare::settings;
use super::kinds::{Count, Custom, List, Number, Text};
use super::section::Section;
use super::{Form, read::finding_code};
use crate::base::bytes;
use crate::base::draft::{Draft, Edit, Setting};
use crate::base::error::Error;
use crate::base::finding::{Code, Severity};
use crate::base::units;
use crate::base::words::design as say;
use crate::design::MAX_ROWS;

const VERDICTS: [Option<Severity>; 4] = [None, Some(Severity::Note), Some(Severity::Warning), Some(Severity::Error)];

settings! {
    pub(super) struct SampledSettings {
        of: Option<String> = Text;
        rows: Option<u64> = Count(0, MAX_ROWS);
        regions: Vec<Setting> = List;
        write_share: Option<f64> = Number(0.0, 1.0);
        storage: Option<String> = Text;
        writes: Option<String> = Text;
        reads: Option<String> = Text;
        findings: Vec<(Code, Severity)> = Custom(Form::Pairs, findings);
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Sampled {
    /// The [`fingerprint`] of the design that was measured.
    pub of: String,
    pub rows: u64,
    /// The rows counted in each region.
    pub regions: Vec<u64>,
    pub write_share: Option<f64>,
    /// The severities of the storage, writes and reads verdicts, each absent if there was none.
    pub verdicts: [Option<Option<Severity>>; 3],
    pub findings: Vec<(Code, Severity)>,
}

/// It changes with any setting but the notes and `[sampled]` itself.
pub(crate) fn fingerprint(draft: &Draft) -> String {
    let measured = draft.with(&["sampled", "notes"].map(Edit::remove));
    bytes::to_hex(&Md5::digest(measured.to_toml())[..6])
}

pub(super) fn read(root: &Section, name: &str) -> Result<Option<Sampled>, Error> {
    let Some(setting) = root.get(name) else { return Ok(None) };
    let section = Section::new(root.path_of(name), Some(setting))?.declaring(SampledSettings::DECLARED)?;
    let given = SampledSettings::read(&section)?;
    let in_setting = |name: &'static str| |error: Error| error.in_setting(&section.path_of(name));
    let regions: Result<Vec<u64>, Error> = given.regions.iter().map(|count| units::count(&count.text())).collect();
    let verdict = |name, text: &Option<String>| text.as_deref().map(severity).transpose().map_err(in_setting(name));
    Ok(Some(Sampled {
        verdicts: [
            verdict("storage", &given.storage)?,
            verdict("writes", &given.writes)?,
            verdict("reads", &given.reads)?,
        ],
        of: section.needed("of", given.of)?,
        rows: section.needed("rows", given.rows)?,
        regions: regions.map_err(in_setting("regions"))?.into_iter().map(|count| count.min(MAX_ROWS >> 20)).collect(),
        write_share: given.write_share,
        findings: given.findings,
    }))
}

fn severity(text: &str) -> Result<Option<Severity>, Error> {
    let found = VERDICTS.into_iter().find(|&severity| Severity::name_of_verdict(severity) == text);
    found.ok_or_else(|| say::unknown_choice(text, VERDICTS.map(Severity::name_of_verdict).join(", ")).into())
}

fn findings(section: &Section, name: &str) -> Result<Vec<(Code, Severity)>, Error> {
    let listed = Section::new(section.path_of(name), section.get(name))?;
    let finding = |(code, grave): &(String, Setting)| {
        Ok((finding_code(code)?, severity(&grave.text())?.unwrap_or(Severity::Note)))
    };
    listed
        .entries()
        .iter()
        .map(finding)
        .collect::<Result<_, Error>>()
        .map_err(|error| error.in_setting(&section.path_of(name)))
}
