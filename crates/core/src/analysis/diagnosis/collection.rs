//! All that several files held.

use super::{Cluster, Diagnosis};
use crate::base::draft::Draft;
use crate::base::error::Error;
use crate::base::finding::Finding;
use crate::base::words::import as say;
use crate::data::sample::Sample;
use crate::import::{Imported, Listing, Reading, Table};

pub struct Collection {
    /// One for each file, and at least one.
    pub readings: Vec<Reading>,
    pub sample: Option<Sample>,
    /// Every table that the listings name.
    pub tables: Vec<String>,
    pub table: Option<(Table, Diagnosis)>,
    /// The table, with the key and the fields of a design that was among the files. Without either, the sample's columns.
    pub design: Option<Draft>,
}

impl Collection {
    /// Joins the files' listings, and diagnoses the table of that name or else the likeliest.
    pub fn new(mut files: Vec<Imported>, table: Option<&str>, cluster: Cluster) -> Result<Collection, Error> {
        let mut all = Collection { readings: Vec::new(), sample: None, tables: Vec::new(), table: None, design: None };
        let mut listing: Option<Listing> = None;
        // Each is dropped once it is joined, since a listing can take hundreds of megabytes.
        for more in files.iter_mut().filter_map(|file| file.listing.take()) {
            listing.get_or_insert_default().add(&more);
        }
        let known = files.iter().find_map(|file| file.design.clone());
        all.design = known.clone();
        if let Some(listing) = listing {
            let mut table = listing.table(table)?;
            table.set_elapsed(cluster.elapsed);
            let diagnosis = Diagnosis::new(&table, cluster);
            all.design = Some(table.design(known.as_ref()));
            (all.tables, all.table) = (listing.tables(), Some((table, diagnosis)));
        }
        // Keys are the listed table's, which may be a second table of the design.
        if let Some(design) = all.design.as_ref().filter(|_| known.is_some()) {
            files.iter_mut().for_each(|file| file.decode_keys(design));
        }
        for file in files {
            if file.sample.is_some() && all.sample.is_some() {
                return Err(say::second_sample().into());
            }
            all.sample = all.sample.or(file.sample);
            all.readings.push(file.reading);
        }
        if all.design.is_none() {
            all.design = all.sample.as_ref().and_then(Sample::as_design);
        }
        if all.readings.is_empty() { Err(say::no_rows().into()) } else { Ok(all) }
    }

    pub fn findings(&self) -> Vec<Finding> {
        let of_table = self.table.iter().flat_map(|(_, diagnosis)| diagnosis.findings.clone());
        of_table.chain(self.sample.iter().flat_map(Sample::findings)).collect()
    }
}
