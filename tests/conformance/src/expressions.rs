//! Seeded random key expressions that have a type, over the fields of [`FIELDS`].

use std::sync::LazyLock;

use rowkey_core::base::random::Random;

use crate::grammar::{Grammar, Hole};

/// Some names are keywords, or need quotes, or are not ASCII.
pub const FIELDS: &str = r#"
[fields]
name = { type = "text" }
class = { type = "text", pattern = "[A-Z]{2}[0-9]{4}" }
tag = { type = "text", pattern = "[a-c]{1,3}" }
"城市" = { type = "choice", values = ["北京", "São Paulo", "it's", "a\"b\\c", "😀"] }
id = { type = "uuid" }
n = { type = "integer" }
"order no" = { type = "integer", min = -1000, max = 1000 }
day = { type = "integer", min = 1, max = 12 }
time = { type = "time", from = "2019-12-20T00:00:00Z", span = "400d", zone = "Asia/Shanghai" }
seen = { type = "time", from = "2021-11-06T12:00:00Z", span = "2d", zone = "America/New_York" }
source = { type = "ip", cidr = "10.1.0.0/19" }
peer = { type = "ip", version = 6 }
price = { type = "decimal", min = -20, max = 999.99 }
rate = { type = "decimal", scale = 7 }
flake = { type = "snowflake" }
ulid = { type = "ulid" }
"#;

/// Beside the usual holes, `$W` is a time, `$P` a date pattern and `$Z` a zone.
const HOLES: [Hole; 6] = [
    Hole {
        name: 'T',
        leaves: r#"name; name; class; tag; 城市; id; source; price; rate; ulid; "-"; "行键"; "😀"; "it's \"q\" \\u0041 */ %s# ${x}"; format($W, $P)"#,
        branches: "md5($A)[0:4]; base64(sha256($T)); ($T + $T); ($T + $N + $N); ($T)[1:3]; ($T)[-2:]; ($T)[:-1];
            ($T)[2:]; ($T)[-4:-1]; ($T)[-3:5]; format($W, $P); format($W, $P, $Z)",
    },
    Hole {
        name: 'B',
        leaves: r#""\xFF"; "\x00\x80a"; unhex(id); int64(n); ip_bytes(source); ip_bytes(peer); ordered_decimal(rate);
            phoenix(rate, "DECIMAL")"#,
        branches: r#"sha1_bytes($A)[0:3]; sha256_bytes($A)[-2:]; unhex(md5($A)); phoenix($T, "CHAR(12)");
            phoenix($B, "BINARY(20)"); phoenix($N % 100, "TINYINT"); phoenix(abs($N), "UNSIGNED_INT");
            phoenix($W, "DATE"); phoenix($W, "TIMESTAMP"); phoenix($W, "UNSIGNED_TIMESTAMP");
            phoenix($W, "UNSIGNED_TIME"); ($B + $A); ($T + $B); ($B)[1:]; ($B)[1:-1]"#,
    },
    Hole {
        name: 'N',
        leaves: "n; n; `order no`; day; time; flake; unscaled(price); 7; (-3); 1000000007; 0x7FFFFFFF; 4294967296; 16L; random(10);
            round_robin(3)",
        branches: "hashcode($T); hbase_jenkins($T + $T, 9); floor_mod($N, 16); reverse_time($W); add($N, $N);
            ($N - $N); ($N * $N); ($N / $N); ($N % $N); ($N % 10); (($N) & $N); (($N) ^ $N); (-$N); (($N) << 13);
            (($N) >> 22); (($N) >>> 3); salt_if($N, tag, tag, 7); salt_if($N, day, 1, 2, 3)",
    },
    Hole { name: 'W', leaves: "time; seen", branches: "" },
    Hole {
        name: 'P',
        leaves: r#""yyyyMMddHHmmssSSS"; "yyyyMMdd"; "yyMMddHH"; "yyyy-MM-dd'T'HH:mm:ss"; "YYYYww"; "YY'W'w-u";
            "yyyyDDD"; "M/d/y h:m:s.S a"; "kk KK k K D"; "EEE, dd MMM yyyy Z"; "EEEE MMMM"; "yyyy年MM月 'o''clock %'";
            "X XX XXX"; "yyyyy.ddd.SS.SSSS.HHH.DDDD""#,
        branches: "",
    },
    Hole { name: 'Z', leaves: r#""UTC"; "+05:30"; "-08:00"; "Europe/London"; "Australia/Adelaide""#, branches: "" },
];

static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| Grammar::new(&HOLES));

