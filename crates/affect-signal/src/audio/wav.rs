//! WAV files, as recorders and pipes really write them.
//!
//! Only the size of the `data` chunk is trusted. The size of the whole is often a few bytes off, and is not needed.

use std::io::{self, BufReader, Read};

use super::mix_down;
use super::reader::{Decoder, Source, field, invalid};

/// About how many bytes are decoded at a time.
const BLOCK_BYTES: usize = 1 << 16;

/// What writers that cannot seek put for the size of the data: FFmpeg's, then those of SoX and ALSA.
const UNKNOWN_SIZES: [u32; 3] = [u32::MAX, 0x7FFF_F000, 0x8000_0000];

pub struct Wav {
    data: io::Take<BufReader<Box<dyn Source>>>,
    format: Format,
    stated_bytes: Option<u64>,
    bytes: Vec<u8>,
}

impl Wav {
    /// Reads on from the file's first 12 bytes to its first sample.
    pub fn open(source: Box<dyn Source>, signature: [u8; 12]) -> io::Result<Self> {
        if &signature[8..] != b"WAVE" {
            return Err(invalid("a RIFF file, but not WAV"));
        }
        let mut source = BufReader::new(source);
        let total_size = u32::from_le_bytes(field(&signature, 4));
        let (format, stated_bytes) = read_header(&mut source, total_size).map_err(|error| match error.kind() {
            io::ErrorKind::UnexpectedEof => invalid("the WAV file ends before its samples begin"),
            _ => error,
        })?;
        Ok(Self { data: source.take(stated_bytes.unwrap_or(u64::MAX)), format, stated_bytes, bytes: Vec::new() })
    }
}

impl Decoder for Wav {
    fn sample_rate(&self) -> u32 {
        self.format.sample_rate
    }

    fn stated_len(&self) -> Option<u64> {
        self.stated_bytes.map(|bytes| bytes / self.format.frame_bytes as u64)
    }

    fn decode(&mut self, block: &mut Vec<f32>) -> io::Result<bool> {
        let wanted = BLOCK_BYTES.next_multiple_of(self.format.frame_bytes);
        self.bytes.clear();
        self.bytes.reserve(wanted);
        self.data.by_ref().take(wanted as u64).read_to_end(&mut self.bytes)?;
        let whole_frames = self.bytes.len() - self.bytes.len() % self.format.frame_bytes;
        block.clear();
        (self.format.convert)(&self.bytes[..whole_frames], block);
        mix_down(block, self.format.channels);
        Ok(whole_frames > 0)
    }
}

/// The format, and the size of the data if it is known.
fn read_header(source: &mut impl Read, total_size: u32) -> io::Result<(Format, Option<u64>)> {
    let (mut format, mut large_size) = (None, None);
    // Counted as the total size is, from the word `WAVE`.
    let mut position = 4;
    loop {
        let mut header = [0; 8];
        source.read_exact(&mut header)?;
        let size = u32::from_le_bytes(field(&header, 4));
        position += 8;
        if header.starts_with(b"data") {
            let format: Format =
                format.ok_or_else(|| invalid("the WAV file has no format chunk before its samples"))?;
            // A recorder that was stopped before it could fill in the sizes leaves the header of an empty file.
            let unfinished = size == 0 && (u64::from(total_size) <= position || total_size == u32::MAX);
            let rounded = |unknown: u32| unknown - unknown % format.frame_bytes as u32;
            let unknown =
                unfinished || UNKNOWN_SIZES.iter().any(|&unknown| size == unknown || size == rounded(unknown));
            return Ok((format, if unknown { large_size } else { Some(u64::from(size)) }));
        }

        // A chunk of odd size is followed by a byte of padding.
        let padded_size = u64::from(size).next_multiple_of(2);
        position += padded_size;
        let mut chunk = source.by_ref().take(padded_size);
        let mut start = [0; Format::MAX_BYTES];
        chunk.read_exact(&mut start[..Format::MAX_BYTES.min(size as usize)])?;
        io::copy(&mut chunk, &mut io::sink())?;
        match &header[..4] {
            b"fmt " => format = Some(Format::parse(&start)?),
            // RF64 keeps sizes past 4 GiB here.
            b"ds64" => large_size = Some(u64::from_le_bytes(field(&start, 8))).filter(|&size| size > 0),
            _ => {}
        }
    }
}

