//! Files of space-separated fields, with errors that name the line.

use std::fs::File;
use std::io::{self, Read};
use std::path::PathBuf;
use std::str::{FromStr, SplitAsciiWhitespace};

use crate::limits::MAX_FILE_BYTES;
use crate::{Error, Pos, Result};

pub(crate) struct TextFile {
    path: PathBuf,
    text: String,
}

impl TextFile {
    pub(crate) fn read(path: PathBuf) -> Result<Self> {
        let read = || {
            let mut file = File::open(&path)?.take(MAX_FILE_BYTES + 1);
            let mut text = String::new();
            file.read_to_string(&mut text)?;
            match file.limit() {
                0 => Err(io::Error::other(format!("the file is larger than the limit of {MAX_FILE_BYTES} bytes"))),
                _ => Ok(text),
            }
        };
        match read() {
            Ok(text) => Ok(Self { path, text }),
            Err(cause) => Err(Error::Io { path, cause }),
        }
    }

    /// The lines that hold data.
    pub(crate) fn records(&self) -> impl Iterator<Item = Record<'_>> {
        self.lines().zip(1..).filter(|(text, _)| !is_notice(text) && !text.trim().is_empty()).map(|(text, line)| {
            let (fields, gloss) = text.split_once('|').unwrap_or((text, ""));
            Record { file: self, line, fields: fields.split_ascii_whitespace(), gloss }
        })
    }

    /// The licence at the top of the file, without its line numbers.
    pub(crate) fn notice(&self) -> String {
        let numbered = self.lines().take_while(|line| is_notice(line));
        numbered.flat_map(|line| [line.trim().trim_start_matches(|c: char| c.is_ascii_digit()).trim(), "\n"]).collect()
    }

    pub(crate) fn invalid(&self, cause: impl Into<String>) -> Error {
        Error::Invalid { path: self.path.clone(), cause: cause.into() }
    }

    pub(crate) fn error_at(&self, line: usize, cause: impl Into<String>) -> Error {
        Error::Line { path: self.path.clone(), line, cause: cause.into() }
    }

    fn lines(&self) -> impl Iterator<Item = &str> {
        self.text.trim_start_matches('\u{feff}').lines()
    }
}

fn is_notice(line: &str) -> bool {
    line.starts_with("  ")
}

/// One line, read field by field.
pub(crate) struct Record<'a> {
    file: &'a TextFile,
    pub(crate) line: usize,
    pub(crate) fields: SplitAsciiWhitespace<'a>,
    /// What follows the bar in a data file.
    pub(crate) gloss: &'a str,
}

impl<'a> Record<'a> {
    /// The next field, as `parse` reads it. `what` says what it should be.
    pub(crate) fn parse<T>(&mut self, what: &str, parse: impl FnOnce(&'a str) -> Option<T>) -> Result<T> {
        let field = self.fields.next().ok_or_else(|| self.error(format!("expected {what}, but the line ends")))?;
        parse(field).ok_or_else(|| self.error(format!("expected {what}, found `{field:.40}`")))
    }

    pub(crate) fn text(&mut self, what: &str) -> Result<&'a str> {
        self.parse(what, Some)
    }

    pub(crate) fn decimal<T: FromStr>(&mut self, what: &str) -> Result<T> {
        self.parse(what, |field| field.parse().ok())
    }

    pub(crate) fn hexadecimal(&mut self, what: &str) -> Result<u16> {
        self.parse(what, |field| u16::from_str_radix(field, 16).ok())
    }

    pub(crate) fn pos(&mut self) -> Result<Pos> {
        self.parse("a part of speech", Pos::from_field)
    }

    pub(crate) fn error(&self, cause: impl Into<String>) -> Error {
        self.file.error_at(self.line, cause)
    }
}