/// Parts of keys that can be scanned and read back, each after its field.
const ORDERED: [(&str, &str); 13] = [
    ("name", r#"name;name + "\x00";ordered_text(name);hex(name) + ":";reverse(name)"#),
    ("class", r#"class;md5(class)[0:2] + class;desc(class);phoenix(class, "CHAR(8)");base64(class)"#),
    (
        "tag",
        r##"tag + "#";tag + "|";tag + "\x00";pad_right(tag, 3, "#");reverse_domain(tag) + "|";desc(tag + "\x00")"##,
    ),
    ("id", "id;unhex(id)"),
    ("ulid", "ulid;desc(ulid)"),
    ("source", r#"ip_bytes(source);source + "|";hex(ip_bytes(source));desc(ip_bytes(source))"#),
    ("price", r#"ordered_decimal(price);phoenix(price, "DECIMAL") + "\x00";int32(unscaled(price));price + "|""#),
    ("flake", "int64(flake);int64(reverse_time(flake));int64(flake >> 22)"),
    ("n", r#"int64(n);ordered_int64(n);phoenix(n, "BIGINT");desc(int64(n));text(n) + "_";pad_hex(n, 16);int64(n ^ 9)"#),
    ("`order no`", r#"int16(`order no`);pad(add(`order no`, 1000), 4);ordered_int32(`order no`);text(`order no`)"#),
    ("day", r#"pad(day, 2);int8(day);int8(20 - day);phoenix(day, "UNSIGNED_TINYINT")"#),
    (
        "time",
        r#"int64(reverse_time(time));format(time, "yyyyMMddHHmmssSSS");format(time, "yyyyMM")
;desc(phoenix(time, "TIMESTAMP"))"#,
    ),
    ("seen", r#"format(seen, "yyyyMMddHH");format(seen, "yyyy-MM-dd'T'HH:mm:ss.SSS");int64(seen / 1000)"#),
];
const SALTS: &str = r#"int8(random(4));pad(round_robin(12), 2);pad_hex(floor_mod(hashcode(id), 20), 2)
;text(hashcode(id) % 3) + "_""#;
const TEXT_TESTS: &str = "like ?;in (?, ?);between ? and ?;< ?;>= ?";
const ADDRESS_TESTS: &str = "like ?;in (?, ?);in '10.1.16.0/20';in '10.1.2.0/24';= ?";
const NUMBER_TESTS: &str = "between ? and ?;between ? and ?;> ?;<= ?;= ?";

fn pick<'a>(random: &mut Random, forms: &'a str) -> &'a str {
    let forms: Vec<&str> = forms.split(';').map(|form| form.trim_end_matches('\n')).collect();
    forms[random.below(forms.len() as u64) as usize]
}

/// A key of up to five parts that nest any functions.
pub fn wild_key(random: &mut Random) -> String {
    let count = 1 + random.below(5);
    let part = |index| {
        let kind = if index == 0 { ['T', 'B'][random.below(2) as usize] } else { 'A' };
        let depth = random.below(5) as u32;
        GRAMMAR.expression(kind, depth, random)
    };
    (0..count).map(part).collect::<Vec<_>>().join(" + ")
}

/// A key of the kind that people write, and queries on its fields.
pub fn ordered_key(random: &mut Random) -> (String, Vec<String>) {
    let mut unused = ORDERED.to_vec();
    let (mut parts, mut fields) = (Vec::new(), Vec::new());
    parts.extend((random.below(3) == 0).then(|| pick(random, SALTS)));
    for _ in 0..1 + random.below(3) {
        let (field, forms) = unused.remove(random.below(unused.len() as u64) as usize);
        parts.push(pick(random, forms));
        fields.push(field);
    }
    let query = |last: usize| {
        let field = fields[last];
        let tests = match field {
            "name" | "class" | "tag" | "id" | "ulid" => TEXT_TESTS,
            "source" => ADDRESS_TESTS,
            _ => NUMBER_TESTS,
        };
        let earlier = fields[..last].iter().filter(|_| random.below(4) > 0);
        let earlier: String = earlier.flat_map(|field| [field, " = ? and "]).collect();
        format!("{earlier}{field} {}", pick(random, tests))
    };
    let mut queries: Vec<String> = (0..fields.len()).map(query).collect();
    queries.push(fields.iter().map(|field| format!("{field} = ?")).collect::<Vec<_>>().join(" and "));
    queries.push(format!("{} = ?", fields[fields.len() - 1]));
    (parts.join(" + "), queries)
}
