//! Writes a function for each of a design's queries, which gives the ranges to scan.
//!
//! The planner's [`Recipe`] is followed where code can do so in a few lines. Elsewhere the ranges are
//! wider, never narrower, and the function's documentation names the fields left to check.

use super::dialect::{Dialect, remark};
use super::printer::Printer;
use super::read_back::DATES;
use super::source::Source;
use super::templates::{self, around};
use crate::error::{Error, Span};
use crate::fields::{Field, Type, Value};
use crate::key::{Expr, ExprKind, Function};
use crate::model::Model;
use crate::query::{
    Assumption, Bound, Condition, End, Filter, Loop, Operand, Piece, Planner, Query, Recipe, Role, Step, TextRange,
    Values,
};
use crate::shape::order::Order;
use crate::time::{self, Zone};

/// A Java method cannot be longer than 64 KB, which a list of a few thousand values would make it.
const MAX_LISTED: usize = 2_000;

/// The design's queries, each with its text. One that is still blank is passed over.
pub(super) fn queries<'a>(model: &'a Model, fields: &[Field]) -> Result<Vec<(&'a str, Query)>, Error> {
    let written = model.design.queries.iter().enumerate().filter(|(_, query)| !query.condition.trim().is_empty());
    let parse = |(index, query): (usize, &'a crate::design::Query)| {
        let parsed =
            Query::parse(&query.condition, fields).map_err(|error| error.in_setting(&format!("queries.{index}.where")));
        Ok((query.condition.as_str(), parsed?))
    };
    written.map(parse).collect()
}

pub(super) fn write(model: &Model, printer: &mut Printer, out: &mut Source) -> Result<(), Error> {
    let (dialect, key) = (printer.dialect, printer.key);
    let planner = Planner::new(key, model.rows, model.regions.count());
    let mut taken = Vec::new();
    for (text, query) in queries(model, &key.fields)? {
        let recipe = planner.recipe(&query);
        let fields: Vec<&str> =
            query.conditions.iter().map(|condition| key.fields[condition.field].name.as_str()).collect();
        let subject = if fields.is_empty() { "all".to_owned() } else { format!("by {}", fields.join(" and ")) };
        let name = dialect.name(&format!("scan {subject}"), &taken);
        taken.push(name.clone());
        let names = printer.fields.clone();
        let mut scan = Scan::new(printer, out, &query, names);
        scan.write(&name, text, &recipe);
        printer.fields = scan.names;
    }
    Ok(())
}

struct Scan<'a, 'k> {
    printer: &'a mut Printer<'k>,
    out: &'a mut Source,
    query: &'a Query,
    /// The fields' own names. The printer's follow the loops.
    names: Vec<String>,
    /// A name for each `?`.
    parameters: Vec<String>,
    /// The function's open loops.
    loops: usize,
}

impl<'a, 'k> Scan<'a, 'k> {
    fn new(printer: &'a mut Printer<'k>, out: &'a mut Source, query: &'a Query, names: Vec<String>) -> Scan<'a, 'k> {
        let mut taken = names.clone();
        for parameter in &query.parameters {
            let field = &printer.key.fields[parameter.field].name;
            let listed = query.condition(parameter.field).and_then(|condition| condition.one_of.as_ref());
            taken.push(match parameter.role {
                Role::Equal if listed.is_some_and(|list| list.len() == 1) => names[parameter.field].clone(),
                Role::Equal => printer.dialect.name(&format!("a {field}"), &taken),
                Role::Low => printer.dialect.name(&format!("{field} from"), &taken),
                Role::High => printer.dialect.name(&format!("{field} to"), &taken),
                Role::Prefix | Role::Count => printer.dialect.name(&format!("{field} prefix"), &taken),
            });
        }
        Scan { parameters: taken.split_off(names.len()), printer, out, query, names, loops: 0 }
    }

