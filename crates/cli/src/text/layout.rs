//! Headings and aligned columns.

use unicode_width::UnicodeWidthStr;

use crate::output::printable;

/// A heading over an indented body, or nothing when there is no body.
pub fn section(heading: &str, body: &str) -> String {
    if body.is_empty() {
        return String::new();
    }
    body.lines().fold(format!("\n{heading}\n"), |text, line| text + format!("  {line}").trim_end() + "\n")
}

/// Left-aligned columns, two spaces apart.
pub fn table(rows: &[Vec<String>]) -> String {
    let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
    let width =
        |column: usize| rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.width()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..columns).map(width).collect();
    let line = |row: &Vec<String>| {
        let cells: String = row
            .iter()
            .zip(&widths)
            .map(|(cell, width)| printable(cell) + &" ".repeat(width + 2 - cell.width()))
            .collect();
        cells.trim_end().to_owned() + "\n"
    };
    rows.iter().map(line).collect()
}
