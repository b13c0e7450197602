//! `[fields]`: each type of field, and its settings.

use super::declare::settings;
use super::kinds::{Count, Custom, Duration, List, Number, Parsed, Text};
use super::section::Section;
use super::{Declaration, Form, shares};
use crate::base::draft::Setting;
use crate::base::error::Error;
use crate::base::time::{self, Zone};
use crate::base::units;
use crate::base::words::{self, design as say};
use crate::design::MAX_ROWS;
use crate::key::fields::{
    Field, FieldKind, ID_LIFE, IdFormat, MAX_SCALE, MAX_WORKERS, Pattern, SNOWFLAKE_LIFE, Subnet, Value, read_decimal,
};

pub(crate) const MAX_FIELDS: usize = 200;
const MAX_CHOICES: usize = 100_000;
const UUID_VERSIONS: &[&str] = &["4", "7"];
/// `shares.rs` reads this and `belongs_to`, once the fields' kinds are known.
const TOP: Custom<()> = Custom(Form::Pairs, |_, _| Ok(()));
const SKEW: Number = Number(0.0, 10.0);

pub struct FieldType {
    pub name: &'static str,
    /// Its settings beside `type`.
    pub settings: &'static [Declaration],
    read: fn(&Section) -> Result<FieldKind, Error>,
}

pub const FIELD_TYPES: &[FieldType] = &[
    FieldType { name: "text", settings: TextSettings::DECLARED, read: text },
    FieldType { name: "integer", settings: IntegerSettings::DECLARED, read: integer },
    FieldType { name: "choice", settings: ChoiceSettings::DECLARED, read: choice },
    FieldType { name: "uuid", settings: UuidSettings::DECLARED, read: uuid },
    FieldType { name: "sequence", settings: SequenceSettings::DECLARED, read: sequence },
    FieldType { name: "time", settings: TimeSettings::DECLARED, read: time },
    FieldType { name: "snowflake", settings: SnowflakeSettings::DECLARED, read: snowflake },
    FieldType { name: "ulid", settings: UlidSettings::DECLARED, read: ulid },
    FieldType { name: "ip", settings: IpSettings::DECLARED, read: ip },
    FieldType { name: "decimal", settings: DecimalSettings::DECLARED, read: decimal },
];

settings! {
    struct TextSettings {
        pattern: Option<Pattern> = Parsed(Pattern::parse);
        distinct: Option<u64> = Count(1, MAX_ROWS);
        skew: f64 = SKEW, default "0";
        _top as "top": () = TOP;
        _owner as "belongs_to": Option<String> = Text;
    }
}

settings! {
    struct IntegerSettings {
        min: Option<i64> = Parsed(units::integer);
        max: Option<i64> = Parsed(units::integer);
        skew: f64 = SKEW, default "0";
        _top as "top": () = TOP;
        _owner as "belongs_to": Option<String> = Text;
    }
}

settings! {
    struct ChoiceSettings {
        values: Vec<Setting> = List;
        weights: Vec<Setting> = List;
        _owner as "belongs_to": Option<String> = Text;
    }
}

settings! {
    struct SequenceSettings {
        from: i64 = Parsed(units::integer), default "1";
        step: i64 = Parsed(units::integer), default "1";
    }
}

settings! {
    struct TimeSettings {
        /// It is read in `zone`.
        from: String = Text, default "2025-01-01T00:00:00Z";
        span: i64 = Duration(1), default "1d";
        zone: Zone = Parsed(Zone::parse), default "UTC";
    }
}

settings! {
    struct UuidSettings {
        version: String = Custom(Form::Choice(UUID_VERSIONS), uuid_version), default "4";
        from: i64 = Parsed(utc_time), default "2025-01-01T00:00:00Z";
        span: i64 = Duration(1), default "1d";
    }
}

settings! {
    struct SnowflakeSettings {
        from: i64 = Parsed(utc_time), default "2025-01-01T00:00:00Z";
        span: i64 = Duration(1), default "1d";
        /// The default is Twitter's.
        epoch: i64 = Parsed(utc_time), default "2010-11-04T01:42:54.657Z";
        workers: u64 = Count(1, MAX_WORKERS), default "32";
    }
}

settings! {
    struct UlidSettings {
        from: i64 = Parsed(utc_time), default "2025-01-01T00:00:00Z";
        span: i64 = Duration(1), default "1d";
    }
}