    fn write(&mut self, name: &str, text: &str, recipe: &Recipe) {
        let dialect = self.printer.dialect;
        let fuzzy = recipe.filter.as_ref().filter(|filter| filter.fuzzy && filter.loops.iter().all(is_short));
        let rules_name = name.replacen("scan", "rules", 1);
        let mut about = vec![format!("The ranges to scan, in key order, for: {}", remark(text))];
        let listable = recipe.loops.iter().all(is_short) && recipe.steps.iter().all(is_countable);
        let unchecked = self.unchecked(recipe, listable);
        about.push(match unchecked.is_empty() {
            true => "They hold those rows and no others.".to_owned(),
            false => format!("They can hold other rows too, so check {} on each.", unchecked.join(" and ")),
        });
        about.extend(fuzzy.map(|_| format!("A FuzzyRowFilter of {rules_name} skips most of those.")));
        about.extend(self.ordering(recipe));
        about.extend(recipe.assumptions.iter().map(|assumption| self.assumed(assumption)));

        self.open(name, "Range", &about);
        if listable {
            self.ranges(recipe);
        } else {
            self.add(&format!("{}({})", dialect.either("withPrefix", "_with_prefix"), dialect.bytes(b"")));
        }
        self.finish(dialect.either("merged(ranges)", "_merged(ranges)"));
        if let Some(filter) = fuzzy {
            self.open(&rules_name, "FuzzyRule", &[format!("The FuzzyRowFilter rules for: {}", remark(text))]);
            self.rules(filter);
            self.finish("rules");
        }
    }

    /// The names of the fields whose conditions the ranges do not settle.
    fn unchecked(&self, recipe: &Recipe, listable: bool) -> Vec<&str> {
        let has_clocks = |order: &Order, field| order.field == field && order.clocks.is_some();
        let is_loose = |condition: &&Condition| {
            let field = condition.field;
            let looped = recipe.loops.iter().find(|each| each.field == field);
            let limits = [&condition.low, &condition.high].into_iter().flatten().map(|bound| &bound.operand);
            let has_limits = limits.chain(&condition.prefix).next().is_some();
            !listable
                || recipe.residual.contains(&field)
                || looped
                    .map_or(recipe.filter.is_some(), |each| has_limits && !matches!(each.values, Values::Between(..)))
                || recipe.steps.iter().any(|step| matches!(step, Step::Periods(order) if has_clocks(order, field)))
                || matches!(&recipe.end, End::Numbers(order) if has_clocks(order, field))
                || matches!(&recipe.end, End::Text(range) if range.field == field)
        };
        self.query.conditions.iter().filter(is_loose).map(|condition| self.names[condition.field].as_str()).collect()
    }

    fn assumed(&self, &Assumption { field, low, high }: &Assumption) -> String {
        let show = |number: i64| match self.printer.key.fields[field].ty() {
            Type::Time if (DATES.0..=DATES.1).contains(&number) => time::to_iso(number, &Zone::default()),
            _ => number.to_string(),
        };
        let range = match (low, high) {
            (i64::MIN, _) => format!("at most {}", show(high)),
            (_, i64::MAX) => format!("at least {}", show(low)),
            _ => format!("from {} to {}", show(low), show(high)),
        };
        format!("This assumes that every row's {} is {range}.", self.names[field])
    }

    /// How to get `newest N` or `oldest N` out of the ranges.
    fn ordering(&self, recipe: &Recipe) -> Option<String> {
        let first = self.query.first.as_ref()?;
        let wanted = if first.newest { "newest" } else { "oldest" };
        Some(match recipe.reading {
            Some(reading) => {
                format!("Each range has its {wanted} rows {}.", if reading.reversed { "last" } else { "first" })
            }
            None => format!("Sort the rows by {} to find the {wanted}.", self.names[first.field]),
        })
    }

    fn open(&mut self, name: &str, item: &str, about: &[String]) {
        let dialect = self.printer.dialect;
        let wanted =
            self.query.parameters.iter().zip(&self.parameters).filter(|(parameter, _)| parameter.role != Role::Count);
        let parameters: Vec<String> = wanted.map(|(parameter, name)| dialect.declare(name, parameter.ty)).collect();
        let (list, variable) = (
            dialect.either(format!("List<{item}>"), format!("list[{item}]")),
            if item == "Range" { "ranges" } else { "rules" },
        );
        self.out.function(name, &parameters, &list, about);
        self.out.statement(
            &dialect.either(format!("{list} {variable} = new ArrayList<>()"), format!("{variable}: {list} = []")),
        );
        self.printer.fields.clone_from(&self.names);
    }

