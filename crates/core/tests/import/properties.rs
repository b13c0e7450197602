//! Laws that hold for any file.

use proptest::prelude::*;
use rowkey_core::import::{Cluster, Diagnosis, Format, Importer, Want};
use rowkey_core::quote;

use super::*;
use crate::support::{repository, seeded};

fn corpus() -> Vec<Vec<u8>> {
    let folders = ["recorded", "constructed"]
        .map(|folder| std::fs::read_dir(repository().join("tests/pastes").join(folder)).unwrap());
    let mut paths: Vec<_> = folders.into_iter().flatten().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let mut files: Vec<Vec<u8>> =
        paths.iter().map(|path| std::fs::read(path).unwrap()).filter(|file| file.len() < 5_000).collect();
    let csv = "Title\r\n\r\nid;name\r\n1;\"a\r\n\"\"b\"\r\n2;中文\r\n".repeat(3);
    files.extend([gzip(csv.as_bytes()), encoding_rs::GBK.encode(&csv).0.into(), csv.into()]);
    files.push(br#"{"a": [1, "]"], "b": {"c": "\ud83d\ude00\n"}}"#.into());
    files.push(
        br##"create 't', {NAME => 'f', TTL => 2*3}, SPLITS => ['\x0a', "\x80#{1+1}\u{4e2d}".b] + %w[a b]"##.into(),
    );
    files
}

/// A file of the corpus with stretches cut out, repeated and overwritten.
fn damaged_file() -> impl Strategy<Value = Vec<u8>> {
    let noise = prop_oneof![
        any::<u8>().prop_map(|byte| vec![byte]),
        "[ |,\t\n\"'\\\\{\\[#中0-9.-]{0,3}".prop_map(String::into_bytes)
    ];
    let changes = prop::collection::vec((any::<prop::sample::Index>(), 0..40usize, noise), 0..6);
    (prop::sample::select(corpus()), changes).prop_map(|(mut file, changes)| {
        for (at, length, noise) in changes {
            let at = at.index(file.len() + 1);
            file.splice(at..(at + length * (length % 2)).min(file.len()), noise);
        }
        file
    })
}

proptest! {
    #![proptest_config(seeded(1_500))]

    #[test]
    fn any_file_reads_the_same_in_pieces_and_never_panics(file in damaged_file(), piece in 1..200usize, format in 0..64usize) {
        let options = Options { format: Format::ALL.get(format).map(|format| format.0), ..Options::default() };
        let whole = read_with(&file, options.clone());
        let mut importer = Importer::new(options, decoders);
        let mut streamed = 0;
        let mut count = |chunk: &Sample| streamed += chunk.total;
        let pieces = file.chunks(piece).try_for_each(|piece| importer.push(piece, &mut count)).and_then(|()| importer.finish(&mut count));
        prop_assert_eq!(pieces.as_ref().ok(), whole.as_ref().ok());
        if let Ok(imported) = whole {
            prop_assert_eq!(streamed, imported.sample.map_or(0, |sample| sample.total));
            if let Some(listing) = imported.listing {
                let table = listing.table(None).unwrap();
                prop_assert!(starts_ascend(&table));
                Diagnosis::new(&table, Cluster::default());
            }
        }
    }

    #[test]
    fn quoted_cells_come_back_as_written(rows in prop::collection::vec(["[a-c1 ,;\"\n中]{0,6}", "x[a-c,\"\t]{0,4}"], 1..8), delimiter in "[,;\t]") {
        let line = |row: &[String; 2]| row.each_ref().map(|cell| format!("\"{}\"", cell.replace('"', "\"\""))).join(&delimiter) + "\r\n";
        let text = format!("one{delimiter}two\r\n{}", rows.iter().map(line).collect::<String>());
        let options = Options { delimiter: Some(delimiter.as_bytes()[0]), fields: vec!["one".into()], ..Options::default() };
        let sample = read_with(text, options).unwrap().sample.unwrap();
        for (index, (_, cells)) in sample.columns().iter().enumerate() {
            prop_assert_eq!(cells, &rows.iter().map(|row| &row[index]).collect());
        }
    }

    #[test]
    fn json_cells_agree_with_serde(values in prop::collection::vec(any::<String>(), 1..5)) {
        let text: String = values.iter().map(|value| format!("{}\n", serde_json::json!({ "v": value }))).collect();
        prop_assert_eq!(&read(text).sample.unwrap().columns()[0].1.clone(), &values.iter().collect());
    }

    #[test]
    fn our_own_splits_read_back(keys in prop::collection::btree_set(prop::collection::vec(any::<u8>(), 1..6), 1..6)) {
        let literals: Vec<String> = keys.iter().map(|key| quote::ruby_split(key)).collect();
        let lines: String = keys.iter().map(|key| bytes::to_text(key) + "\n").collect();
        for text in [format!("create 't', 'f', SPLITS => [{}]", literals.join(", ")), lines] {
            let imported = read_with(text, Options { want: Want::Splits, ..Options::default() }).unwrap();
            let splits = imported.listing.unwrap().table(None).unwrap().splits().unwrap();
            prop_assert_eq!(splits.splits(), &keys.iter().collect());
        }
    }
}

fn starts_ascend(table: &Table) -> bool {
    !table.has_keys() || table.regions.is_sorted_by(|a, b| a.start < b.start)
}
