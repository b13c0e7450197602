fn main() {
    rowkey_catalogue::generate_labels("words");
}