    fn finish(&mut self, result: &str) {
        self.out.close(std::mem::take(&mut self.loops));
        self.out.statement(&format!("return {result}"));
        self.out.close(1);
    }

    fn add(&mut self, range: &str) {
        self.out.statement(&format!("ranges.{}({range})", self.printer.dialect.either("add", "append")));
    }

    /// Adds the ranges that a helper gives.
    fn add_all(&mut self, [java, python]: [&str; 2], arguments: &[String]) {
        let dialect = self.printer.dialect;
        self.out.call(
            &dialect.either(format!("ranges.addAll({java}("), format!("ranges += {python}(")),
            arguments,
            dialect.either("))", ")"),
        );
    }

    fn ranges(&mut self, recipe: &Recipe) {
        let dialect = self.printer.dialect;
        recipe.loops.iter().for_each(|each| self.bind(each));
        let mut pieces: Vec<String> = recipe.steps.iter().map(|step| self.step(step)).collect();
        if let End::StartsWith { field, expr } = &recipe.end {
            pieces.push(self.starts_with(*field, expr));
        }
        match (dialect, &pieces[..]) {
            (_, [] | [_]) => self.out.assign("prefix", Type::Bytes, &self.printer.concat(pieces, Type::Bytes)),
            (Dialect::Java, _) => self.out.call("byte[] prefix = concat(", &pieces, ")"),
            _ => self.out.call("prefix = b\"\".join([", &pieces, "])"),
        }
        match &recipe.end {
            End::Key => self.add(dialect.either("oneRow(prefix)", "_one_row(prefix)")),
            End::Prefix | End::StartsWith { .. } => {
                self.add(dialect.either("withPrefix(prefix)", "_with_prefix(prefix)"))
            }
            End::Numbers(order) => {
                let arguments = [vec!["prefix".to_owned()], self.stretches(order)].concat();
                self.add_all(["between", "_between"], &arguments);
            }
            End::Text(range) => self.text_range(range),
        }
    }

    fn rules(&mut self, filter: &Filter) {
        filter.loops.iter().for_each(|each| self.bind(each));
        let piece = |piece: &Piece| match piece {
            Piece::Computed(expr) => Some(self.printer.bytes(expr)),
            Piece::StartsWith { field, expr } => Some(self.starts_with(*field, expr)),
            Piece::Any(width) => Some(width.to_string()),
            Piece::Until(_) | Piece::Rest => None,
        };
        let pieces: Vec<String> = filter.pieces.iter().map_while(piece).collect();
        self.out.call(self.printer.dialect.either("rules.add(fuzzyRule(", "rules.append(_fuzzy_rule("), &pieces, "))");
    }

    fn operand(&self, operand: &Operand, field: usize) -> String {
        match operand {
            Operand::Value(value) => self.printer.dialect.literal(value, self.printer.key.fields[field].ty()),
            Operand::Parameter(index) => self.parameters[*index].clone(),
        }
    }

    /// Gives the loop's field each of its values, in a loop unless it has only one.
    fn bind(&mut self, each: &Loop) {
        let (dialect, field) = (self.printer.dialect, each.field);
        let (name, ty, condition) =
            (self.names[field].clone(), self.printer.key.fields[field].ty(), self.query.condition(field));
        let mut values: Vec<String> = match &each.values {
            Values::Listed => condition
                .iter()
                .flat_map(|condition| condition.one_of.iter().flatten())
                .map(|operand| self.operand(operand, field))
                .collect(),
            Values::Declared(values) => {
                let passing = values.iter().filter(|value| condition.is_none_or(|condition| condition.accepts(value)));
                passing.map(|value| dialect.literal(value, ty)).collect()
            }
            Values::Between(first, last) => {
                let [low, high] = self.limits(field, (*first, *last), true);
                return self.count(&name, Type::Long, &low, &high);
            }
        };
        if values.len() == 1 {
            self.printer.fields[field] = values.remove(0);
        } else {
            self.each(&name, ty, &self.list(ty, &values));
        }
    }

    fn list(&self, ty: Type, values: &[String]) -> String {
        let (dialect, values) = (self.printer.dialect, values.join(", "));
        match dialect {
            Dialect::Java => format!("new {}[] {{{values}}}", dialect.type_name(ty)),
            _ if values.is_empty() => format!("list[{}]()", dialect.type_name(ty)),
            _ => format!("[{values}]"),
        }
    }

