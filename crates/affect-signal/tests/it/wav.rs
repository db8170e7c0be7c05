use std::io::{self, Cursor};

use affect_signal::{Audio, AudioReader, Error};

use crate::signals::{assert_fails, distance_from_glide, recording};

const INTEGER: u16 = 1;
pub const FLOAT: u16 = 3;

fn chunk(id: &[u8; 4], body: &[u8]) -> Vec<u8> {
    [id, &(body.len() as u32).to_le_bytes()[..], body, &[0][..body.len() % 2]].concat()
}

pub fn format(encoding: u16, channels: u16, rate: u32, bits: u16) -> Vec<u8> {
    let frame = channels * bits.div_ceil(8);
    let words = |words: [u16; 2]| words.map(u16::to_le_bytes).concat();
    let rates = [rate, rate.wrapping_mul(frame.into())].map(u32::to_le_bytes).concat();
    [words([encoding, channels]), rates, words([frame, bits])].concat()
}

fn riff(chunks: &[Vec<u8>]) -> Vec<u8> {
    chunk(b"RIFF", &[b"WAVE", &chunks.concat()[..]].concat())
}

pub fn wav(format: &[u8], data: &[u8]) -> Vec<u8> {
    riff(&[chunk(b"fmt ", format), chunk(b"data", data)])
}

/// One second of 16-bit samples at a quarter of full scale, behind a header of 44 bytes.
fn plain() -> Vec<u8> {
    wav(&format(INTEGER, 1, 16_000, 16), &[0, 0x20].repeat(16_000))
}

fn with_sizes(mut file: Vec<u8>, total: u32, data: u32) -> Vec<u8> {
    file[4..8].copy_from_slice(&total.to_le_bytes());
    file[40..44].copy_from_slice(&data.to_le_bytes());
    file
}

fn samples(file: Vec<u8>) -> Vec<f32> {
    Audio::from_bytes(file).unwrap().into_samples()
}

#[test]
fn every_linear_encoding_has_full_scale_at_one() {
    let encodings: [(_, _, &[u8]); 7] = [
        (INTEGER, 8, &[0, 0xC0]),
        (INTEGER, 12, &[0, 0x80, 0, 0x40]),
        (INTEGER, 16, &[0, 0x80, 0, 0x40]),
        (INTEGER, 24, &[0, 0, 0x80, 0, 0, 0x40]),
        (INTEGER, 32, &[0, 0, 0, 0x80, 0, 0, 0, 0x40]),
        (FLOAT, 32, &[-1.0, 0.5].map(f32::to_le_bytes).concat()),
        (FLOAT, 64, &[-1.0, 0.5].map(f64::to_le_bytes).concat()),
    ];
    for (encoding, bits, data) in encodings {
        assert_eq!(samples(wav(&format(encoding, 1, 16_000, bits), data)), [-1.0, 0.5], "{bits} bits");
        let extension = [22, bits, 4, 0, encoding, 0, 0, 0x10, 0x80, 0xAA00, 0x3800, 0x719B].map(u16::to_le_bytes);
        let extensible = [format(0xFFFE, 1, 16_000, bits), extension.concat()].concat();
        assert_eq!(samples(wav(&extensible, data)), [-1.0, 0.5], "{bits} bits, extensible");
    }
}

#[test]
fn each_way_to_keep_24_bits_in_four_bytes_gives_the_same_samples() {
    let mut padded = format(INTEGER, 1, 16_000, 24);
    padded[12] = 4;
    let integers = [vec![0; 20_000], vec![1, -5, 0x40_0000, -0x80_0000]].concat();
    let expected: Vec<_> = integers.iter().map(|&integer| integer as f32 / 8_388_608.0).collect();
    let ways: [fn(i32) -> [u8; 4]; 4] = [
        |sample| sample.to_le_bytes(),
        |sample| (sample & 0xFF_FFFF).to_le_bytes(),
        |sample| (sample << 8).to_le_bytes(),
        |sample| (sample as f32).to_le_bytes(),
    ];
    for (index, way) in ways.into_iter().enumerate() {
        let data: Vec<_> = integers.iter().copied().flat_map(way).collect();
        assert!(samples(wav(&padded, &data)) == expected, "way {index}");
    }
    let loud_late = [[0, 1, 0, 0].repeat(40_000), vec![0, 0, 0, 0x40]].concat();
    assert_fails(Audio::from_bytes(wav(&padded, &loud_late)), "which 24 of its 32 bits");
}

