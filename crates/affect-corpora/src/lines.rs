use std::fmt::{self, Display};
use std::io::{self, BufRead, BufReader};
use std::mem;
use std::path::{Path, PathBuf};

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use crate::limits::MAX_ROW_BYTES;
use crate::source::Reader;
use crate::{Error, Result, Source};

/// A line of a file, without its ending.
#[derive(Debug)]
pub(crate) struct Line {
    pub number: usize,
    pub text: String,
}

impl Line {
    pub fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }
}

/// The lines of a UTF-8 or UTF-16 file, ended by LF, CRLF or CR.
pub(crate) struct Lines {
    path: PathBuf,
    reader: BufReader<DecodeReaderBytes<Reader, Vec<u8>>>,
    count: usize,
    after_cr: bool,
    /// Lines that were put back, the next one last.
    unread: Vec<Line>,
}

impl Lines {
    pub fn open(path: &Path) -> Result<Self> {
        let (path, reader) = Source::from(path).open()?;
        Ok(Self::new(path, reader))
    }

    pub fn new(path: PathBuf, reader: Reader) -> Self {
        let reader = BufReader::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(reader));
        Self { path, reader, count: 0, after_cr: false, unread: Vec::new() }
    }

    /// Lines that have been read by other means.
    pub fn of(path: PathBuf, mut lines: Vec<Line>) -> Self {
        lines.reverse();
        Self { unread: lines, ..Self::new(path, Box::new(io::empty())) }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn error(&self, line: usize, cause: impl Display) -> Error {
        Error::line(&self.path, line, cause)
    }

    pub fn next_line(&mut self) -> Result<Option<Line>> {
        if let Some(line) = self.unread.pop() {
            return Ok(Some(line));
        }
        let Some(bytes) = self.next_bytes().map_err(|cause| Error::io(&self.path, cause))? else { return Ok(None) };
        self.count += 1;
        if bytes.len() > MAX_ROW_BYTES {
            return Err(self.error(self.count, format!("the line is longer than the limit of {MAX_ROW_BYTES} bytes")));
        }
        let text = String::from_utf8(bytes).map_err(|_| {
            self.error(self.count, "this is not UTF-8 text; save the file as UTF-8 (in Excel, as \"CSV UTF-8\")")
        })?;
        Ok(Some(Line { number: self.count, text }))
    }

    /// The next line that holds more than white space.
    pub fn next_filled(&mut self) -> Result<Option<Line>> {
        loop {
            match self.next_line()? {
                Some(line) if line.is_blank() => {}
                line => return Ok(line),
            }
        }
    }

    /// Makes `line` the next one again.
    pub fn put_back(&mut self, line: Line) {
        self.unread.push(line);
    }

    /// The bytes up to the next line ending, or up to a little past the limit.
    fn next_bytes(&mut self) -> io::Result<Option<Vec<u8>>> {
        if mem::take(&mut self.after_cr) && self.reader.fill_buf()?.starts_with(b"\n") {
            self.reader.consume(1);
        }
        let mut bytes = Vec::new();
        while bytes.len() <= MAX_ROW_BYTES {
            let buffer = self.reader.fill_buf()?;
            if let Some(end) = memchr::memchr2(b'\n', b'\r', buffer) {
                bytes.extend_from_slice(&buffer[..end]);
                self.after_cr = buffer[end] == b'\r';
                self.reader.consume(end + 1);
                return Ok(Some(bytes));
            }
            let length = buffer.len();
            if length == 0 {
                break;
            }
            bytes.extend_from_slice(buffer);
            self.reader.consume(length);
        }
        Ok((!bytes.is_empty()).then_some(bytes))
    }
}

impl fmt::Debug for Lines {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Lines").field("path", &self.path).field("count", &self.count).finish_non_exhaustive()
    }
}
