//! Generates the message functions from `words/`, and the table of time zones.

mod zones;

fn main() {
    rowkey_catalogue::generate_messages("words");
    zones::generate();
}