fn streamed(bytes: Vec<u8>, raw_rate: Option<u32>) -> affect_signal::Result<Audio> {
    Audio::from_reader(AudioReader::from_stream(Cursor::new(bytes), raw_rate)?)
}

#[test]
fn a_stream_is_wav_if_it_begins_as_wav_and_raw_if_not() {
    for raw_rate in [None, Some(8_000)] {
        assert!(streamed(with_sizes(plain(), u32::MAX, u32::MAX), raw_rate).unwrap().samples() == [0.25; 16_000]);
    }
    // These begin as frames of MPEG audio, AAC, GSM and a transport stream do.
    for level in [-1, -1_025, -3_585, -12_080, 0x4747_i16] {
        let expected = Audio::new(vec![f32::from(level) / 32_768.0; 4_000], 8_000).unwrap();
        assert_eq!(streamed(level.to_le_bytes().repeat(4_000), Some(8_000)).unwrap(), expected, "{level}");
    }
    assert_fails(streamed(vec![0; 100], None), "no rate is given");
}

#[cfg(feature = "codecs")]
#[test]
fn a_stream_in_another_format_is_refused_by_name() {
    let names = [
        ("glide.webm", "WebM"),
        ("glide.flac", "FLAC"),
        ("glide.opus", "Ogg"),
        ("glide.mp3", "MP3"),
        ("glide.aac", "AAC"),
    ];
    for (file, name) in names.into_iter().chain([("glide.mp2", "MP3"), ("glide.m4a", "MP4"), ("bare.gsm", "GSM")]) {
        assert_fails(streamed(std::fs::read(recording(file)).unwrap(), Some(16_000)), name);
    }
}

#[test]
fn telephone_encodings_follow_g711() {
    let integers = |encoding, codes: &[u8]| -> Vec<_> {
        samples(wav(&format(encoding, 1, 16_000, 8), codes)).iter().map(|sample| (sample * 32_768.0) as i32).collect()
    };
    assert_eq!(integers(7, &[0x00, 0x7E, 0xFF, 0x80]), [-32_124, -8, 0, 32_124]);
    assert_eq!(integers(6, &[0x2A, 0x55, 0xD5, 0xAA]), [-32_256, -8, 8, 32_256]);
    for name in ["glide-mulaw.wav", "glide-alaw.wav"] {
        assert!(distance_from_glide(&Audio::open(recording(name)).unwrap(), 0.0) < 0.02, "{name}");
    }
}

#[test]
fn any_number_of_channels_is_averaged() {
    for channels in [2, 3, 6, 64] {
        let frame = (0..channels).flat_map(|channel| f32::from(channel).to_le_bytes()).collect::<Vec<_>>();
        let mean = f32::from(channels - 1) / 2.0;
        assert_eq!(samples(wav(&format(FLOAT, channels, 16_000, 32), &frame.repeat(9_000))), [mean; 9_000]);
    }
}

