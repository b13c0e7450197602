//! Measurements from a few thousand rows against whole tables, sorted and written out.

use rowkey_core::analysis::storage::{CODECS, Cell, Change, Encoded, File, PUT, Storage};
use rowkey_core::base::bytes::common_prefix;
use rowkey_core::base::draft::Draft;
use rowkey_core::base::random::mix;
use rowkey_core::design::Encoding;
use rowkey_core::key::fields::Column;

use crate::{HASHED, assert_near, draft, finding, model, rows, set};

const COLUMNS: &str = "table.columns = [
    { family = 'info', name = 'duration', size = 6, content = 'digits' },
    { family = 'info', name = 'callee', size = 11, content = 'digits' },
    { family = 'info', name = 'cell_id', size = 8, content = 'binary' },
]";

fn storage(draft: &Draft) -> Storage {
    Storage::new(&rows(&model(draft))).unwrap()
}

#[test]
fn a_thin_draw_measures_as_the_whole_table_does() {
    let keys = [
        HASHED,
        "id",
        "text(n)",
        "text(device) + int64(time)",
        "int64(time) + id",
        r#"format(time, "yyyyMMdd") + msisdn"#,
        "md5(n)[0:4] + n",
        "pad(crc32(id) % 16, 2) + int64(reverse_time(time)) + device",
    ];
    for key in keys {
        let design = draft(key, "table.rows = 200_000\ntable.columns = [{ name = 'v', size = 0 }]");
        let design = set(&design, "fields.msisdn.distinct", "20000");
        let (model, measured) = (model(&design), storage(&design));
        let all = rows(&model).run(0, 200_000).unwrap();
        let Column::Numbers(times) = &all.batch.columns[1] else { panic!("the time is the second field") };
        let mut table: Vec<(&[u8], i64)> = all.keys.iter().zip(times.iter().copied()).collect();
        table.sort();
        table.dedup_by_key(|row| row.0);
        let stretch = &table[90_000..110_000];
        let shared = stretch.windows(2).map(|pair| common_prefix(pair[0].0, pair[1].0)).sum::<usize>() as f64 / 2e4;
        let cell = |&(row, time): &(_, i64)| Cell {
            row,
            family: b"d",
            qualifier: b"v",
            timestamp: time as u64 + mix(time as u64) % 1_000,
            kind: PUT,
            ..Cell::default()
        };
        let cells: Vec<Cell> = stretch.iter().map(cell).collect();
        assert_near(measured.shared_prefix, shared, 0.07);
        for Encoded { encoding, sizes } in
            measured.grid.iter().filter(|row| matches!(row.encoding, Encoding::None | Encoding::FastDiff))
        {
            let file = File::new(&cells, *encoding, true, 65_536);
            for (codec, tolerance) in [(0, 0.05), (1, 0.12), (3, 0.12)] {
                assert_near(sizes[codec], file.data_size(CODECS[codec]) as f64 / 2e4, tolerance);
            }
        }
    }
}

#[test]
fn a_row_weighs_what_the_formulas_say() {
    let storage = storage(&draft(HASHED, COLUMNS));
    // Each cell is 20 + 32 + 4 bytes, its qualifier and its value: 70, 73 and 71.
    assert_eq!((storage.anatomy.total(), storage.anatomy.key, storage.footprint.raw), (214.0, 96.0, 214.0));
    assert_eq!(storage.footprint.memstore, 144.0 + 152.0 + 144.0);
    assert_near(storage.footprint.disk, 217.0, 0.003);
    let raw: Vec<_> = storage.what_ifs.iter().map(|what_if| (what_if.changes.len(), what_if.footprint.raw)).collect();
    assert_eq!(raw, [(1, 214.0 - 48.0), (1, 214.0 - 9.0 - 18.0), (1, 214.0 - 2.0 - 3.0), (3, 134.0)]);
}

#[test]
fn compression_shrinks_the_disk_but_not_the_cache_or_the_memstore() {
    let design = draft(HASHED, COLUMNS);
    let (plain, compressed) = (storage(&design).footprint, storage(&set(&design, "table.compression", "GZ")).footprint);
    assert!(compressed.disk < plain.disk / 3.0);
    assert_eq!((compressed.cache, compressed.memstore), (plain.cache, plain.memstore));
}

#[test]
fn the_measurement_feeds_the_region_count() {
    let design = draft(HASHED, &format!("table.daily_rows = 100_000_000\ntable.retention = '100d'\n{COLUMNS}"));
    let design = set(&design, "table.compression", "SNAPPY");
    let measured = storage(&design);
    let sized = design.with(&measured.sizing_fix(&model(&design)).unwrap().edits);
    assert_near(model(&sized).sizing.stored, 1e10 * measured.footprint.disk, 0.005);
    assert_eq!(storage(&sized).sizing_fix(&model(&sized)), None);
}

#[test]
fn without_columns_one_cell_makes_up_the_row() {
    let storage = storage(&draft(HASHED, "table.row_size = 300"));
    assert_eq!(storage.anatomy.total(), 300.0);
    assert_eq!(storage.what_ifs.iter().map(|what_if| what_if.changes.clone()).collect::<Vec<_>>(), [[Change::HalfKey]]);
}

#[test]
fn huge_rows_are_measured_in_part() {
    let columns: Vec<String> =
        (0..1_000).map(|index| format!("{{ name = 'c{index}', size = '10M', content = 'binary' }}")).collect();
    let design = draft(HASHED, &format!("table.compression = 'GZ'\ntable.columns = [{}]", columns.join(",")));
    let footprint = storage(&design).footprint;
    assert_near(footprint.raw, 1e3 * 10_485_760.0, 0.001);
    assert_near(footprint.disk, footprint.raw, 0.01);
}

#[test]
fn repeated_names_are_noted_until_an_encoding_removes_them() {
    let design = draft(HASHED, COLUMNS);
    let note = finding(&design, "repeated_names").unwrap();
    assert!(note.message.to_string().contains("60.3%"));
    assert!(finding(&design.with(&note.fixes[0].edits), "repeated_names").is_none());
}
