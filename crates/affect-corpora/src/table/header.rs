//! Finds the header of a CSV or TSV file, and with it the separator.

use super::dialect::Dialect;
use super::{Row, delimited};
use crate::error::excerpt;
use crate::limits::{MAX_TABLE_COLUMNS, MAX_TITLE_LINES};
use crate::lines::{Line, Lines};
use crate::{Error, Result, names};

const SEPARATORS: [char; 3] = ['\t', ';', ','];

/// One way to split a line that might be the header.
struct Candidate<'a> {
    separator: char,
    row: Row,
    missing: Vec<&'a str>,
}

/// Reads up to and including the first line that, split at some separator, names every `required` column.
pub(super) fn find(lines: &mut Lines, required: &[&str]) -> Result<(Dialect, Row)> {
    let mut separators = SEPARATORS.to_vec();
    let mut titles = Vec::new();
    let mut nearest: Option<Candidate<'_>> = None;
    for _ in 0..=MAX_TITLE_LINES {
        let Some(line) = lines.next_filled()? else { break };
        if let Some(separator) = declared_separator(&line) {
            separators.push(separator);
            continue;
        }
        let candidates = separators.iter().map(|&separator| Candidate::new(&line, separator, required));
        let Some(best) = candidates.min_by_key(Candidate::rank) else { break };
        if best.missing.is_empty() {
            let dialect = best.dialect();
            let header = delimited::read_row(lines, line, dialect, MAX_TABLE_COLUMNS)?;
            check_titles(lines, &titles, dialect, &header, required)?;
            return Ok((dialect, header));
        }
        // Between lines that lack as many columns, a title is the one that does not split.
        let distance = |candidate: &Candidate<'_>| (candidate.missing.len(), candidate.row.filled_width() < 2);
        if nearest.as_ref().is_none_or(|nearest| distance(&best) < distance(nearest)) {
            nearest = Some(best);
        }
        titles.drain(..titles.len().saturating_sub(1));
        titles.push(line);
    }
    Err(match nearest {
        Some(nearest) => lines.error(nearest.row.line, nearest.complaint()),
        None => Error::file(lines.path(), "the table has no header"),
    })
}

/// The separator of a line such as `sep=;`, which Excel reads and some programs write for it.
fn declared_separator(line: &Line) -> Option<char> {
    let separator = line.text.trim_matches('"').strip_prefix("sep=")?.parse().ok()?;
    (separator != ' ').then_some(separator)
}

/// Refuses to pass over rows as if they were a title, as in a file that was sorted with its header.
fn check_titles(lines: &Lines, titles: &[Line], dialect: Dialect, header: &Row, required: &[&str]) -> Result<()> {
    let is_row = |line: &Line| {
        dialect.looks_like_row(line, header.width()) && dialect.whole_row(line).filled_width() == header.filled_width()
    };
    let rows_above =
        titles.iter().rev().zip(1..).take_while(|&(line, up)| line.number + up == header.line && is_row(line));
    // One name alone may well be a value in a row, as `text` is in the `type` column of a chat's export.
    let allowed = if required.len() == 1 && dialect.separator.is_some() { 0 } else { 1 };
    if rows_above.count() <= allowed {
        return Ok(());
    }
    let cause = format!(
        "this line names {}, yet the line above it looks like part of the table; \
         if this is the header, put an empty line above it, and if not, choose the columns by their names",
        listed(required, " and ")
    );
    Err(lines.error(header.line, cause))
}

fn listed(names: &[&str], joint: &str) -> String {
    names.iter().map(|name| excerpt(name)).collect::<Vec<_>>().join(joint)
}

impl<'a> Candidate<'a> {
    fn new(line: &Line, separator: char, required: &[&'a str]) -> Self {
        let row = Dialect::new(Some(separator)).whole_row(line);
        let mut missing: Vec<_> = required.iter().map(|&name| (name, names::key(name))).collect();
        for key in row.cells().map(names::key) {
            missing.retain(|(_, wanted)| *wanted != key);
        }
        Self { separator, row, missing: missing.into_iter().map(|(name, _)| name).collect() }
    }

    /// Lower is better: fewer columns missing, then more cells.
    fn rank(&self) -> (usize, usize) {
        (self.missing.len(), usize::MAX - self.row.width())
    }

    fn dialect(&self) -> Dialect {
        let separator = (self.row.width() > 1).then_some(self.separator);
        Dialect { separator, padded: self.row.cells().skip(1).any(|cell| cell.starts_with(' ')) }
    }

    fn complaint(&self) -> String {
        const SHOWN: usize = 12;
        let found: Vec<_> = self.row.cells().take(SHOWN).map(|name| excerpt(names::trim(name))).collect();
        let more = if self.row.width() > SHOWN { " and more" } else { "" };
        format!(
            "no column {}: the header seems to be {}{more}; add a header, or choose the columns by their names",
            listed(&self.missing, " or "),
            found.join(", ")
        )
    }
}
