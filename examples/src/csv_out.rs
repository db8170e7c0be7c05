use std::borrow::Cow;
use std::fmt::{Display, Write as _};
use std::io::{self, Write};
use std::path::Path;

/// A CSV writer whose text stays text when a spreadsheet opens the file.
#[derive(Debug)]
pub struct CsvOut<W: Write> {
    writer: csv::Writer<W>,
    scratch: String,
}

impl<W: Write> CsvOut<W> {
    /// Starts a table in `out` with its header.
    pub fn new(out: W, header: impl IntoIterator<Item = impl AsRef<str>>) -> io::Result<Self> {
        let mut table = Self { writer: csv::Writer::from_writer(out), scratch: String::new() };
        table.row(header)?;
        Ok(table)
    }

    /// Adds a cell of text. One that a spreadsheet would run as a formula gets an apostrophe before it.
    pub fn text(&mut self, text: &str) -> io::Result<()> {
        self.writer.write_field(inert(text).as_bytes()).map_err(into_io)
    }

    /// Adds a cell with a number, such as `format_args!("{p:.6}")`.
    pub fn number(&mut self, number: impl Display) -> io::Result<()> {
        self.scratch.clear();
        write!(self.scratch, "{number}").map_err(io::Error::other)?;
        self.writer.write_field(&self.scratch).map_err(into_io)
    }

    /// Ends the row.
    pub fn end_row(&mut self) -> io::Result<()> {
        self.writer.write_record(None::<&[u8]>).map_err(into_io)
    }

    /// Adds a whole row of text.
    pub fn row(&mut self, cells: impl IntoIterator<Item = impl AsRef<str>>) -> io::Result<()> {
        cells.into_iter().try_for_each(|cell| self.text(cell.as_ref()))?;
        self.end_row()
    }

    /// Passes on the rows so far, for a reader who is waiting for them.
    pub fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }

    /// Flushes the table and gives back its destination.
    pub fn finish(self) -> io::Result<W> {
        self.writer.into_inner().map_err(csv::IntoInnerError::into_error)
    }
}

impl CsvOut<Vec<u8>> {
    /// Starts the table that `--predictions` writes.
    pub fn predictions() -> io::Result<Self> {
        Self::new(Vec::new(), ["system", "repeat", "id", "label", "predicted"])
    }

    /// Writes the table to `path`, whole or not at all.
    pub fn save(self, path: &Path) -> anyhow::Result<()> {
        Ok(affect_core::write_atomically(path, &self.finish()?)?)
    }
}

/// A label such as `-1` is left alone: a spreadsheet reads it as the number that it is.
fn inert(text: &str) -> Cow<'_, str> {
    let formula = text.trim_start().starts_with(['=', '+', '-', '@']) && !text.parse().is_ok_and(f64::is_finite);
    if formula { format!("'{text}").into() } else { text.into() }
}

/// Unlike `From`, this keeps the kind of an I/O error, by which a closed pipe is known.
fn into_io(error: csv::Error) -> io::Error {
    match error.kind() {
        csv::ErrorKind::Io(cause) => io::Error::new(cause.kind(), error),
        _ => io::Error::other(error),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formulas_become_text_and_numbers_stay() {
        let mut table = CsvOut::new(Vec::new(), ["=A1", "@b", " +c", "-d", "e"]).unwrap();
        table.row(["-1", "+0.5", "-1+2", "\t=x", "a,\"b\""]).unwrap();
        let written = String::from_utf8(table.finish().unwrap()).unwrap();
        assert_eq!(written, "'=A1,'@b,' +c,'-d,e\n-1,+0.5,'-1+2,'\t=x,\"a,\"\"b\"\"\"\n");
    }
}
