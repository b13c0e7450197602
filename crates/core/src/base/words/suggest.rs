//! Finds the name that a misspelt one was meant to be.

/// The candidate closest to `typed`, if one is close enough to be a slip. Case is ignored.
pub(crate) fn nearest<'a>(typed: &str, candidates: &[&'a str]) -> Option<&'a str> {
    let letters = |name: &str| name.chars().take(64).map(|c| c.to_ascii_lowercase()).collect::<Vec<char>>();
    let typed = letters(typed);
    let scored = candidates.iter().filter_map(|&candidate| {
        let known = letters(candidate);
        let edits = distance(&typed, &known);
        let shorter = typed.len().min(known.len());
        let part_of = shorter >= 3 && edits == typed.len().abs_diff(known.len()) && edits <= 2 * shorter;
        (edits <= (typed.len().max(known.len()) + 1) / 3 || part_of).then_some((edits, candidate))
    });
    scored.min_by_key(|&(edits, _)| edits).map(|(_, candidate)| candidate)
}

/// Insertions, deletions, substitutions and swaps of neighbours between two names.
fn distance(a: &[char], b: &[char]) -> usize {
    let mut rows: Vec<Vec<usize>> = vec![(0..=b.len()).collect()];
    for i in 1..=a.len() {
        let mut row = vec![i];
        for j in 1..=b.len() {
            let substitute = rows[i - 1][j - 1] + usize::from(a[i - 1] != b[j - 1]);
            let mut best = substitute.min(rows[i - 1][j] + 1).min(row[j - 1] + 1);
            if i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1] {
                best = best.min(rows[i - 2][j - 2] + 1);
            }
            row.push(best);
        }
        rows.push(row);
    }
    rows[a.len()][b.len()]
}
