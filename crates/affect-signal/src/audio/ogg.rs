//! A check that an Ogg file is whole. Symphonia skips a damaged or missing page in silence.

use std::collections::HashMap;
use std::io::{self, BufReader, Read};

use symphonia::core::checksum::Crc32;
use symphonia::core::io::Monitor;

use super::reader::{field, invalid};

/// The flag of a stream's last page.
const LAST_PAGE: u8 = 4;

/// Fails unless each stream in `source` has all of its pages, each with the right checksum (RFC 3533, section 6).
pub fn check_pages(source: impl Read) -> io::Result<()> {
    let mut source = BufReader::new(source);
    // The number of the next page, for each stream that has begun and not ended.
    let mut open = HashMap::new();
    let (mut header, mut body) = ([0; 27], Vec::new());
    let mut position = 0;
    loop {
        source.read_exact(&mut header)?;
        let [stream, number, checksum] = [14, 18, 22].map(|offset| u32::from_le_bytes(field(&header, offset)));
        // The body is a table of sizes, then segments of those sizes.
        let segments = usize::from(header[26]);
        body.resize(segments, 0);
        source.read_exact(&mut body)?;
        body.resize(segments + body.iter().map(|&size| usize::from(size)).sum::<usize>(), 0);
        source.read_exact(&mut body[segments..])?;

        header[22..26].fill(0);
        let mut crc = Crc32::new(0);
        crc.process_buf_bytes(&header);
        crc.process_buf_bytes(&body);
        let expected = open.insert(stream, number.wrapping_add(1)).unwrap_or(number);
        if !header.starts_with(b"OggS") || crc.crc() != checksum || number != expected {
            return Err(invalid(format!("the file is damaged at byte {position}")));
        }
        if header[5] & LAST_PAGE != 0 {
            open.remove(&stream);
        }
        if open.is_empty() {
            return Ok(());
        }
        position += (header.len() + body.len()) as u64;
    }
}