#[test]
fn headers_as_recorders_and_pipes_write_them_give_the_same_samples() {
    let (fmt, data) = (plain()[12..36].to_vec(), plain()[36..].to_vec());
    let sizes = [0, 32_000, 16_000].map(u64::to_le_bytes).concat();
    let mut rf64 = riff(&[chunk(b"ds64", &sizes), fmt.clone(), data.clone(), chunk(b"LIST", b"INFO")]);
    rf64[..8].copy_from_slice(b"RF64\xFF\xFF\xFF\xFF");
    rf64[72..76].fill(0xFF);
    let files = [
        ("a chunk of odd size", riff(&[fmt.clone(), chunk(b"junk", b"abc"), data.clone()])),
        ("tags after the samples", riff(&[fmt, data, chunk(b"LIST", b"INFO")])),
        ("a total that is 8 short", with_sizes(plain(), 32_028, 32_000)),
        ("FFmpeg's pipe", with_sizes(plain(), u32::MAX, u32::MAX)),
        ("SoX's pipe", with_sizes(plain(), 0x7FFF_F024, 0x7FFF_F000)),
        ("GStreamer's pipe", with_sizes(plain(), 0x7FFF_0024, 0x7FFF_0000)),
        ("the largest signed size", with_sizes(plain(), 0x7FFF_FFFF, 0x7FFF_FFDB)),
        ("a tag before it", [b"ID3\x03\0\0\0\0\x20\0", &[0; 4_096][..], &plain()].concat()),
        ("the size of a stereo frame", [&plain()[..32], &[4], &plain()[33..]].concat()),
        ("sizes never filled in", with_sizes(plain(), 36, 0)),
        ("RF64", rf64),
    ];
    for (what, file) in files {
        assert!(samples(file) == [0.25; 16_000], "{what}");
    }
}

#[test]
fn tags_after_an_empty_data_chunk_are_not_samples() {
    let file = riff(&[plain()[12..36].to_vec(), chunk(b"data", &[]), chunk(b"LIST", b"INFO")]);
    assert!(samples(file).is_empty());
}

#[test]
fn a_file_cut_anywhere_is_an_error() {
    let file = plain();
    for len in (0..50).chain([file.len() - 1]) {
        assert!(Audio::from_bytes(&file[..len]).is_err(), "{len} bytes");
    }
    assert_fails(Audio::from_bytes(&file[..16_044]), "cut short or damaged: it holds 0.500 s of its stated 1.000 s");
}

#[test]
fn a_reader_of_a_cut_file_ends_with_the_error() {
    let results: Vec<_> = AudioReader::new(Cursor::new(plain()[..16_044].to_vec())).unwrap().collect();
    assert!(matches!(results[..], [Ok(_), Err(Error::Read { .. })]));
}

#[test]
fn bad_headers_and_samples_are_named() {
    assert_fails(Audio::from_bytes(wav(&format(0x20, 1, 16_000, 4), &[0; 8])), "encoding 0x0020 with 4 bits");
    assert_fails(Audio::from_bytes(wav(&format(INTEGER, 0, 16_000, 16), &[0; 8])), "0 channels");
    assert_fails(Audio::from_bytes(riff(&[chunk(b"data", &[0; 8])])), "no format chunk");
    for rate in [0, 3_999, 768_001, u32::MAX] {
        assert_fails(Audio::from_bytes(wav(&format(INTEGER, 1, rate, 16), &[0; 8])), "from 4000 to 768000 Hz");
    }
    let data = [0.0, 0.0, f32::NAN].map(f32::to_le_bytes).concat();
    assert_fails(Audio::from_bytes(wav(&format(FLOAT, 1, 48_000, 32), &data)), "sample 2 is NaN");
}

#[test]
fn a_stated_length_past_the_limit_is_refused_whole_but_opens_in_chunks() {
    let file = with_sizes(plain(), 0, 4 * 3_600 * 32_000);
    assert_fails(Audio::from_bytes(file.clone()), "longer than the limit of 3 hours");
    assert_eq!(AudioReader::new(Cursor::new(file)).unwrap().duration(), Some(4.0 * 3_600.0));
}

#[test]
fn a_missing_file_is_named() {
    let error = Audio::open(recording("absent.wav")).unwrap_err();
    assert!(error.to_string().contains("absent.wav: "));
    assert!(matches!(error, Error::Read { cause, .. } if cause.kind() == io::ErrorKind::NotFound));
}
