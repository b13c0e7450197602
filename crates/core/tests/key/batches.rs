//! The batch builder and its shortcuts give what the evaluator gives, row by row.

use proptest::prelude::*;
use rowkey_core::bytes::Packed;
use rowkey_core::fields::{Batch, Field, FieldKind, Generator};
use rowkey_core::key::{Builder, Key};

use crate::support::seeded;
use crate::{field, integer, patterned, usual_fields};

fn fields() -> Vec<Field> {
    vec![
        patterned("phone", "1[3-8][0-9]{9}", Some(1000), 0.0),
        patterned("name", "(a|b|张|😀|\\x00){0,3}|[a-f]", None, 0.0),
        patterned("url", "x{0,130}", None, 0.0),
        field("id", FieldKind::Uuid),
        integer("small", -3, 300, 0.0),
        integer("large", i64::MIN, i64::MAX, 0.0),
        usual_fields().remove(4),
    ]
}

/// In each, `@` is text or bytes, and `#` is a number.
const STRINGS: &str = r#"phone; name; url; id; "_"; "\xFF"; ""; text(#); (@ + @); (@ + # + @); @[0:4]; @[:1]; @[-2:]; @[1:-1];
    @[3:20]; md5(@); md5(#); md5(@)[0:4]; md5(@)[6:18]; md5(@)[-3:]; md5(@)[30:33]; md5_bytes(@); md5_bytes(@)[:3]; sha1(@);
    sha256_bytes(@); bytes(@); pad(#, 2); pad(#, 21); pad_hex(#, 3); int8(#); int16(#); int32(#); int64(#); hex(@); unhex(@);
    base64(@); reverse(@); reverse(#); upper(@); lower(@); phoenix_salt(@, 7); opentsdb_salt(@, 300, 2); ordered_int32(#);
    ordered_text(@); desc(@); phoenix(#, "UNSIGNED_TINYINT"); phoenix(#, "TIMESTAMP"); phoenix(@, "CHAR(11)");
    format(t, "yyyyMMddHHmmssSSS"); format(#, "yyM-d E", "America/New_York")"#;
const NUMBERS: &str = "small; large; t; 16; 7; -1; 0; (# % #); (# % 10); (# / #); (# / 8); (# * #); (# - #); (# & #); (# ^ #);
    add(#, #); abs(#); floor_mod(#, #); floor_mod(#, 16); floor_mod(#, 600); int(#); long(#); reverse_time(#); hashcode(@);
    hashcode(#); hive_hash(@); murmur3(@); murmur3(#); spark_hash(@, #); hbase_murmur(@); hbase_jenkins(@); crc32(@); crc32(#);
    random(9); round_robin(5)";

/// Fills a template's holes by `choices`, and with fields once they run out.
fn expand(template: &str, choices: &mut impl Iterator<Item = usize>) -> String {
    let mut fill = |hole: char| {
        let options: Vec<&str> = match hole {
            '@' => STRINGS.split(';').collect(),
            '#' => NUMBERS.split(';').collect(),
            _ => return hole.to_string(),
        };
        let choice = choices.next().unwrap_or(0);
        let among = if choice.is_multiple_of(3) { 4 } else { options.len() };
        expand(options[choice / 3 % among].trim(), choices)
    };
    template.chars().map(&mut fill).collect()
}

fn key() -> impl Strategy<Value = Key> {
    let templates = prop::sample::select(&["@", "#", "@ + @", "# + @ + #", "@ + @ + @ + @"][..]);
    (templates, prop::collection::vec(0..100_000_usize, 1..14))
        .prop_filter_map("a type error", |(template, choices)| {
            Key::compile(&expand(template, &mut choices.into_iter()), &fields()).ok()
        })
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn a_batch_equals_its_rows(key in key(), sizes in prop::collection::vec(0..40_u64, 2)) {
        let generator = Generator::new(&key.fields, 3, 1000);
        let (mut builder, mut batch, mut keys) = (Builder::new(&key), Batch::default(), Packed::default());
        for size in sizes {
            let rows: Vec<u64> = (0..size).map(|index| index * 7 + size).collect();
            generator.fill(&rows, &mut batch);
            let expected: Vec<_> = (0..batch.len).map(|index| key.build(&batch.row(index), rows[index])).collect();
            let failures: Vec<_> = (0..).zip(&expected).filter_map(|(index, key)| Some((index, key.clone().err()?))).collect();
            prop_assert_eq!(builder.build(&batch, &rows, &mut keys), failures, "{}", key.source);
            prop_assert_eq!(&keys, &expected.into_iter().map(Result::unwrap_or_default).collect(), "{}", key.source);
        }
    }
}
