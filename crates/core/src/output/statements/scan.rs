//! A scan as HBase shell commands and as Java, for the design's version of HBase.

use serde::{Deserialize, Serialize};

use crate::analysis::reads::fuzzy::Rule;
use crate::analysis::reads::{MAX_WRITTEN_RANGES, Plan, Reading, Regex, Scan, Tables};
use crate::base::bytes::KeyRange;
use crate::base::quote::{java_bytes, java_string, ruby_row, ruby_text};
use crate::data::scenario::Scenario;
use crate::design::Cluster;
use crate::design::version::Feature;
use crate::key::shape::{Language, Shape};

const HBASE: &str = "org.apache.hadoop.hbase";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ScanCode {
    pub shell: String,
    pub java: String,
}

impl ScanCode {
    /// The code that runs one of the scenario's plans, unless that has no ranges or too many to write out.
    pub fn of(scenario: &Scenario, plan: &Plan) -> Option<ScanCode> {
        if !(1..=MAX_WRITTEN_RANGES).contains(&plan.scan.ranges.len()) {
            return None;
        }
        let keys = Shape::new(&scenario.trusted_key()?).language;
        let on = |table| Statement {
            table,
            cluster: &scenario.model.design.cluster,
            scan: &plan.scan,
            reading: plan.reading,
            limit: plan.limit,
            keys: &keys,
        };
        Some(match &plan.tables {
            Tables::One(name) => ScanCode { shell: on(name).shell(), java: on(name).java() },
            Tables::OfPeriods(names) => ScanCode {
                shell: names.iter().map(|name| on(name).shell()).collect(),
                java: format!("// Run this on {}.\n{}", names.join(", "), on(&names[0]).java()),
            },
            Tables::OfAnyPeriod(name) => {
                let advice = "Run this on the table of each period that may hold its rows.";
                let (shell, java) = (on(name).shell(), on(name).java());
                ScanCode { shell: format!("# {advice}\n{shell}"), java: format!("// {advice}\n{java}") }
            }
        })
    }
}

struct Statement<'a> {
    table: &'a str,
    cluster: &'a Cluster,
    scan: &'a Scan,
    reading: Option<Reading>,
    limit: Option<i64>,
    /// Every key that the table can have.
    keys: &'a Language,
}

/// A range for a scan that always includes its start row and excludes its stop row, as the shell's does.
struct Bounds {
    start_row: Vec<u8>,
    stop_row: Vec<u8>,
    /// Backwards that is the wrong way round, and these set it right.
    checks: Vec<RowCheck>,
}

/// A comparison of the row with a key.
struct RowCheck {
    /// In the filter language.
    sign: &'static str,
    /// In Java.
    operator: &'static str,
    key: Vec<u8>,
}

fn joined(items: impl Iterator<Item = String>, separator: &str) -> String {
    items.collect::<Vec<_>>().join(separator)
}

