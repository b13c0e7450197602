//! A fix that has not been tried yet.

use crate::base::draft::Edit;
use crate::base::finding::Fix;
use crate::base::words::Message;
use crate::design::splits::{self, Method};

/// Candidates that mend a finding in one way, the likeliest first. At most one of them is offered.
pub(super) type Approach = Vec<Candidate>;

#[derive(Clone)]
pub(super) struct Candidate {
    pub label: Message,
    pub edits: Vec<Edit>,
    pub splits: NewSplits,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum NewSplits {
    /// The design's splits stay, or change only as the finding itself suggested.
    No,
    /// The edits choose splits that need no rows. They must leave the table even.
    Standard,
    /// The edits ask for this many fitted regions, whose keys are found when the candidate is tried.
    Fitted(usize),
}

impl Candidate {
    pub fn suggested(fix: &Fix) -> Candidate {
        Candidate { label: fix.label.clone(), edits: fix.edits.clone(), splits: NewSplits::No }
    }

    pub fn new(label: Message, edits: Vec<Edit>) -> Candidate {
        Candidate { label, edits, splits: NewSplits::No }
    }

    /// The same with other splits.
    pub fn split_by(self, method: Method, regions: usize) -> Candidate {
        let mut edits = splits::edits(method, regions);
        edits.extend(self.edits);
        let splits = if method == Method::Fitted { NewSplits::Fitted(regions) } else { NewSplits::Standard };
        Candidate { label: self.label, edits, splits }
    }

    /// The key that it sets, if it sets one.
    pub fn key(&self) -> Option<String> {
        let edit = self.edits.iter().find(|edit| edit.path == "key")?;
        Some(edit.value.as_ref()?.text())
    }
}
