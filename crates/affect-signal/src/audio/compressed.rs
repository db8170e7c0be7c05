//! FLAC, MP3, Ogg Vorbis and M4A, through symphonia.

use std::io::{self, Read, Seek, SeekFrom};

use symphonia::core::codecs::audio::{AudioDecoder, AudioDecoderOptions};
use symphonia::core::errors::Error;
use symphonia::core::formats::probe::Hint;
use symphonia::core::formats::{FormatOptions, FormatReader, TrackType};
use symphonia::core::io::{MediaSource, MediaSourceStream, MediaSourceStreamOptions};
use symphonia::core::meta::MetadataOptions;
use symphonia::core::units::Duration;

use super::reader::{Decoder, Source, invalid};
use super::{mix_down, ogg};

pub struct Compressed {
    container: Box<dyn FormatReader>,
    codec: Box<dyn AudioDecoder>,
    track_id: u32,
    sample_rate: u32,
    stated_len: Option<u64>,
    /// The samples that the encoder added after the stated length.
    padding: u32,
    /// Whether the container is Ogg or MP4. Their lengths come from timestamps, which may leave gaps in a whole file,
    /// and their pages or index show any loss.
    indexed: bool,
}

impl Compressed {
    /// Opens `source`, whose first bytes have been read into `signature`.
    pub fn open(mut source: Box<dyn Source>, signature: [u8; 12]) -> io::Result<Self> {
        let len = source.seek(SeekFrom::End(0))?;
        source.rewind()?;
        let is_ogg = signature.starts_with(b"OggS");
        if is_ogg {
            ogg::check_pages(&mut source).map_err(|error| explain(Error::IoError(error)))?;
            source.rewind()?;
        }
        // Ogg and MP4 may keep their length and index at the end. An MP3 must not be seekable: symphonia would guess
        // its length from the first frames' bit rate, and drop whatever lies past the guess.
        let indexed = is_ogg || &signature[4..8] == b"ftyp";
        let media = Media { source, len: indexed.then_some(len) };
        let stream = MediaSourceStream::new(Box::new(media), MediaSourceStreamOptions::default());
        let container = symphonia::default::get_probe()
            .probe(&Hint::new(), stream, FormatOptions::default(), MetadataOptions::default())
            .map_err(|error| match error {
                Error::Unsupported(_) => invalid("not a whole WAV, FLAC, MP3, Ogg Vorbis or M4A file"),
                error => explain(error),
            })?;

        let unsupported = || invalid("the file has no audio in FLAC, MP3, Vorbis, ALAC, or mono or stereo AAC-LC");
        let track = container.default_track(TrackType::Audio).ok_or_else(unsupported)?;
        let parameters = track.codec_params.as_ref().and_then(|codec| codec.audio()).ok_or_else(unsupported)?;
        let codec = symphonia::default::get_codecs()
            .make_audio_decoder(parameters, &AudioDecoderOptions::default().verify(true))
            .map_err(|error| if matches!(error, Error::Unsupported(_)) { unsupported() } else { explain(error) })?;
        let sample_rate = codec.codec_params().sample_rate.ok_or_else(|| invalid("the file states no sample rate"))?;
        let (track_id, stated_len) = (track.id, track.num_frames.filter(|&len| len > 0));
        let padding = track.padding.unwrap_or(0);
        Ok(Self { container, codec, track_id, sample_rate, stated_len, padding, indexed })
    }
}

impl Decoder for Compressed {
    fn sample_rate(&self) -> u32 {
        self.sample_rate
    }

    fn stated_len(&self) -> Option<u64> {
        self.stated_len
    }

    fn least_len(&self) -> u64 {
        self.stated_len.filter(|_| !self.indexed).unwrap_or(0)
    }

    fn decode(&mut self, block: &mut Vec<f32>) -> io::Result<bool> {
        while let Some(mut packet) = self.container.next_packet().map_err(explain)? {
            if packet.track_id != self.track_id {
                continue;
            }
            // MP3 files that were joined end to end keep the first one's header. The rest is sound, not padding.
            let end = self.stated_len.map_or(u64::MAX, |len| len.saturating_add(self.padding.into()));
            if !self.indexed && u64::try_from(packet.pts.get()).is_ok_and(|start| start >= end) {
                packet.trim_end = Duration::ZERO;
            }
            let decoded = self.codec.decode(&packet).map_err(explain)?;
            if decoded.spec().rate() != self.sample_rate {
                return Err(invalid(format!("the sample rate changes to {} Hz", decoded.spec().rate())));
            }
            decoded.copy_to_vec_interleaved(block);
            mix_down(block, decoded.num_planes().max(1));
            return Ok(true);
        }
        match self.codec.finalize().verify_ok {
            Some(false) => Err(invalid("the file is damaged: its samples do not match its checksum")),
            _ => Ok(false),
        }
    }
}

fn explain(error: Error) -> io::Error {
    match error {
        Error::IoError(cause) if cause.kind() == io::ErrorKind::UnexpectedEof => invalid("the file is cut short"),
        Error::IoError(cause) => cause,
        Error::DecodeError(cause) => invalid(format!("the file is damaged ({cause})")),
        Error::ResetRequired => invalid("a second stream begins; save the file as one stream"),
        error => invalid(error),
    }
}

/// A source that symphonia seeks in only if it has a length.
struct Media {
    source: Box<dyn Source>,
    len: Option<u64>,
}

impl Read for Media {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.source.read(buffer)
    }
}

impl Seek for Media {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.source.seek(position)
    }
}

impl MediaSource for Media {
    fn is_seekable(&self) -> bool {
        self.len.is_some()
    }

    fn byte_len(&self) -> Option<u64> {
        self.len
    }
}
