//! The designs that are checked, each with its rows.

use std::fs;
use std::path::{Path, PathBuf};

use rowkey_core::base::random::Random;
use rowkey_core::data::scenario::Scenario;
use rowkey_core::design::examples;
use rowkey_core::design::model::Model;
use rowkey_core::key::fields::{FieldKind, Subnet, Value};
use rowkey_core::key::{self, Expr, Key};
use rowkey_core::output::{self, Target};

use crate::expressions::{self, FIELDS};
use crate::jobs::encode;

const WILD_KEYS: usize = 200;
const ORDERED_KEYS: usize = 60;
const DESIGN_ROWS: usize = 2_000;
const RANDOM_ROWS: usize = 40;

/// Between bars.
const HARD_TEXT: &str = "|a|ab|中文行键测试|😀x😀yz|it's \"quoted\"|back\\slash\\u0041|polygenelubricants|straße İı ΟΔΟΣ|\
    nul\0\n\t|00ff-7F|é\u{FFFF}\u{80}|0123456789abcdefghijklmnopqrstuvwxyz| padded ";
const HARD_ADDRESSES: [&str; 7] =
    ["::", "::1", "2001:DB8::", "1:0:0:2:0:0:0:3", "1:2:3:4:5:6:7::", "::ffff:10.0.0.9", "64:ff9b::1.2.3.4"];
const HARD_NUMBERS: [i64; 12] =
    [0, -1, 1, 127, -128, 65_536, (1 << 31) - 1, -1 << 31, 1 << 32, i64::MAX, i64::MIN, -987_654_321_012_345];
/// The epoch, before it, a week of the next year, noon, a leap day, and both sides of clock changes.
const HARD_TIMES: [i64; 9] = [
    0,
    -1,
    -1_000_000_000_001,
    1_577_577_600_000,
    1_609_473_600_007,
    951_782_400_645,
    1_636_263_000_000,
    1_636_266_600_000,
    1_615_705_200_000,
];

#[derive(Clone)]
pub struct Case {
    pub model: Model,
    pub rows: Vec<Row>,
}

#[derive(Clone)]
pub struct Row {
    /// Its number in the table, which decides a random salt.
    pub number: u64,
    pub values: Vec<Value>,
    /// The core's key, if the row has one.
    pub key: Option<Vec<u8>>,
}

impl Case {
    /// `name` goes into the table's name, so that no two cases share a table or a class.
    pub fn new(toml: &str, name: &str, count: usize) -> Case {
        let mut model = Model::from_toml(toml).unwrap_or_else(|error| panic!("{error} in\n{toml}"));
        model.design.table.name += &format!("_{}", name.replace('-', "_"));
        Case::of(model, count)
    }

    pub fn of(model: Model, count: usize) -> Case {
        let drawn = Scenario::generated(model.clone()).spread(count);
        let row = |(index, &number)| {
            let values = drawn.batch.row(index);
            Row { number, key: model.key.as_ref().and_then(|key| key.build(&values, number).ok()), values }
        };
        Case { rows: drawn.numbers.iter().enumerate().map(row).collect(), model }
    }

    pub fn key(&self) -> &Key {
        self.model.key.as_ref().expect("a key")
    }

    pub fn is_salted_by_chance(&self) -> bool {
        !self.key().parts.iter().all(Expr::is_repeatable)
    }

    pub fn subject(&self) -> String {
        format!("{}: {}", self.model.design.table.name, self.model.design.key.as_deref().unwrap_or_default())
    }

    pub fn code(&self, target: Target) -> String {
        target.code(&self.model).unwrap_or_else(|error| panic!("{}: {error}", self.subject()))
    }

    /// The words of a job that calls a function of the generated class or module.
    pub fn call(&self, target: Target, function: &str, arguments: &[Value]) -> Vec<String> {
        let unit = target.file_name(&self.model).split('.').next().unwrap_or_default().to_owned();
        [unit, function.to_owned()].into_iter().chain(arguments.iter().map(encode)).collect()
    }

