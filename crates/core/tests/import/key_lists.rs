//! Keys that look like padding, a prompt or code, and code that looks like keys.

use rowkey_core::import::{Notation, Want};

use super::*;

fn as_keys(text: &str) -> Result<Vec<String>, Error> {
    Ok(keys(&read_with(text, Options { want: Want::Keys, ..Options::default() })?.sample.unwrap()))
}

#[test]
fn binary_keys_lose_only_the_padding_that_all_share() {
    let list = [r"$ ?B\x8D", r" \x00", r"\x01 ", r"['\xC3M", "$ ?B", r"a]$ \x00", "plain", r"\x02", r"\x03", r"\x04"];
    for (left, right) in [("", ""), ("    ", ""), ("\t", "  ")] {
        let text: String = list.iter().map(|key| format!("{left}{key}{right}\n")).collect();
        assert_eq!(as_keys(&text).unwrap(), list, "{text}");
        assert_eq!(as_keys(&format!("$ cat keys.txt\n{text}$ ")).unwrap(), list, "{text}");
        assert!(read(&text).reading.notes.iter().any(|note| note.to_string().contains("was kept")));
    }
    assert_eq!(as_keys("\\x00a    \n\\x01\\x02 \nabc      \n").unwrap(), [r"\x00a", r"\x01\x02", "abc"]);
    assert_eq!(as_keys(" a1\nb2 \nc3\n").unwrap(), ["a1", "b2", "c3"]);
}

#[test]
fn every_pair_of_bytes_may_start_and_end_a_key() {
    let key = |pair: u16| bytes::to_text(&[&pair.to_be_bytes()[..], &[0], &pair.to_be_bytes()].concat());
    let list: Vec<String> = (0..=u16::MAX).map(key).collect();
    assert!(as_keys(&list.join("\n")).unwrap() == list);
}

#[test]
fn a_programs_strings_are_refused_with_the_cause() {
    for (text, cause) in [
        ("b'\\x00a'\nb\"it's\"\nb'abc'\n", "Python"),
        ("rowkey\n'a1'\n'b2'\n", "in quotes"),
        ("'a1',\n'b2',\n'c3'\n", "in quotes"),
        (r#"["a1","b2","c3"]"#, "array"),
        ("[\n\"a1\",\n\"b2\"\n]\n", "array"),
        ("[b'a1', b'b2']", "array"),
    ] {
        assert!(as_keys(text).unwrap_err().to_string().contains(cause), "{text}");
    }
    let plain = read_with("'a1'\n'b2'\n", Options { notation: Notation::Plain, ..Options::default() });
    assert_eq!(keys(&plain.unwrap().sample.unwrap()), ["'a1'", "'b2'"]);
}

#[test]
fn what_tools_print_around_a_list_is_no_key() {
    for text in [
        "sep=,\nrowkey\n11\n22\n33\n",
        "rowkey\n11\nrowkey\n22\n\u{FEFF}rowkey\n33\n",
        " rowkey\n------\n 11\n 22\n 33\n(3 rows)\n",
        "11\n22\n33\nhbase:002:0>\n",
        "\u{FEFF}11\n22\n\u{FEFF}33\n",
    ] {
        assert_eq!(as_keys(text).unwrap(), ["11", "22", "33"], "{text}");
    }
    assert!(as_keys("18777210656.0\n18777210657.0\n").unwrap_err().to_string().contains("saved as a number"));
    assert_eq!(as_keys("v1.0\nv2.0\n").unwrap(), ["v1.0", "v2.0"]);
}
