//! Decoding, beside FFmpeg's. `--nocapture` shows the figures.
#![expect(clippy::print_stdout, reason = "the figures go into the docs")]

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use affect_signal::Audio;
use tempfile::TempDir;

/// Synthetic speech, in 16 bits at 16 kHz.
const VOICE: &str = "tests/oracle/wav/02a01Na.wav";

fn ffmpeg(decoder: &str, from: &Path, options: &str, to: &Path) {
    let mut command = Command::new("ffmpeg");
    command.args(["-nostdin", "-y", "-loglevel", "fatal"]).args(decoder.split_whitespace()).arg("-i").arg(from);
    assert!(command.args(options.split_whitespace()).arg(to).status().expect("ffmpeg is installed").success());
}

/// Whether `path` decodes as FFmpeg decodes it: with an error 40 dB under the signal, to at most `shorter` seconds less.
fn agrees(path: &Path, decoder: &str, shorter: f64) -> bool {
    let copy = tempfile::NamedTempFile::with_suffix(".wav").unwrap();
    // Where stereo follows mono, FFmpeg would otherwise mix it 3 dB louder than the mean.
    ffmpeg(decoder, path, "-c:a pcm_f32le -rematrix_maxval 1", copy.path());
    let expected = Audio::open(&copy).unwrap();
    let Ok(found) = Audio::open(path).inspect_err(|error| println!("{error}")) else { return false };
    let mut signal = 0.0;
    let mut error = 0.0;
    for (found, expected) in found.samples().iter().zip(expected.samples()) {
        signal += expected * expected;
        error += (found - expected) * (found - expected);
    }
    let decibels = 10.0 * (signal / error).log10();
    let missing = expected.duration() - found.duration();
    println!("{}: {decibels:.0} dB, {missing:.4} s shorter", path.display());
    decibels > 40.0 && (0.0..=shorter).contains(&missing)
}

/// The voice as FFmpeg saves it under `name`.
fn copy(folder: &TempDir, name: &str, options: &str) -> PathBuf {
    let path = folder.path().join(name);
    ffmpeg("", Path::new(VOICE), options, &path);
    path
}

fn append(path: PathBuf, bytes: &[u8]) -> PathBuf {
    fs::write(&path, [&fs::read(&path).unwrap(), bytes].concat()).unwrap();
    path
}

#[test]
#[ignore = "needs ffmpeg"]
fn files_as_people_have_them_decode_as_in_ffmpeg() {
    let folder = TempDir::new().unwrap();
    let copy = |name, options: &str| copy(&folder, name, options);
    let with_picture = |name, options| copy(name, &format!("-f lavfi -i color=s=16x16:d=1.4 -c:v libx264 {options}"));

    assert!(agrees(&copy("browser.webm", "-c:a libopus -ar 48000 -live 1"), "-c:a libopus", 0.0));
    assert!(agrees(&copy("note.opus", "-c:a libopus"), "-c:a libopus", 0.0));
    assert!(agrees(&with_picture("video.mkv", "-c:a libmp3lame -ar 44100"), "", 0.0));
    assert!(agrees(&copy("adpcm.wav", "-c:a adpcm_ima_wav"), "", 0.0));
    let bare = "-write_xing 0 -id3v2_version 0";
    let stereo = fs::read(copy("stereo.mp3", &format!("-ac 2 {bare}"))).unwrap();
    assert!(agrees(&append(copy("mono-then-stereo.mp3", bare), &stereo), "", 0.0));

    // FFmpeg plays the last packet to its end, past that of the edit list or the stated length.
    let trimmed = folder.path().join("trimmed.mp4");
    ffmpeg("-ss 0.3", &with_picture("video.mp4", "-c:a aac -aac_pns 0 -ar 44100"), "-c copy", &trimmed);
    assert!(agrees(&trimmed, "", 0.025));
    let ape_end = [2_000_u32, 20_000 + 32, 1, 0, 0, 0].map(u32::to_le_bytes).concat();
    let ape = [&[b' '; 20_000][..], b"APETAGEX", &ape_end].concat();
    assert!(agrees(&append(copy("ape-tag.mp3", "-ar 44100"), &ape), "", 0.025));
}

#[test]
#[ignore = "needs ffmpeg"]
fn lossless_copies_give_the_samples_of_the_plain_file() {
    let folder = TempDir::new().unwrap();
    let copies = [
        copy(&folder, "plain.aiff", ""),
        copy(&folder, "plain.caf", ""),
        copy(&folder, "24.wav", "-c:a pcm_s24le"),
        copy(&folder, "inverted.wav", "-af pan=stereo|c0=c0|c1=-1*c0"),
        append(copy(&folder, "id3v1-last.flac", ""), &[b"TAG", &[b' '; 125][..]].concat()),
    ];
    let plain = Audio::open(VOICE).unwrap();
    for path in copies {
        assert!(Audio::open(&path).unwrap() == plain, "{}", path.display());
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn each_encoding_in_each_container_decodes_as_in_ffmpeg() {
    let forms = [
        // SILK, hybrid, CELT, and changes among them.
        ("libopus -b:a 8k -application voip", "opus webm"),
        ("libopus -b:a 16k -application voip -frame_duration 60", "opus webm"),
        ("libopus -b:a 28k -application voip -ar 48000", "opus mkv mp4"),
        ("libopus -b:a 64k -application lowdelay -ar 48000", "opus"),
        ("libopus -b:a 20k -ar 48000 -frame_duration 120", "opus"),
        ("libopus -b:a 192k -ar 48000 -ac 6 -frame_duration 40", "opus webm"),
        ("libopus -b:a 64k -mapping_family 255", "webm"),
        ("libvorbis", "ogg webm"),
        ("aac -aac_pns 0 -ar 44100", "aac m4a mov mkv"),
        ("libmp3lame", "mp3 mp4 mkv wav caf"),
        ("mp2", "mp2 mkv"),
        ("flac", "flac oga mkv"),
        ("alac", "m4a mkv caf"),
        ("pcm_s16le", "mkv mov caf aiff"),
        ("pcm_s24be", "mkv mov caf aiff"),
        ("pcm_f32be", "mov caf aiff"),
        ("pcm_s24le", "mov"),
        ("pcm_mulaw", "caf aiff"),
        ("pcm_alaw", "caf aiff"),
        ("adpcm_ms", "wav"),
        ("adpcm_ima_wav", "wav"),
    ];
    let folder = TempDir::new().unwrap();
    let mut differing = Vec::new();
    for (encoder, extensions) in forms {
        let decoder = if encoder.starts_with("libopus") { "-c:a libopus -request_sample_fmt flt" } else { "" };
        for (channels, filter) in [(1, "anull"), (2, "pan=stereo|c0=c0|c1=0.5*c0,adelay=0|30")] {
            for extension in extensions.split(' ') {
                let path = folder.path().join(format!("{encoder} -ac {channels}.{extension}"));
                ffmpeg("", Path::new(VOICE), &format!("-af {filter} -c:a {encoder}"), &path);
                let last_packet = if matches!(extension, "mp4" | "m4a" | "mov") { 0.04 } else { 0.0 };
                if !agrees(&path, decoder, last_packet) {
                    differing.push(path);
                }
            }
        }
    }
    assert!(differing.is_empty(), "{differing:#?}");
}
