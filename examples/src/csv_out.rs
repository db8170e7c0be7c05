use std::borrow::Cow;
use std::fmt::{Display, Write as _};
use std::io::{self, BufWriter, Write};
use std::path::Path;

/// How the header of the table that `--predictions` writes begins.
const PREDICTIONS: &str = "system,repeat,id,label,predicted";

/// How rows are written.
#[derive(Clone, Copy, Debug, Default, clap::ValueEnum)]
pub enum Format {
    /// A header, then comma-separated rows
    #[default]
    Csv,
    /// One JSON object a row, with `null` for an empty cell
    Jsonl,
}

/// A writer of CSV whose text stays text when a spreadsheet opens the file, or of the same rows as JSON Lines.
#[derive(Debug)]
pub struct CsvOut<W: Write> {
    writer: Writer<W>,
    scratch: String,
}

#[derive(Debug)]
enum Writer<W: Write> {
    Csv(Box<csv::Writer<W>>),
    Jsonl(Objects<W>),
}

impl<W: Write> CsvOut<W> {
    /// Starts a CSV table in `out` with its header.
    pub fn new(out: W, header: impl IntoIterator<Item = impl AsRef<str>>) -> io::Result<Self> {
        let mut table = Self { writer: Writer::Csv(Box::new(csv::Writer::from_writer(out))), scratch: String::new() };
        table.row(header)?;
        Ok(table)
    }

    /// Starts a table in `out`. In JSON Lines, the `header` gives the keys of each object.
    pub fn with_format(out: W, format: Format, header: impl IntoIterator<Item = impl AsRef<str>>) -> io::Result<Self> {
        match format {
            Format::Csv => Self::new(out, header),
            Format::Jsonl => Ok(Self { writer: Writer::Jsonl(Objects::new(out, header)), scratch: String::new() }),
        }
    }

    /// Adds a cell of text. In CSV, one that a spreadsheet would run as a formula gets an apostrophe before it.
    pub fn text(&mut self, text: &str) -> io::Result<()> {
        match &mut self.writer {
            Writer::Csv(writer) => writer.write_field(inert(text).as_bytes()).map_err(into_io),
            Writer::Jsonl(objects) => {
                let value = Some(text).filter(|text| !text.is_empty());
                Ok(serde_json::to_writer(objects.next_value()?, &value)?)
            }
        }
    }

    /// As [`text`](Self::text), but an id such as `-x7_Qa` or `@mia` is left as it is, so that it still matches.
    ///
    /// With no bracket, quote, `!` or `|`, it can call no function and reach no other file or program.
    pub fn id(&mut self, id: &str) -> io::Result<()> {
        let is_plain = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_' | '.');
        match &mut self.writer {
            Writer::Csv(writer) if id.strip_prefix(['+', '@']).unwrap_or(id).chars().all(is_plain) => {
                writer.write_field(id).map_err(into_io)
            }
            _ => self.text(id),
        }
    }

    /// Adds a cell with a finite number, such as `format_args!("{p:.6}")`.
    pub fn number(&mut self, number: impl Display) -> io::Result<()> {
        self.scratch.clear();
        write!(self.scratch, "{number}").map_err(io::Error::other)?;
        match &mut self.writer {
            Writer::Csv(writer) => writer.write_field(&self.scratch).map_err(into_io),
            Writer::Jsonl(objects) => objects.next_value()?.write_all(self.scratch.as_bytes()),
        }
    }

    /// Ends the row.
    pub fn end_row(&mut self) -> io::Result<()> {
        match &mut self.writer {
            Writer::Csv(writer) => writer.write_record(None::<&[u8]>).map_err(into_io),
            Writer::Jsonl(objects) => objects.end(),
        }
    }

    /// Adds a whole row of text.
    pub fn row(&mut self, cells: impl IntoIterator<Item = impl AsRef<str>>) -> io::Result<()> {
        for cell in cells {
            self.text(cell.as_ref())?;
        }
        self.end_row()
    }

