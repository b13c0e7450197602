//! Commands in rounds, each with the balance that it should leave.

use serde::{Deserialize, Serialize};

use super::cause::Keys;
use super::layout::{Layout, Loaded};
use crate::analysis::diagnosis::{Command, Diagnosis, Measure, warn_of_switches};
use crate::base::quote::{ruby_row, ruby_split, ruby_text};
use crate::base::words::{Lang, Message, incident as say};
use crate::import::Table;

/// Each round halves the hot regions, and waits for a compaction.
const MOST_SPLIT_ROUNDS: usize = 4;
const MOST_MOVES: usize = 50;
/// A region is split while it has more than this part of a server's even share, so that it can be fitted in anywhere.
const SMALL_ENOUGH: f64 = 0.6;
/// A move is made if it takes this part of an even share off a server.
const WORTH_MOVING: f64 = 0.03;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Round {
    /// What it does, and what to expect.
    pub about: Message,
    pub commands: Vec<Command>,
    /// The busiest region's and the busiest server's shares afterwards, where the listings give the load.
    pub busiest_region: Option<f64>,
    pub busiest_server: Option<f64>,
}

impl Round {
    pub(super) fn of_sizes(diagnosis: &Diagnosis) -> Option<Round> {
        let commands = diagnosis.commands.clone();
        (!commands.is_empty()).then(|| Round {
            about: say::evens_sizes(),
            commands,
            busiest_region: None,
            busiest_server: None,
        })
    }

    fn leaving(layout: &Layout, about: Message, commands: Vec<Command>) -> Round {
        Round {
            about,
            commands,
            busiest_region: Some(layout.busiest_region()),
            busiest_server: Some(layout.busiest_server()),
        }
    }

    pub fn script(&self, number: usize, lang: Lang) -> String {
        // A server's name is the user's text, and must not end the comment.
        let comment = |message: &Message| message.text(lang).replace(char::is_control, " ");
        let mut script = format!("# {}\n", comment(&say::round(number, self.about.clone())));
        for command in &self.commands {
            script += &format!("{}  # {}\n", command.text, comment(&command.reason));
        }
        script
    }
}

/// Whether the busiest server gains enough for anyone to notice.
pub(super) fn is_worth_it(before: f64, after: f64) -> bool {
    after <= 0.9 * before
}

/// One round of moves, or none if they gain too little.
pub(super) fn moving(table: &Table, now: &Layout, measure: Measure) -> Vec<Round> {
    let after = balanced(now);
    if !is_worth_it(now.busiest_server(), after.busiest_server()) || table.name.is_empty() {
        return Vec::new();
    }
    let mut commands = lookups(table);
    for (old, new) in now.regions.iter().zip(&after.regions).filter(|(old, new)| old.server != new.server) {
        let text = format!(
            "move region_at.call({}), server_named.call({})",
            ruby_split(&old.start),
            ruby_text(&now.servers[new.server])
        );
        commands.push(Command { text, reason: say::has_share(old.share, measure.noun()) });
    }
    let about = say::moves(after.busiest_server(), measure.noun(), now.busiest_server());
    vec![Round::leaving(&after, about, commands)]
}

/// `move` takes a region's id and a server's start code. A split changes the one and a restart the other.
fn lookups(table: &Table) -> Vec<Command> {
    let connect = "hbase = org.apache.hadoop.hbase.client.ConnectionFactory.createConnection".to_owned();
    let region = format!(
        "region_at = lambda {{ |key| hbase.getRegionLocator(org.apache.hadoop.hbase.TableName.valueOf({}))\
         .getRegionLocation(org.apache.hadoop.hbase.util.Bytes.toBytesBinary(key), true).getRegion.getEncodedName }}",
        ruby_text(&table.name)
    );
    let server = "server_named = lambda { |name| hbase.getAdmin.getRegionServers\
        .find { |each| [each.getHostname, each.getAddress.toString].include?(name) }.getServerName }";
    vec![
        Command { text: connect, reason: say::needs_hbase_2() },
        Command { text: region, reason: say::finds_region() },
        Command { text: server.to_owned(), reason: say::finds_server() },
    ]
}

/// Moves one region at a time off the busiest server that can spare one, to the idlest.
fn balanced(now: &Layout) -> Layout {
    let mut layout = now.clone();
    for _ in 0..MOST_MOVES {
        let shares = layout.server_shares();
        let mut servers: Vec<usize> = (0..shares.len()).collect();
        servers.sort_by(|&a, &b| shares[b].total_cmp(&shares[a]));
        let idlest = servers[servers.len() - 1];
        let gain = |region: &Loaded| region.share.min(shares[region.server] - shares[idlest] - region.share);
        let best_on = |&server: &usize| {
            let own = layout.regions.iter().enumerate().filter(|(_, region)| region.server == server);
            let (place, best) = own.max_by(|a, b| gain(a.1).total_cmp(&gain(b.1)))?;
            (gain(best) >= WORTH_MOVING * layout.even_share()).then_some(place)
        };
        let Some(place) = servers.iter().find_map(best_on) else { break };
        layout.regions[place].server = idlest;
    }
    layout
}

pub(super) struct Splitting {
    /// The splits and then the moves. Empty unless both can be made.
    pub rounds: Vec<Round>,
    pub rewritten: Option<f64>,
}

pub(super) fn splitting(table: &Table, now: &Layout, keys: &Keys, measure: Measure) -> Splitting {
    let mut splitting = Splitting { rounds: Vec::new(), rewritten: Some(0.0) };
    let mut layout = now.clone();
    for _ in 0..MOST_SPLIT_ROUNDS {
        let (mut commands, mut regions) = (Vec::new(), Vec::new());
        for region in std::mem::take(&mut layout.regions) {
            let is_large = region.share > SMALL_ENOUGH * now.even_share();
            let cut = is_large.then(|| keys.cut(&region.start, &region.end)).flatten();
            // Cutting a sliver off one value's load gains nothing that is worth a compaction.
            let Some(cut) = cut.filter(|cut| is_worth_it(1.0, cut.before.max(1.0 - cut.before))) else {
                regions.push(region);
                continue;
            };
            let text = format!("split {}, {}", ruby_text(&table.name), ruby_row(&cut.key));
            commands.push(Command { text, reason: say::has_share(region.share, measure.noun()) });
            splitting.rewritten = splitting.rewritten.zip(region.bytes).map(|(sum, bytes)| sum + bytes);
            let part = |part: f64| Loaded {
                share: region.share * part,
                bytes: region.bytes.map(|bytes| bytes * part),
                ..region.clone()
            };
            regions.push(Loaded { end: cut.key.clone(), ..part(cut.before) });
            regions.push(Loaded { start: cut.key, ..part(1.0 - cut.before) });
        }
        layout.regions = regions;
        if commands.is_empty() {
            break;
        }
        if splitting.rounds.is_empty() {
            warn_of_switches(table, &mut commands);
        }
        splitting.rounds.push(Round::leaving(&layout, say::splits(layout.busiest_region(), measure.noun()), commands));
    }
    let moves = moving(table, &layout, measure);
    if splitting.rounds.is_empty() || moves.is_empty() {
        splitting.rounds.clear();
    } else {
        splitting.rounds.extend(moves);
    }
    splitting
}
