use std::fs;

use affect_signal::{Audio, AudioReader};

use crate::signals::{assert_fails, distance_from_glide, recording};

const GLIDES: [&str; 5] = ["glide.flac", "glide.mp3", "glide.ogg", "glide.m4a", "glide-alac.m4a"];

#[test]
fn each_format_holds_the_glide_that_was_saved() {
    for (name, tolerance) in [("glide.flac", 2e-4), ("glide-alac.m4a", 2e-4), ("glide.mp3", 0.05), ("glide.ogg", 0.05)]
    {
        let audio = Audio::open(recording(name)).unwrap();
        assert_eq!(audio.samples().len(), 16_000, "{name}");
        assert!(distance_from_glide(&audio, 0.0) < tolerance, "{name}: {}", distance_from_glide(&audio, 0.0));
    }
}

#[test]
fn aac_holds_the_glide_after_the_encoders_lead_in() {
    let audio = Audio::open(recording("glide.m4a")).unwrap();
    let distance = distance_from_glide(&audio, 1_024.0 / 48_000.0);
    assert!(distance < 0.1, "{distance}");
}

#[test]
fn chunks_add_up_to_the_whole_file() {
    for name in GLIDES {
        let chunks: Vec<_> = AudioReader::open(recording(name)).unwrap().map(Result::unwrap).collect();
        assert!(chunks.len() > 1 && chunks.iter().all(|chunk| !chunk.is_empty()), "{name}");
        assert_eq!(chunks.concat(), Audio::open(recording(name)).unwrap().samples(), "{name}");
    }
}

#[test]
fn an_mp3_of_varying_bit_rate_with_no_header_is_read_to_its_end() {
    // FFmpeg counts 40 frames of 1,152 samples at 44.1 kHz.
    assert_eq!(Audio::open(recording("headerless.mp3")).unwrap().samples().len(), 16_719);
}

#[test]
fn mp3_files_joined_end_to_end_are_read_whole() {
    let joined = fs::read(recording("glide.mp3")).unwrap().repeat(3);
    // The later two keep their encoder's delay and padding.
    assert!((3.0..3.1).contains(&Audio::from_bytes(joined).unwrap().duration()));
}

#[test]
fn a_file_cut_anywhere_is_an_error() {
    for name in GLIDES {
        let bytes = fs::read(recording(name)).unwrap();
        let whole = Audio::from_bytes(bytes.clone()).unwrap();
        for len in (0..bytes.len()).step_by(97) {
            // Only a cut through the tags at the end loses no sound.
            if let Ok(audio) = Audio::from_bytes(&bytes[..len]) {
                assert_eq!(audio, whole, "{name} cut to {len} bytes");
            }
        }
    }
}

#[test]
fn an_ogg_file_that_lacks_a_page_is_an_error() {
    let bytes = fs::read(recording("glide.ogg")).unwrap();
    let pages: Vec<_> = (0..bytes.len()).filter(|&start| bytes[start..].starts_with(b"OggS")).collect();
    assert_fails(Audio::from_bytes(&bytes[..pages[4]]), "cut short");
    assert_fails(Audio::from_bytes([&bytes[..pages[2]], &bytes[pages[3]..]].concat()), "damaged at byte");
}

#[test]
fn a_changed_byte_in_a_format_with_checksums_is_an_error() {
    for name in ["glide.flac", "glide.ogg"] {
        let bytes = fs::read(recording(name)).unwrap();
        let whole = Audio::from_bytes(bytes.clone()).unwrap();
        // FLAC's first 42 bytes have no checksum.
        for position in (42..bytes.len()).step_by(61) {
            let mut damaged = bytes.clone();
            damaged[position] ^= 0x5A;
            if let Ok(audio) = Audio::from_bytes(damaged) {
                assert_eq!(audio, whole, "{name} changed at {position}");
            }
        }
    }
}

#[test]
fn a_stretch_lost_from_the_middle_is_an_error() {
    for name in GLIDES {
        let mut bytes = fs::read(recording(name)).unwrap();
        let start = bytes.len() * 3 / 4;
        bytes.drain(start..start + 600);
        assert!(Audio::from_bytes(bytes).is_err(), "{name}");
    }
}

#[test]
fn other_contents_are_refused_with_the_formats_that_are_read() {
    assert_fails(Audio::open(recording("glide.opus")), "glide.opus: the file has no audio in FLAC, MP3, Vorbis");
    assert_fails(Audio::from_bytes("path,label\nclip.wav,happy\n"), "WAV, FLAC, MP3, Ogg Vorbis or M4A");
}