impl Statement<'_> {
    /// One `MultiRowRangeFilter` cannot give each range a limit, and HBase before 2.6.1 loses a
    /// fuzzy filter's seeks when the two are combined.
    fn is_one_scan(&self) -> bool {
        self.scan.ranges.len() > 1 && self.reading.is_none() && self.scan.rules.is_empty()
    }

    fn hull(&self) -> KeyRange {
        let ranges = &self.scan.ranges;
        KeyRange { start: ranges[0].start.clone(), stop: ranges[ranges.len() - 1].stop.clone() }
    }

    fn is_reversed(&self) -> bool {
        self.reading.is_some_and(|reading| reading.reversed)
    }

    /// `RegexStringComparator` reads a key as UTF-8 unless told otherwise.
    fn is_ascii(&self) -> bool {
        self.keys.alphabet().first_from(0x80).is_none()
    }

    fn bounds(&self, range: &KeyRange) -> Bounds {
        if !self.is_reversed() {
            return Bounds { start_row: range.start.clone(), stop_row: range.stop.clone(), checks: Vec::new() };
        }
        let can_be_row = |key: &[u8]| !key.is_empty() && self.keys.contains(key);
        let mut bounds = Bounds { start_row: range.stop.clone(), stop_row: range.start.clone(), checks: Vec::new() };
        if can_be_row(&range.stop) {
            bounds.checks.push(RowCheck { sign: "<", operator: "LESS", key: range.stop.clone() });
        }
        if can_be_row(&range.start) {
            bounds.checks.push(RowCheck { sign: ">=", operator: "GREATER_OR_EQUAL", key: range.start.clone() });
            bounds.stop_row = just_before(range.start.clone());
        }
        bounds
    }

    fn shell(&self) -> String {
        let ranges = self.scan.ranges.iter();
        if self.scan.gets {
            let table = ruby_text(self.table);
            return ranges.map(|range| format!("get {table}, {}\n", ruby_row(&range.start))).collect();
        }
        if self.is_one_scan() {
            let class = format!("{HBASE}.filter.MultiRowRangeFilter");
            let pair = |range: &KeyRange| format!("  [{}, {}]", ruby_row(&range.start), ruby_row(&range.stop));
            let pairs = joined(ranges.map(pair), ",\n");
            let each = format!("{class}::RowRange.new(a.to_java_bytes, true, b.to_java_bytes, false)");
            let scan = self.shell_scan(&self.hull(), Some(&format!("{class}.new(ranges)")));
            return format!("ranges = [\n{pairs}\n].map {{ |a, b| {each} }}; nil\n{scan}");
        }
        if self.scan.rules.is_empty() {
            let filter = self.scan.regex.as_ref().map(|regex| self.shell_regex(regex));
            return ranges.map(|range| self.shell_scan(range, filter.as_deref())).collect();
        }
        let pair =
            |rule: &Rule| format!("  {HBASE}.util.Pair.new({}, {})", ruby_bytes(&rule.key), ruby_bytes(&rule.mask));
        let rules = joined(self.scan.rules.iter().map(pair), ",\n");
        let scans: String = ranges.map(|range| self.shell_scan(range, Some("fuzzy"))).collect();
        format!("fuzzy = {HBASE}.filter.FuzzyRowFilter.new([\n{rules}\n]); nil\n{scans}")
    }

    fn shell_operator(&self, name: &str) -> String {
        if self.cluster.has(Feature::CompareOperator) {
            format!("{HBASE}.CompareOperator::{name}")
        } else {
            format!("{HBASE}.filter.CompareFilter::CompareOp::{name}")
        }
    }

    fn shell_regex(&self, regex: &Regex) -> String {
        if self.is_ascii() {
            return ruby_text(&format!("RowFilter(=, 'regexstring:{}')", regex.source()));
        }
        let comparator = format!("{HBASE}.filter.RegexStringComparator.new({})", ruby_text(&regex.source()));
        let as_bytes = "tap { |regex| regex.setCharset(java.nio.charset.StandardCharsets::ISO_8859_1) }";
        format!("{HBASE}.filter.RowFilter.new({},\n  {comparator}.{as_bytes})", self.shell_operator("EQUAL"))
    }

    fn shell_checks(&self, checks: &[RowCheck]) -> String {
        if self.cluster.has(Feature::ShellBinaryFilters) || checks.iter().all(|check| check.key.is_ascii()) {
            let texts: Vec<Vec<u8>> = checks.iter().map(RowCheck::in_filter_language).collect();
            return ruby_row(&texts.join(&b" AND "[..]));
        }
        let filter = |check: &RowCheck| {
            let comparator = format!("{HBASE}.filter.BinaryComparator.new({})", ruby_bytes(&check.key));
            format!("\n  {HBASE}.filter.RowFilter.new({}, {comparator})", self.shell_operator(check.operator))
        };
        format!("{HBASE}.filter.FilterList.new(java.util.ArrayList.new([{}]))", joined(checks.iter().map(filter), ","))
    }

    /// A reversed scan has no `filter` of its own.
    fn shell_scan(&self, range: &KeyRange, filter: Option<&str>) -> String {
        let Bounds { start_row, stop_row, checks } = self.bounds(range);
        let mut options = Vec::new();
        if !start_row.is_empty() {
            options.push(format!("STARTROW => {}", ruby_row(&start_row)));
        }
        if !stop_row.is_empty() {
            options.push(format!("STOPROW => {}", ruby_row(&stop_row)));
        }
        if self.is_reversed() {
            options.push("REVERSED => true".to_owned());
        }
        if let Some(limit) = self.limit {
            options.push(format!("LIMIT => {limit}"));
        }
        if let Some(filter) = filter {
            options.push(format!("FILTER => {filter}"));
        } else if !checks.is_empty() {
            options.push(format!("FILTER => {}", self.shell_checks(&checks)));
        }
        let table = ruby_text(self.table);
        if options.is_empty() {
            format!("scan {table}\n")
        } else {
            format!("scan {table}, {{{}}}\n", options.join(", "))
        }
    }

    fn java(&self) -> String {
        let ranges = &self.scan.ranges;
        if self.scan.gets {
            let get = |range: &KeyRange| format!("new Get({})", java_bytes(&range.start));
            return match &ranges[..] {
                [only] => format!("Get get = {};\n", get(only)),
                _ => format!("List<Get> gets = {};\n", java_list(ranges.iter().map(get))),
            };
        }
        let filter = self.java_filter();
        let calls = |range: &KeyRange| self.java_calls(range, filter.is_some());
        let mut code = String::new();
        code.extend(filter.as_deref());
        if let Some(limit) = self.limit
            && !self.cluster.has(Feature::ScanBounds)
        {
            code += &format!("// Before HBase 1.4 a scan has no limit: close its scanner after row {limit}.\n");
        }
        if ranges.len() == 1 || self.is_one_scan() {
            code + &format!("Scan scan = {};\n", calls(&self.hull()).join("\n    ."))
        } else {
            code + &format!("List<Scan> scans = {};\n", java_list(ranges.iter().map(|range| calls(range).join("."))))
        }
    }

    fn java_operator(&self, name: &str) -> String {
        let class =
            if self.cluster.has(Feature::CompareOperator) { "CompareOperator" } else { "CompareFilter.CompareOp" };
        format!("{class}.{name}")
    }

    /// The statements that declare `filter`.
    fn java_filter(&self) -> Option<String> {
        if let Some(regex) = &self.scan.regex {
            return Some(format!(
                "RegexStringComparator regex = new RegexStringComparator({});\n\
                 regex.setCharset(StandardCharsets.ISO_8859_1);\n\
                 Filter filter = new RowFilter({}, regex);\n",
                java_string(&regex.source()),
                self.java_operator("EQUAL"),
            ));
        }
        if self.is_one_scan() {
            let row_range = |KeyRange { start, stop }: &KeyRange| {
                format!("new MultiRowRangeFilter.RowRange({}, true, {}, false)", java_bytes(start), java_bytes(stop))
            };
            let ranges = java_list(self.scan.ranges.iter().map(row_range));
            return Some(format!("Filter filter = new MultiRowRangeFilter({ranges});\n"));
        }
        if self.scan.rules.is_empty() {
            return None;
        }
        let pair = |rule: &Rule| format!("new Pair<>({}, {})", java_bytes(&rule.key), java_bytes(&rule.mask));
        Some(format!("Filter filter = new FuzzyRowFilter({});\n", java_list(self.scan.rules.iter().map(pair))))
    }

    /// The chain of calls that makes the `Scan` of a range.
    fn java_calls(&self, range: &KeyRange, is_filtered: bool) -> Vec<String> {
        let mut calls = vec!["new Scan()".to_owned()];
        let mut set_bound = |method: &str, key: &[u8], inclusive: &str| {
            if !key.is_empty() {
                calls.push(format!("{method}({}{inclusive})", java_bytes(key)));
            }
        };
        let is_recent = self.cluster.has(Feature::ScanBounds);
        let mut checks = Vec::new();
        if !is_recent {
            let bounds = self.bounds(range);
            set_bound("setStartRow", &bounds.start_row, "");
            set_bound("setStopRow", &bounds.stop_row, "");
            checks = bounds.checks;
        } else if self.is_reversed() {
            set_bound("withStartRow", &range.stop, ", false");
            set_bound("withStopRow", &range.start, ", true");
        } else {
            set_bound("withStartRow", &range.start, "");
            set_bound("withStopRow", &range.stop, "");
        }
        if self.is_reversed() {
            calls.push("setReversed(true)".to_owned());
        }
        if let Some(limit) = self.limit {
            calls.push(if is_recent { format!("setLimit({limit})") } else { format!("setCaching({limit})") });
        }
        if is_filtered {
            calls.push("setFilter(filter)".to_owned());
        } else if !checks.is_empty() {
            let filter = |check: &RowCheck| {
                let operator = self.java_operator(check.operator);
                format!("\n        new RowFilter({operator}, new BinaryComparator({}))", java_bytes(&check.key))
            };
            calls.push(format!("setFilter(new FilterList({}))", joined(checks.iter().map(filter), ",")));
        }
        calls
    }
}

impl RowCheck {
    /// There a quote is doubled.
    fn in_filter_language(&self) -> Vec<u8> {
        let quoted = self.key.split(|&byte| byte == b'\'').collect::<Vec<_>>().join(&b"''"[..]);
        [format!("RowFilter({}, 'binary:", self.sign).as_bytes(), &quoted, b"')"].concat()
    }
}

fn ruby_bytes(bytes: &[u8]) -> String {
    format!("{}.to_java_bytes", ruby_row(bytes))
}

fn java_list(items: impl Iterator<Item = String>) -> String {
    format!("Arrays.asList(\n    {})", joined(items, ",\n    "))
}

/// A key that sorts before `key`, with next to nothing between them.
fn just_before(mut key: Vec<u8>) -> Vec<u8> {
    if let Some(last) = key.pop().filter(|&last| last > 0) {
        key.extend([last - 1, 0xFF]);
    }
    key
}
