//! Joins the lines of a CSV or TSV file into rows.

use super::Row;
use super::dialect::{Dialect, Ending};
use crate::Result;
use crate::limits::MAX_ROW_BYTES;
use crate::lines::{Line, Lines};

/// The next row that is not empty, checked to have `width` cells and nothing past them.
pub(super) fn next_row(lines: &mut Lines, dialect: Dialect, width: usize) -> Result<Option<Row>> {
    while let Some(line) = lines.next_line()? {
        if line.text.is_empty() {
            continue;
        }
        let row = read_row(lines, line, dialect, width)?;
        let filled = row.filled_width();
        // With one column, `""` is how a writer tells an empty text from an empty row.
        if filled == 0 && dialect.separator.is_some() {
            continue;
        }
        let (found, advice) = match row.width() {
            found if found < width => (found, "a cell that holds a line break must be in double quotes"),
            _ if filled > width => (filled, "a cell that holds the separator must be in double quotes"),
            _ => return Ok(Some(row)),
        };
        return Err(lines.error(row.line, format!("expected {width} cells, found {found}; {advice}")));
    }
    Ok(None)
}

/// The row that starts with `first` and takes further lines while a quoted cell is open.
pub(super) fn read_row(lines: &mut Lines, first: Line, dialect: Dialect, width: usize) -> Result<Row> {
    let (mut row, mut ending) = dialect.start(&first);
    let (mut further, mut bytes) = (Vec::new(), first.text.len());
    while ending == Ending::InQuotes && row.width() < width && bytes <= MAX_ROW_BYTES {
        let Some(line) = lines.next_line()? else { break };
        ending = dialect.resume(&line, &mut row);
        // Counting what a line costs to hold bounds a run of empty ones too.
        bytes += line.text.len() + size_of::<Line>();
        further.push(line);
    }
    let (closes, tabs) = (ending == Ending::Complete, dialect.separator == Some('\t'));
    // Two stray quotes also make a quoted cell, out of all the rows between them.
    let filled_lines = further.iter().filter(|line| !line.is_blank()).count();
    let swallows_rows = width > 1
        && filled_lines >= if tabs { 1 } else { 2 }
        && further.iter().chain([&first]).all(|line| line.is_blank() || dialect.looks_like_row(line, width));
    if closes && !swallows_rows {
        return Ok(row);
    }
    // Tab-separated and one-column files are often written with no quoting at all.
    let may_be_raw = tabs || dialect.separator.is_none();
    let is_ambiguous = closes && filled_lines == 1;
    if may_be_raw && !is_ambiguous && dialect.looks_like_row(&first, width) {
        further.into_iter().rev().for_each(|line| lines.put_back(line));
        return Ok(dialect.whole_row(&first));
    }
    let fault = match further.last() {
        Some(last) if closes => format!("closes on line {}, yet each line up to there looks like a row", last.number),
        _ if bytes > MAX_ROW_BYTES => format!("does not close within the limit of {MAX_ROW_BYTES} bytes"),
        _ => "is never closed".into(),
    };
    let advice = "if it is part of a text, double it and put the whole cell in quotes";
    Err(lines.error(first.number, format!("a quote opens here and {fault}; {advice}")))
}
