use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::{fmt, iter};

#[cfg(feature = "codecs")]
use super::compressed;
use super::{Resampler, wav};
use crate::{Error, Result};

/// The bytes of a recording.
pub(super) trait Source: Read + Seek + Send + Sync {}

impl<T: Read + Seek + Send + Sync> Source for T {}

/// A stream of samples in one format.
pub(super) trait Decoder: Send {
    fn sample_rate(&self) -> u32;

    /// The samples in each channel, if the header states them.
    fn stated_len(&self) -> Option<u64>;

    /// The length under which the recording must have lost samples.
    fn least_len(&self) -> u64 {
        self.stated_len().unwrap_or(0)
    }

    /// Replaces `block` by the next samples, with the channels averaged. Returns false at the end.
    fn decode(&mut self, block: &mut Vec<f32>) -> io::Result<bool>;
}

/// An error about what a recording holds.
pub(super) fn invalid(cause: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, cause)
}

/// The `N` bytes of a header from `offset` on.
pub(super) fn field<const N: usize>(bytes: &[u8], offset: usize) -> [u8; N] {
    std::array::from_fn(|i| bytes[offset + i])
}

/// Reads a recording of any length in bounded memory, as chunks of one channel at 16 kHz.
///
/// The format is told from the contents, not the name. WAV may hold integers of 8 to 32 bits, floats, µ-law or
/// A-law. The feature `codecs` adds FLAC, MP3, Ogg Vorbis and M4A (AAC-LC or ALAC).
///
/// A recording that is cut short or damaged ends in an error, as far as its format can show that. Only FLAC and Ogg
/// have checksums, and a WAV from a pipe or an MP3 without a Xing header does not state its length.
///
/// ```no_run
/// use affect_signal::AudioReader;
///
/// let mut peak = 0.0_f32;
/// for chunk in AudioReader::open("meeting.flac")? {
///     peak = chunk?.iter().fold(peak, |peak, sample| peak.max(sample.abs()));
/// }
/// # Ok::<(), affect_signal::Error>(())
/// ```
pub struct AudioReader {
    path: Option<PathBuf>,
    decoder: Box<dyn Decoder>,
    /// `None` after the end or an error.
    resampler: Option<Resampler>,
    block: Vec<f32>,
    /// The samples decoded so far, at the recording's own rate.
    decoded: u64,
}

impl AudioReader {
    /// Opens the file at `path` and reads its header.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        match File::open(path).and_then(|file| Self::start(Box::new(file))) {
            Ok(reader) => Ok(Self { path: Some(path.to_owned()), ..reader }),
            Err(cause) => Err(Error::Read { path: Some(path.to_owned()), cause }),
        }
    }

    /// Reads the header of a recording that fills `source` from its start.
    pub fn new(source: impl Read + Seek + Send + Sync + 'static) -> Result<Self> {
        Self::start(Box::new(source)).map_err(|cause| Error::Read { path: None, cause })
    }

    fn start(mut source: Box<dyn Source>) -> io::Result<Self> {
        let mut signature = [0; 12];
        source.read_exact(&mut signature).map_err(|error| match error.kind() {
            io::ErrorKind::UnexpectedEof => invalid("the file is empty, or too short to be a recording"),
            _ => error,
        })?;
        let decoder: Box<dyn Decoder> = match signature {
            [b'R', b'I', b'F', b'F', ..] | [b'R', b'F', b'6', b'4', ..] => Box::new(wav::Wav::open(source, signature)?),
            #[cfg(feature = "codecs")]
            _ => Box::new(compressed::Compressed::open(source, signature)?),
            #[cfg(not(feature = "codecs"))]
            _ => return Err(invalid("not a WAV file; other formats need the feature `codecs` of affect-signal")),
        };
        let resampler = Resampler::new(decoder.sample_rate()).map_err(invalid)?;
        Ok(Self { path: None, decoder, resampler: Some(resampler), block: Vec::new(), decoded: 0 })
    }

    /// The length in seconds, if the header states it.
    pub fn duration(&self) -> Option<f64> {
        self.decoder.stated_len().map(|len| self.seconds(len))
    }

    fn seconds(&self, samples: u64) -> f64 {
        samples as f64 / f64::from(self.decoder.sample_rate())
    }

    pub(super) fn error(&self, cause: io::Error) -> Error {
        Error::Read { path: self.path.clone(), cause }
    }

    /// Adds the next samples, which may be none, to `out`. Returns false once there is nothing more to add.
    pub(super) fn append_to(&mut self, out: &mut Vec<f32>) -> Result<bool> {
        let Some(mut resampler) = self.resampler.take() else { return Ok(false) };
        let decoded = self.decoder.decode(&mut self.block).map_err(|cause| {
            self.error(io::Error::new(cause.kind(), format!("at {:.2} s: {cause}", self.seconds(self.decoded))))
        })?;
        if decoded {
            self.decoded += self.block.len() as u64;
            resampler.push_to(&self.block, out).map_err(|cause| self.error(invalid(cause)))?;
            self.resampler = Some(resampler);
        } else if self.decoded < self.decoder.least_len() {
            let (found, stated) = (self.seconds(self.decoded), self.seconds(self.decoder.least_len()));
            let cause = format!("the file is cut short or damaged: it holds {found:.3} s of its stated {stated:.3} s");
            return Err(self.error(invalid(cause)));
        } else {
            out.extend(resampler.finish());
        }
        Ok(true)
    }
}

/// Chunks are never empty, and nothing follows an error.
impl Iterator for AudioReader {
    type Item = Result<Vec<f32>>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut chunk = Vec::new();
        while chunk.is_empty() {
            match self.append_to(&mut chunk) {
                Ok(true) => {}
                Ok(false) => return None,
                Err(error) => return Some(Err(error)),
            }
        }
        Some(Ok(chunk))
    }
}

impl iter::FusedIterator for AudioReader {}

impl fmt::Debug for AudioReader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AudioReader")
            .field("path", &self.path)
            .field("duration", &self.duration())
            .finish_non_exhaustive()
    }
}
