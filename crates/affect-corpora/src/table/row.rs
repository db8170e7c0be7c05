use crate::lines::Line;
use crate::names;

/// The cells of a row, end to end in one string.
#[derive(Debug)]
pub(crate) struct Row {
    /// The line on which the row starts.
    pub line: usize,
    /// The finished cells, then the one that is being read.
    text: String,
    ends: Vec<usize>,
}

impl From<Line> for Row {
    /// A row whose one cell is the whole line.
    fn from(line: Line) -> Self {
        Self { line: line.number, ends: vec![line.text.len()], text: line.text }
    }
}

impl Row {
    pub fn new(line: usize) -> Self {
        Self { line, text: String::new(), ends: Vec::new() }
    }

    /// An empty row with room for the cells of `line`.
    pub(super) fn with_room_for(line: &Line) -> Self {
        Self { line: line.number, text: String::with_capacity(line.text.len()), ends: Vec::new() }
    }

    pub fn width(&self) -> usize {
        self.ends.len()
    }

    /// The width without the empty cells at the end.
    pub fn filled_width(&self) -> usize {
        (0..self.width()).rfind(|&column| !self.trimmed(column).is_empty()).map_or(0, |column| column + 1)
    }

    pub fn cell(&self, column: usize) -> &str {
        let start = column.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.text[start..self.ends[column]]
    }

    pub fn trimmed(&self, column: usize) -> &str {
        names::trim(self.cell(column))
    }

    /// The label or speaker in a cell, unless it [is missing](names::is_missing).
    pub fn name(&self, column: usize) -> Option<&str> {
        Some(self.trimmed(column)).filter(|cell| !names::is_missing(cell))
    }

    pub fn cells(&self) -> impl Iterator<Item = &str> {
        (0..self.width()).map(|column| self.cell(column))
    }

    pub(super) fn extend_cell(&mut self, text: &str) {
        self.text.push_str(text);
    }

    pub(super) fn restart_cell(&mut self) {
        self.text.truncate(self.ends.last().copied().unwrap_or(0));
    }

    pub(super) fn end_cell(&mut self) {
        self.ends.push(self.text.len());
    }
}
