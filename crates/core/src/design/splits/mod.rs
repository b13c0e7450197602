//! Split keys, and the regions between them.

mod algorithms;
mod digits;
mod fit;
mod fit_cuts;
mod slips;

use serde::{Deserialize, Serialize};

pub use algorithms::{check_count, decimal, hex, range, uniform};
pub use fit::{Fit, fit};
pub(crate) use slips::slip;

use crate::base::bytes::{self, Packed};
use crate::base::draft::{Draft, Edit};
use crate::base::error::Error;
use crate::base::regions::Regions;
use crate::base::words::splits as say;
use crate::design::Choice;
use crate::design::settings::position_among;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Method {
    #[default]
    None,
    Hex,
    Decimal,
    Uniform,
    Range,
    Manual,
    /// A region for each value of the key's leading salt.
    Buckets,
    /// The quantiles of the rows.
    Fitted,
}

impl Method {
    /// The one that a draft names, whatever else is wrong with the draft.
    pub fn typed_in(draft: &Draft) -> Option<Method> {
        position_among(&draft.text("splits.method"), Method::NAMES).map(|place| Method::ALL[place])
    }
}

/// `[splits]`. A setting that the method does not use is kept and ignored.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Splits {
    pub method: Method,
    /// When absent, the recommended count.
    pub regions: Option<usize>,
    pub first: Option<String>,
    pub last: Option<String>,
    pub keys: Packed,
}

/// The edits that choose a method, with nothing left of the old one. A salt's buckets decide their own number.
pub(crate) fn edits(method: Method, regions: usize) -> Vec<Edit> {
    let regions = (!matches!(method, Method::Buckets | Method::None)).then_some(regions);
    let mut edits = vec![
        Edit::set("splits.method", method.name()),
        Edit { path: "splits.regions".to_owned(), value: regions.map(Into::into) },
    ];
    edits.extend(["splits.first", "splits.last", "splits.keys"].map(Edit::remove));
    edits
}

impl Splits {
    /// Whether they are to be fitted and have no saved keys.
    pub fn awaits_rows(&self) -> bool {
        self.method == Method::Fitted && self.keys.is_empty()
    }

    /// The regions, when the settings alone decide them. Salt buckets need the key, and fitted
    /// splits that were not saved need rows, so those give `None`.
    pub(crate) fn resolve(&self, recommended: usize) -> Result<Option<Regions>, Error> {
        let count = self.regions.unwrap_or(recommended);
        let (first, last) = (self.first.as_deref(), self.last.as_deref());
        let (first_key, last_key) = (first.map(bytes::parse), last.map(bytes::parse));
        let at_least = |least: usize| self.regions.unwrap_or(recommended.max(least));
        Ok(Some(match self.method {
            Method::None => Regions::default(),
            Method::Hex => hex(count, first.map(str::trim), last.map(str::trim))?,
            Method::Decimal => decimal(count, first.map(str::trim), last.map(str::trim))?,
            Method::Uniform => uniform(at_least(2), first_key.as_deref(), last_key.as_deref())?,
            Method::Range => {
                let needed = |setting: &str| Error::from(say::range_needs_bounds()).in_setting(setting);
                let first = first_key.ok_or_else(|| needed("splits.first"))?;
                let last = last_key.ok_or_else(|| needed("splits.last"))?;
                range(at_least(3), &first, &last).map_err(|error| error.in_setting("splits.first"))?
            }
            Method::Buckets => return Ok(None),
            Method::Fitted if self.awaits_rows() => return algorithms::check_count(count, 1).map(|()| None),
            Method::Manual | Method::Fitted => {
                Regions::new(&self.keys).map_err(|error| error.in_setting("splits.keys"))?
            }
        }))
    }
}