settings! {
    struct IpSettings {
        cidr: Option<Subnet> = Parsed(Subnet::parse);
        /// It is that of `cidr`, and else 4.
        version: Option<u32> = Parsed(ip_version);
        distinct: Option<u64> = Count(1, MAX_ROWS);
        skew: f64 = SKEW, default "0";
        _owner as "belongs_to": Option<String> = Text;
    }
}

settings! {
    struct DecimalSettings {
        /// The bounds are read at `scale`.
        min: Option<String> = Text;
        max: Option<String> = Text;
        scale: u32 = Count(0, MAX_SCALE), default "2";
        skew: f64 = SKEW, default "0";
    }
}

pub(super) fn read(root: &Section, setting: &str) -> Result<Vec<Field>, Error> {
    let fields = Section::new(root.path_of(setting), root.get(setting))?;
    if fields.entries().len() > MAX_FIELDS {
        return Err(root.error(setting, say::too_many(MAX_FIELDS)));
    }
    let mut declared = Vec::new();
    for (name, settings) in fields.entries() {
        if !is_field_name(name) {
            return Err(fields.error(name, say::bad_field_name(name)));
        }
        let section = || Section::new(fields.path_of(name), Some(settings));
        declared.push(shares::Declared::read(Field::new(name, kind(section()?)?), section()?)?);
    }
    shares::with_owners(&declared)
}

/// Whether a field can have this name, which has to stand in a setting's path.
pub fn is_field_name(name: &str) -> bool {
    !(name.is_empty() || name.contains(['.', '`']) || name.contains(char::is_control) || name.parse::<usize>().is_ok())
}

fn kind(field: Section) -> Result<FieldKind, Error> {
    let types: Vec<&str> = FIELD_TYPES.iter().map(|known| known.name).collect();
    let names = |known: &FieldType| known.settings.iter().map(|setting| setting.name);
    let Some(index) = field.position("type", &types)? else {
        field.only(&FIELD_TYPES.iter().flat_map(names).chain(["type"]).collect::<Vec<_>>())?;
        return Err(field.error("type", say::needs_type(types.join(", "))));
    };
    let chosen = &FIELD_TYPES[index];
    field.only(&["type"].into_iter().chain(names(chosen)).collect::<Vec<_>>())?;
    (chosen.read)(&field.with_defaults(chosen.settings))
}

fn text(field: &Section) -> Result<FieldKind, Error> {
    let TextSettings { pattern, distinct, skew, .. } = TextSettings::read(field)?;
    Ok(FieldKind::Text { pattern, distinct, skew })
}

fn integer(field: &Section) -> Result<FieldKind, Error> {
    let IntegerSettings { min, max, skew, .. } = IntegerSettings::read(field)?;
    if let (Some(min), Some(max)) = (min, max)
        && min > max
    {
        return Err(field.error("max", say::max_below_min(max, min)));
    }
    Ok(FieldKind::Integer { min, max, skew })
}

fn sequence(field: &Section) -> Result<FieldKind, Error> {
    let SequenceSettings { from, step } = SequenceSettings::read(field)?;
    if step == 0 {
        return Err(field.error("step", say::zero_step()));
    }
    Ok(FieldKind::Sequence { from, step })
}

fn time(field: &Section) -> Result<FieldKind, Error> {
    let TimeSettings { from, span, zone } = TimeSettings::read(field)?;
    let from = time::parse(&from, &zone).map_err(|error| error.in_setting(&field.path_of("from")))?;
    Ok(FieldKind::Time { from, span, zone })
}

fn utc_time(text: &str) -> Result<i64, Error> {
    time::parse(text, &Zone::default())
}

/// Refuses a period that runs outside the `life` milliseconds from `epoch`, which are all that an id can hold.
fn check_period(field: &Section, from: i64, span: i64, epoch: i64, life: i64) -> Result<(), Error> {
    let end = epoch.saturating_add(life);
    let setting = match from {
        _ if !(epoch..end).contains(&from) => "from",
        _ if from.saturating_add(span) >= end => "span",
        _ => return Ok(()),
    };
    let [first, last] = [epoch, end - 1].map(|millis| time::to_iso(millis, &Zone::default()));
    Err(field.error(setting, words::fields::outside_id_life(first, last)))
}