    /// The words of a job that builds a row's key.
    pub fn build(&self, target: Target, row: &Row) -> Vec<String> {
        let salted = if target == Target::Java { "buildSalted" } else { "build_salted" };
        let function = if self.is_salted_by_chance() { salted } else { "build" };
        self.call(target, function, &output::code::arguments(self.key(), &row.values, row.number))
    }

    /// Puts values that are hard to get right into half of the rows, where the declarations allow them.
    pub fn with_hard_values(mut self, random: &mut Random) -> Case {
        let (key, texts) = (self.key().clone(), HARD_TEXT.split('|').collect::<Vec<_>>());
        for row in self.rows.iter_mut().step_by(2) {
            for (value, field) in row.values.iter_mut().zip(&key.fields) {
                let any = random.bits() as u32 as usize;
                match field.kind {
                    FieldKind::Text { pattern: None, .. } => *value = Value::Text(texts[any % texts.len()].to_owned()),
                    FieldKind::Ip { subnet: Some(Subnet::ALL_V6), .. } => {
                        *value = Value::Text(HARD_ADDRESSES[any % HARD_ADDRESSES.len()].to_owned())
                    }
                    FieldKind::Integer { min: None, .. } | FieldKind::Decimal { min: None, .. } => {
                        *value = Value::Number(HARD_NUMBERS[any % HARD_NUMBERS.len()])
                    }
                    FieldKind::Time { .. } => *value = Value::Number(HARD_TIMES[any % HARD_TIMES.len()]),
                    _ => {}
                }
            }
            row.key = key.build(&row.values, row.number).ok();
        }
        self
    }
}

/// Every example, and the designs in `designs/`, which reach what the examples do not.
pub fn designs() -> Vec<Case> {
    let mut cases: Vec<Case> =
        examples::ALL.iter().map(|example| Case::new(example.toml, example.id, DESIGN_ROWS)).collect();
    cases.extend(in_folder("designs"));
    // `tables.rs` checks these.
    cases.retain(|case| case.model.indexes.is_empty() && case.model.design.table.period.is_none());
    cases
}

pub fn in_folder(folder: &str) -> Vec<Case> {
    let case = |path: PathBuf| {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        Case::new(&fs::read_to_string(&path).expect("a design"), &name, DESIGN_ROWS)
    };
    files(folder).into_iter().map(case).collect()
}

/// The files of a folder beside this crate's manifest, in order.
pub fn files(folder: &str) -> Vec<PathBuf> {
    let folder = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).expect("a folder");
    let mut paths: Vec<PathBuf> = folder.flatten().map(|entry| entry.path()).filter(|path| path.is_file()).collect();
    paths.sort();
    paths
}

/// Random keys, which between them use every function of the key language.
pub fn random() -> Vec<Case> {
    let (mut random, mut cases) = (Random::new(7), Vec::new());
    while cases.len() < WILD_KEYS + ORDERED_KEYS {
        let (key, queries) = if cases.len() < WILD_KEYS {
            (expressions::wild_key(&mut random), Vec::new())
        } else {
            expressions::ordered_key(&mut random)
        };
        let queries: String = queries.iter().flat_map(|query| ["[[queries]]\nwhere = \"", query, "\"\n"]).collect();
        let toml = format!("version = 1\nkey = '''{key} '''\n{FIELDS}{queries}");
        let case = Case::new(&toml, &format!("random{}", cases.len()), RANDOM_ROWS).with_hard_values(&mut random);
        // A key that few rows have would test little.
        if case.rows.iter().filter(|row| row.key.is_some()).count() >= RANDOM_ROWS / 4 {
            cases.push(case);
        }
    }
    for entry in key::reference::entries() {
        let call = format!("{}(", entry.name());
        assert!(cases.iter().any(|case| case.key().source.contains(&call)), "no random key uses {call}…)");
    }
    cases
}