    fn each(&mut self, name: &str, ty: Type, values: &str) {
        let dialect = self.printer.dialect;
        self.out.open(
            &dialect
                .either(format!("for ({} : {values})", dialect.declare(name, ty)), format!("for {name} in {values}")),
        );
        self.loops += 1;
    }

    /// Opens a loop from `low` to `high`, both included.
    fn count(&mut self, name: &str, ty: Type, low: &str, high: &str) {
        let dialect = self.printer.dialect;
        let end = high.parse::<i128>().map_or(format!("{high} + 1"), |high| (high + 1).to_string());
        let java = format!("for ({} = {low}; {name} <= {high}; {name}++)", dialect.declare(name, ty));
        self.out.open(&dialect.either(java, format!("for {name} in range({low}, {end})")));
        self.loops += 1;
    }

    /// Code for the least and the greatest number that the query allows. Without a bound it is that
    /// of `domain`, and with `clamp` it is never outside `domain`.
    fn limits(&self, field: usize, domain: (i64, i64), clamp: bool) -> [String; 2] {
        let (dialect, condition) = (self.printer.dialect, self.query.condition(field));
        let limit = |bound: Option<&Bound>, edge: i64, inward: [&str; 2], nearer: &str| {
            let Some(bound) = bound else { return dialect.long(edge) };
            let code = self.operand(&bound.operand, field);
            let code = if bound.included { code } else { around(dialect.either(inward[0], inward[1]), [0; 2], &code) };
            if clamp {
                format!("{}{nearer}({code}, {})", dialect.either("Math.", ""), dialect.long(edge))
            } else {
                code
            }
        };
        [
            limit(
                condition.and_then(|condition| condition.low.as_ref()),
                domain.0,
                ["Math.addExact($0, 1)", "$0 + 1"],
                "max",
            ),
            limit(
                condition.and_then(|condition| condition.high.as_ref()),
                domain.1,
                ["Math.subtractExact($0, 1)", "$0 - 1"],
                "min",
            ),
        ]
    }

    /// Code for the step's bytes, inside any loop that it needs.
    fn step(&mut self, step: &Step) -> String {
        let dialect = self.printer.dialect;
        let taken = [&self.names[..], &self.parameters].concat();
        let name = |stem: &str| {
            dialect.name(&if self.loops == 0 { stem.to_owned() } else { format!("{stem}{}", self.loops + 1) }, &taken)
        };
        let (bucket, period) = (name("bucket"), name("period"));
        match step {
            Step::Computed(expr) => self.printer.bytes(expr),
            Step::Buckets(buckets) => match numbering(buckets) {
                Some(function) => {
                    self.count(&bucket, Type::Int, "0", &(buckets.len() - 1).to_string());
                    let template = templates::function(function, Type::Int);
                    let code = around(dialect.pick(template.spellings), template.numbers, &bucket);
                    if matches!(function, Function::BigEndian { .. }) {
                        code
                    } else {
                        around(dialect.either("utf8($0)", "$0.encode()"), [0; 2], &code)
                    }
                }
                None => {
                    let values: Vec<String> = buckets.iter().map(|bytes| dialect.bytes(bytes)).collect();
                    self.each(&bucket, Type::Bytes, &self.list(Type::Bytes, &values));
                    bucket
                }
            },
            Step::Periods(order) => {
                let (arguments, list) =
                    ([self.stretches(order), vec![dialect.long(order.stride)]].concat(), format!("{period}s"));
                let list = dialect.name(&list, &taken);
                self.out.call(
                    &dialect.either(format!("List<byte[]> {list} = periods("), format!("{list} = _periods(")),
                    &arguments,
                    ")",
                );
                self.each(&period, Type::Bytes, &list);
                period
            }
        }
    }

    /// `expr` with the query's `like` prefix for its field.
    fn starts_with(&mut self, field: usize, expr: &Expr) -> String {
        let prefix = self.query.condition(field).and_then(|condition| condition.prefix.as_ref());
        let prefix = prefix.map_or_else(|| self.printer.dialect.text(""), |prefix| self.operand(prefix, field));
        self.bytes_with(field, prefix, expr)
    }

