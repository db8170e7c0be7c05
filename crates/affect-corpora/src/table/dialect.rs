//! Splits one line into cells.
//!
//! The `csv` crate finds some reading for any input: it drops stray quotes, and lets an unclosed one swallow the rest
//! of the file. Telling those from sound quoting is the point of this splitter.

use super::Row;
use crate::lines::Line;

/// How a table's cells are set apart.
#[derive(Clone, Copy, Debug)]
pub(super) struct Dialect {
    /// A table of one column has none, so its texts may hold any character.
    pub separator: Option<char>,
    /// Whether spaces after a separator are layout rather than text.
    pub padded: bool,
}

/// How a line leaves its row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ending {
    Complete,
    /// A quoted cell runs on to the next line.
    InQuotes,
    /// A quoted cell from an earlier line meets a quote that neither is doubled nor ends it.
    Broken,
}

/// What follows an opening quote on one line.
enum Quoted<'a> {
    /// The cell ends, and this follows the next separator.
    Closed(Option<&'a str>),
    Open,
    Stray,
}

impl Dialect {
    pub fn new(separator: Option<char>) -> Self {
        Self { separator, padded: false }
    }

    /// Starts a row with `line`. A cell that opens with a quote but goes on after the closing one is plain text.
    pub fn start(self, line: &Line) -> (Row, Ending) {
        let mut row = Row::with_room_for(line);
        let ending = self.split(&line.text, &mut row, true);
        (row, ending)
    }

    /// Adds `line` to a row that was left [`Ending::InQuotes`].
    pub fn resume(self, line: &Line, row: &mut Row) -> Ending {
        row.extend_cell("\n");
        match self.read_quoted(&line.text, row) {
            Quoted::Closed(rest) => {
                row.end_cell();
                rest.map_or(Ending::Complete, |rest| self.split(rest, row, true))
            }
            Quoted::Open => Ending::InQuotes,
            Quoted::Stray => Ending::Broken,
        }
    }

    /// Reads `line` as a whole row, in which a quote that does not close is plain text.
    pub fn whole_row(self, line: &Line) -> Row {
        let mut row = Row::with_room_for(line);
        self.split(&line.text, &mut row, false);
        row
    }

    /// Whether `line` looks like a row of `width` cells, rather than prose with its spaces after commas.
    pub fn looks_like_row(self, line: &Line, width: usize) -> bool {
        let row = self.whole_row(line);
        let is_prose = self.separator != Some('\t') && row.cells().skip(1).any(|cell| cell.starts_with(' '));
        row.width() == width && !is_prose
    }

    fn split(self, line: &str, row: &mut Row, may_run_on: bool) -> Ending {
        let mut rest = Some(line);
        while let Some(text) = rest {
            let unpadded = text.trim_start_matches(' ');
            rest = match unpadded.strip_prefix('"').map(|inside| self.read_quoted(inside, row)) {
                Some(Quoted::Closed(rest)) => rest,
                Some(Quoted::Open) if may_run_on => return Ending::InQuotes,
                _ => {
                    let text = if self.padded { unpadded } else { text };
                    let parts = self.separator.and_then(|separator| text.split_once(separator));
                    row.restart_cell();
                    row.extend_cell(parts.map_or(text, |(cell, _)| cell));
                    parts.map(|(_, rest)| rest)
                }
            };
            row.end_cell();
        }
        Ending::Complete
    }

    fn read_quoted<'a>(self, mut text: &'a str, row: &mut Row) -> Quoted<'a> {
        while let Some((inside, after)) = text.split_once('"') {
            row.extend_cell(inside);
            let Some(after_doubled) = after.strip_prefix('"') else {
                let after = after.trim_start_matches(' ');
                let rest = self.separator.and_then(|separator| after.strip_prefix(separator));
                return if after.is_empty() || rest.is_some() { Quoted::Closed(rest) } else { Quoted::Stray };
            };
            row.extend_cell("\"");
            text = after_doubled;
        }
        row.extend_cell(text);
        Quoted::Open
    }
}
