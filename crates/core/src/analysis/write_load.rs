//! Writes in real units: the user's own rate, divided among regions and servers. Nothing here is a capacity.

use serde::{Deserialize, Serialize};

use crate::analysis::balance::Balance;
use crate::analysis::writes::{Writes, without_luck};
use crate::base::figure::Figure;
use crate::base::finding::Basis;
use crate::base::words::{Message, load as say, number};
use crate::design::model::Model;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct WriteLoad {
    /// Puts a second, on average.
    pub rate: f64,
    /// The peak, in times the average.
    pub peak: f64,
    pub put_bytes: f64,
    /// The busiest region's share of the puts; absent when their order is unknown.
    pub region_share: Option<f64>,
    /// That of its server, whose other regions are taken to be average; absent also without a number of servers.
    pub server_share: Option<f64>,
}

impl WriteLoad {
    /// `None` when the design gives neither a rate nor a daily figure.
    pub fn new(model: &Model, writes: Option<&Writes>, balance: Option<&Balance>) -> Option<WriteLoad> {
        let region_share = writes.map(|writes| busiest_share(model, writes, balance));
        let server_share = region_share.zip(model.design.cluster.servers).map(|(share, servers)| {
            let regions = model.regions.count();
            let others = regions.div_ceil(servers) - 1;
            share + (1.0 - share) * others as f64 / (regions - 1).max(1) as f64
        });
        let (rate, put_bytes) = (model.sizing.rate?, model.sizing.put_bytes as f64);
        Some(WriteLoad { rate, peak: model.design.writes.peak, put_bytes, region_share, server_share })
    }

    pub fn figures(&self) -> Vec<Figure> {
        let figure = |label: Message, share: f64| {
            let (puts, bytes) = (self.rate * share, self.rate * share * self.put_bytes);
            let working = if self.peak > 1.0 {
                say::with_peak(bytes, puts * self.peak, bytes * self.peak)
            } else {
                say::bytes_a_second(bytes)
            };
            Figure::new(label, number::about(puts), Basis::Assumed, working)
        };
        let mut figures = vec![figure(say::puts(), 1.0)];
        figures.extend(self.region_share.map(|share| figure(say::on_region(), share)));
        figures.extend(self.server_share.map(|share| figure(say::on_server(), share)));
        figures
    }
}

/// A moment has few rows, so its busiest region is partly a lucky one. The stored table has no such noise, and some
/// region takes at least what the fullest holds.
fn busiest_share(model: &Model, writes: &Writes, balance: Option<&Balance>) -> f64 {
    let measured = writes.hottest_write_share;
    let is_updated = model.design.updated_entity().is_some();
    let stored = balance.map_or(0.0, |balance| balance.skew.share);
    let without_luck = without_luck(measured, writes.rows_per_moment as f64);
    let share = if without_luck <= stored {
        if is_updated { stored.min(measured) } else { stored }
    } else if writes.is_hot() {
        measured
    } else {
        without_luck
    };
    // The busiest row's share is no luck, and its region has a share of the other rows too.
    let heaviest = model.design.own_entity().map_or(0.0, |entity| entity.heaviest_share(&model.design.fields));
    share.max(heaviest + (1.0 - heaviest) / model.regions.count() as f64)
}
