//! Generates the message functions from `words/`.

fn main() {
    rowkey_catalogue::generate_messages("words");
}