    fn bytes_with(&mut self, field: usize, value: String, expr: &Expr) -> String {
        let outer = std::mem::replace(&mut self.printer.fields[field], value);
        let code = self.printer.bytes(expr);
        self.printer.fields[field] = outer;
        code
    }

    /// The encoding, the bounds and the stretches, as the helpers `between` and `periods` take them.
    fn stretches(&mut self, order: &Order) -> Vec<String> {
        let dialect = self.printer.dialect;
        let encode = format!(
            "{}{}",
            dialect.either("value -> ", "lambda value: "),
            self.bytes_with(order.field, "value".to_owned(), &order.expr)
        );
        let mut limits = self.limits(order.field, (i64::MIN, i64::MAX), false);
        if let Some(zone) = &order.clocks {
            let zone = if dialect == Dialect::Java { dialect.text(zone.name()) } else { self.printer.zone(zone) };
            for (limit, side) in limits.iter_mut().zip([1, -1]) {
                *limit = format!("{}({limit}, {side}, {zone})", dialect.either("onClocks", "_on_clocks"));
            }
        }
        // Python has no Julian calendar.
        let is_date = order
            .expr
            .walk()
            .iter()
            .any(|expr| matches!(&expr.kind, ExprKind::Format { time, .. } if time.ty == Type::Time));
        let earliest = if is_date && dialect == Dialect::Python { DATES.0 } else { i64::MIN };
        let pairs = order.stretches.iter().filter(|stretch| stretch.high >= earliest).map(|stretch| {
            let pair = format!("{}, {}", dialect.long(stretch.low.max(earliest)), dialect.long(stretch.high));
            dialect.either(format!("{{{pair}}}"), format!("({pair})"))
        });
        let pairs = pairs.collect::<Vec<_>>().join(", ");
        let [low, high] = limits;
        vec![encode, low, high, dialect.either(format!("new long[][] {{{pairs}}}"), format!("[{pairs}]"))]
    }

    fn text_range(&mut self, range: &TextRange) {
        let (dialect, condition) = (self.printer.dialect, self.query.condition(range.field));
        let encode = |bound: &Bound| match &bound.operand {
            Operand::Value(Value::Text(text)) => dialect.bytes(text.as_bytes()),
            operand => around(dialect.either("utf8($0)", "$0.encode()"), [0; 2], &self.operand(operand, range.field)),
        };
        let low = condition.and_then(|condition| condition.low.as_ref()).map_or(dialect.bytes(b""), encode);
        // No UTF-8 sorts after this byte.
        let high = condition.and_then(|condition| condition.high.as_ref()).map_or(dialect.bytes(b"\xFF"), encode);
        let (closing, shortest) =
            if range.last { (&[0][..], i32::MAX as usize) } else { (&range.closing[..], range.min_len) };
        self.add_all(
            ["textBetween", "_text_between"],
            &["prefix".to_owned(), low, high, dialect.bytes(closing), shortest.to_string()],
        );
    }
}

fn is_short(each: &Loop) -> bool {
    !matches!(&each.values, Values::Declared(values) if values.len() > MAX_LISTED)
}

fn is_countable(step: &Step) -> bool {
    !matches!(step, Step::Buckets(buckets) if buckets.len() > MAX_LISTED && numbering(buckets).is_none())
}

/// The function that makes these buckets of the numbers from 0, if one does.
fn numbering(buckets: &[Vec<u8>]) -> Option<Function> {
    let width = buckets.first()?.len();
    let mut candidates = vec![Function::Pad { width }, Function::PadHex { width }];
    candidates.extend((width <= 4).then_some(Function::BigEndian { bytes: width }));
    candidates.into_iter().find(|&function| {
        let span = Span::new(0, 0);
        let number = Expr { kind: ExprKind::Field(0), ty: Type::Int, span };
        let call = Expr { kind: ExprKind::Call(function, vec![number]), ty: Type::Bytes, span };
        let is_bucket = |bytes: Value| buckets.binary_search(&bytes.joined()).is_ok();
        (0..buckets.len() as i64).all(|number| call.eval(&[Value::Number(number)], 0).is_ok_and(is_bucket))
    })
}