    /// Passes on the rows so far, for a reader who is waiting for them.
    pub fn flush(&mut self) -> io::Result<()> {
        match &mut self.writer {
            Writer::Csv(writer) => writer.flush(),
            Writer::Jsonl(objects) => objects.out.flush(),
        }
    }

    /// Flushes the table and gives back its destination.
    pub fn finish(self) -> io::Result<W> {
        match self.writer {
            Writer::Csv(writer) => writer.into_inner().map_err(csv::IntoInnerError::into_error),
            Writer::Jsonl(objects) => objects.out.into_inner().map_err(io::IntoInnerError::into_error),
        }
    }
}

impl CsvOut<Vec<u8>> {
    /// Starts the table that `--predictions` writes.
    pub fn predictions() -> io::Result<Self> {
        Self::predictions_of(&[])
    }

    /// As [`predictions`](Self::predictions), with a column for the probability of each of `classes`.
    pub fn predictions_of(classes: &[String]) -> io::Result<Self> {
        let probabilities = classes.iter().map(|class| format!("p_{class}"));
        Self::new(Vec::new(), PREDICTIONS.split(',').map(String::from).chain(probabilities))
    }

    /// Refuses a `path` that cannot be written, or holds anything but such a table.
    pub(crate) fn check_output(path: &Path) -> affect_core::Result<()> {
        affect_core::check_output(path, "table of predictions", PREDICTIONS.as_bytes())
    }

    /// Writes the table to `path`, whole or not at all.
    pub fn save(self, path: &Path) -> anyhow::Result<()> {
        Self::check_output(path)?;
        Ok(affect_core::write_atomically(path, &self.finish()?)?)
    }
}

/// Writes JSON objects a value at a time, with their keys in the order of the columns.
#[derive(Debug)]
struct Objects<W: Write> {
    out: BufWriter<W>,
    /// Each key as JSON.
    keys: Vec<String>,
    column: usize,
}

impl<W: Write> Objects<W> {
    fn new(out: W, header: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let keys = header.into_iter().map(|name| serde_json::Value::from(name.as_ref()).to_string()).collect();
        Self { out: BufWriter::new(out), keys, column: 0 }
    }

    /// Writes the next key, and returns where its value goes.
    fn next_value(&mut self) -> io::Result<&mut impl Write> {
        let key = self.keys.get(self.column).ok_or_else(|| io::Error::other("a row has more cells than the header"))?;
        write!(self.out, "{}{key}:", if self.column == 0 { '{' } else { ',' })?;
        self.column += 1;
        Ok(&mut self.out)
    }

    fn end(&mut self) -> io::Result<()> {
        self.column = 0;
        self.out.write_all(b"}\n")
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

    #[test]
    fn an_id_changes_only_if_it_could_do_harm() {
        let mut table = CsvOut::new(Vec::new(), ["id"]).unwrap();
        for id in ["-x7_Qa", "@mia", "+49-30-1234", "007", "=A1", "@SUM(A1)", "-2+cmd|x!A0"] {
            table.id(id).unwrap();
            table.end_row().unwrap();
        }
        let written = String::from_utf8(table.finish().unwrap()).unwrap();
        assert_eq!(written, "id\n-x7_Qa\n@mia\n+49-30-1234\n007\n'=A1\n'@SUM(A1)\n'-2+cmd|x!A0\n");
    }

    #[test]
    fn json_lines_keep_text_exactly_and_numbers_as_numbers() {
        let mut table = CsvOut::with_format(Vec::new(), Format::Jsonl, ["z\"", "p", "note"]).unwrap();
        for _ in 0..2 {
            table.text("=a\n").unwrap();
            table.number(0.5).unwrap();
            table.row([""]).unwrap();
        }
        let written = String::from_utf8(table.finish().unwrap()).unwrap();
        assert_eq!(written, concat!(r#"{"z\"":"=a\n","p":0.5,"note":null}"#, "\n").repeat(2));
    }
}