fn uuid_version(field: &Section, name: &str) -> Result<String, Error> {
    let index = field.needed(name, field.position(name, UUID_VERSIONS)?)?;
    Ok(UUID_VERSIONS[index].to_owned())
}

fn uuid(field: &Section) -> Result<FieldKind, Error> {
    let UuidSettings { version, from, span } = UuidSettings::read(field)?;
    if version == "7" {
        check_period(field, from, span, 0, ID_LIFE)?;
        return Ok(FieldKind::TimedId { format: IdFormat::Uuid7, from, span });
    }
    match ["from", "span"].into_iter().find(|name| field.get(name).is_some()) {
        Some(name) => Err(field.error(name, words::fields::random_uuid_has_no_time())),
        None => Ok(FieldKind::Uuid),
    }
}

fn ulid(field: &Section) -> Result<FieldKind, Error> {
    let UlidSettings { from, span } = UlidSettings::read(field)?;
    check_period(field, from, span, 0, ID_LIFE)?;
    Ok(FieldKind::TimedId { format: IdFormat::Ulid, from, span })
}

fn snowflake(field: &Section) -> Result<FieldKind, Error> {
    let SnowflakeSettings { from, span, epoch, workers } = SnowflakeSettings::read(field)?;
    check_period(field, from, span, epoch, SNOWFLAKE_LIFE)?;
    Ok(FieldKind::Snowflake { from, span, epoch, workers })
}

fn ip_version(text: &str) -> Result<u32, Error> {
    let version = text.trim().parse().ok().filter(|version| [4, 6].contains(version));
    version.ok_or_else(|| say::unknown_choice(text, "4, 6").into())
}

fn ip(field: &Section) -> Result<FieldKind, Error> {
    let IpSettings { cidr, version, distinct, skew, .. } = IpSettings::read(field)?;
    let subnet = cidr.unwrap_or(if version == Some(6) { Subnet::ALL_V6 } else { Subnet::ALL_V4 });
    if let Some(version) = version.filter(|&version| (version == 4) != subnet.is_v4()) {
        return Err(field.error("cidr", words::fields::other_ip_version(subnet.to_string(), version)));
    }
    Ok(FieldKind::Ip { subnet: Some(subnet), distinct, skew })
}

fn decimal(field: &Section) -> Result<FieldKind, Error> {
    let DecimalSettings { min: least, max: most, scale, skew } = DecimalSettings::read(field)?;
    let unscaled = |name: &str, text: &Option<String>| {
        let number = text.as_deref().map(|text| read_decimal(text, scale)).transpose();
        number.map_err(|error| error.in_setting(&field.path_of(name)))
    };
    let (min, max) = (unscaled("min", &least)?, unscaled("max", &most)?);
    if let (Some(least), Some(most)) = (least, most)
        && min > max
    {
        return Err(field.error("max", say::max_below_min(most, least)));
    }
    Ok(FieldKind::Decimal { min, max, scale, skew })
}

/// The values are integers if all of them are written as integers, and otherwise text.
fn choice(field: &Section) -> Result<FieldKind, Error> {
    let ChoiceSettings { values: items, weights, .. } = ChoiceSettings::read(field)?;
    if items.is_empty() || items.len() > MAX_CHOICES {
        return Err(field.error("values", say::needs_values(MAX_CHOICES)));
    }
    let integer =
        |item: &Setting| if let Setting::Integer(number) = item { Some(Value::Number(*number)) } else { None };
    let integers: Option<Vec<Value>> = items.iter().map(integer).collect();
    let values = integers.unwrap_or_else(|| items.iter().map(|item| Value::Text(item.text())).collect());
    let weights: Result<Vec<f64>, Error> = weights.iter().map(|item| units::number(&item.text())).collect();
    let mut weights = weights.map_err(|error| error.in_setting(&field.path_of("weights")))?;
    if weights.is_empty() {
        weights = vec![1.0; values.len()];
    }
    if weights.len() != values.len() {
        return Err(field.error("weights", say::weight_count(weights.len(), values.len())));
    }
    if !weights.iter().sum::<f64>().is_normal() {
        return Err(field.error("weights", say::weight_sum()));
    }
    Ok(FieldKind::Choice { values: values.into(), weights })
}
