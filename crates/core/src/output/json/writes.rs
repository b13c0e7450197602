//! Where the writes land.

use serde_json::{Value, json};

use super::common::whole;
use crate::analysis::writes::{Moment, When, Writes};
use crate::base::words::Lang;
use crate::design::model::Model;

pub(super) fn writes(model: &Model, writes: &Writes, lang: Lang) -> Value {
    let moment = |moment: &Moment| json!({ "region": moment.region, "share": moment.share, "hot": moment.hot });
    let hot_from = writes.hot_from.as_ref().map(|when| match when {
        When::Date(date) => json!({ "date": date, "rows": null }),
        When::Rows(rows) => json!({ "date": null, "rows": whole(*rows) }),
    });
    json!({
        "hot": writes.is_hot(),
        "hot_from": hot_from,
        "ordered_by": writes.ordered_by,
        "message": writes.summary(model).text(lang),
        "busy_regions": writes.busy_regions,
        "busy_servers": model.design.cluster.servers.map(|_| writes.busy_servers),
        "moments": writes.moments.iter().map(moment).collect::<Value>(),
        "rows_per_moment": writes.rows_per_moment,
    })
}