#[derive(Clone, Copy)]
struct Format {
    channels: usize,
    sample_rate: u32,
    /// The size of one sample of every channel.
    frame_bytes: usize,
    convert: fn(&[u8], &mut Vec<f32>),
}

impl Format {
    /// The part of a format chunk that matters.
    const MAX_BYTES: usize = 26;

    const INTEGER: u16 = 1;
    const FLOAT: u16 = 3;
    const A_LAW: u16 = 6;
    const MU_LAW: u16 = 7;
    const EXTENSIBLE: u16 = 0xFFFE;

    fn parse(chunk: &[u8; Self::MAX_BYTES]) -> io::Result<Self> {
        let word = |offset| u16::from_le_bytes(field(chunk, offset));
        let encoding = if word(0) == Self::EXTENSIBLE { word(24) } else { word(0) };
        let (channels, frame_bytes, bits) = (usize::from(word(2)), usize::from(word(12)), word(14));
        // Integers fill their bytes from the top, so the count of bits within them does not matter.
        let sample_bytes = usize::from(bits.div_ceil(8));
        let convert: fn(&[u8], &mut Vec<f32>) = match (encoding, sample_bytes) {
            (Self::INTEGER, 1) => |bytes, out| convert(bytes, out, |[byte]| (f32::from(byte) - 128.0) / 128.0),
            (Self::INTEGER, 2) => |bytes, out| convert(bytes, out, |[a, b]| integer([0, 0, a, b])),
            (Self::INTEGER, 3) => |bytes, out| convert(bytes, out, |[a, b, c]| integer([0, a, b, c])),
            (Self::INTEGER, 4) => |bytes, out| convert(bytes, out, integer),
            (Self::FLOAT, 4) => |bytes, out| convert(bytes, out, f32::from_le_bytes),
            (Self::FLOAT, 8) => |bytes, out| convert(bytes, out, |sample| f64::from_le_bytes(sample) as f32),
            (Self::A_LAW, 1) => |bytes, out| convert(bytes, out, a_law),
            (Self::MU_LAW, 1) => |bytes, out| convert(bytes, out, mu_law),
            _ => {
                return Err(invalid(format!(
                    "the WAV encoding {encoding:#06x} with {bits} bits is not supported; save the file as PCM"
                )));
            }
        };
        if channels == 0 || frame_bytes != channels * sample_bytes {
            return Err(invalid(format!(
                "the WAV header is damaged: it states {channels} channels of {bits} bits in {frame_bytes} bytes"
            )));
        }
        Ok(Self { channels, sample_rate: u32::from_le_bytes(field(chunk, 4)), frame_bytes, convert })
    }
}

fn convert<const N: usize>(bytes: &[u8], out: &mut Vec<f32>, sample: impl Fn([u8; N]) -> f32) {
    out.extend(bytes.as_chunks().0.iter().copied().map(sample));
}

fn integer(bytes: [u8; 4]) -> f32 {
    i32::from_le_bytes(bytes) as f32 / 2_147_483_648.0
}

/// ITU-T G.711: a sign, three bits of exponent and four of mantissa, all inverted.
fn mu_law([byte]: [u8; 1]) -> f32 {
    let (exponent, mantissa) = (!byte >> 4 & 7, i16::from(!byte & 15));
    let magnitude = ((8 * mantissa + 132) << exponent) - 132;
    f32::from(if byte < 128 { -magnitude } else { magnitude }) / 32_768.0
}

/// ITU-T G.711: the same fields with every other bit inverted, and a linear first segment.
fn a_law([byte]: [u8; 1]) -> f32 {
    let (exponent, mantissa) = ((byte ^ 0x55) >> 4 & 7, i16::from((byte ^ 0x55) & 15));
    let magnitude = if exponent == 0 { 16 * mantissa + 8 } else { (16 * mantissa + 264) << (exponent - 1) };
    f32::from(if byte < 128 { -magnitude } else { magnitude }) / 32_768.0
}
