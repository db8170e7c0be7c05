//! Agreement with Praat and librosa, on synthetic voices and on EmoDB.
//!
//! `benches/oracles` makes the reference numbers, and the voices in `tests/oracle`.

use std::fs;
use std::path::PathBuf;

use affect_core::testing::{data_path, oracle_table};
use affect_signal::{Audio, Features, InstructionSet, Intensity, MelBands, Pitch, Spectrum};
use approx::assert_abs_diff_eq;

/// Some recordings, and what the other libraries measure in them.
struct Oracle {
    recordings: PathBuf,
    /// Holds a folder for each kind of track, with a file for each of `tracked` recordings.
    tracks: PathBuf,
    tracked: usize,
    features: PathBuf,
}

impl Oracle {
    fn synthetic() -> Self {
        let folder = PathBuf::from("tests/oracle");
        Self { recordings: folder.join("wav"), features: folder.join("features.csv"), tracks: folder, tracked: 4 }
    }

    fn emodb() -> Self {
        Self {
            recordings: data_path("data/emodb/wav"),
            tracks: data_path("oracle/speech"),
            tracked: 20,
            features: data_path("oracle/speech/features_emodb.csv"),
        }
    }

    fn audio(&self, stem: &str) -> Audio {
        Audio::open(self.recordings.join(format!("{stem}.wav"))).unwrap()
    }

    /// Each recording, with the times and the values of one kind of track.
    fn tracks(&self, kind: &str) -> Vec<(Audio, Vec<f64>, Vec<Vec<f64>>)> {
        let mut tracks = Vec::new();
        for entry in fs::read_dir(self.tracks.join(kind)).unwrap() {
            let path = entry.unwrap().path();
            let (_, rows) = oracle_table(&path);
            let times = rows.iter().map(|row| row[0].parse().unwrap()).collect();
            let values = rows.iter().map(|row| numbers(&row[1..])).collect();
            tracks.push((self.audio(path.file_stem().unwrap().to_str().unwrap()), times, values));
        }
        assert_eq!(tracks.len(), self.tracked);
        tracks
    }
}

fn numbers(cells: &[String]) -> Vec<f64> {
    cells.iter().map(|cell| cell.parse().unwrap()).collect()
}

fn check_mel_bands(oracle: &Oracle) {
    let mut worst = 0.0_f64;
    for (audio, times, rows) in oracle.tracks("logmel13") {
        for set in InstructionSet::ALL {
            let spectrogram = Spectrum::new().instruction_set(set).compute(&audio).unwrap();
            for (band, track) in MelBands::new().instruction_set(set).tracks(&spectrogram).unwrap().iter().enumerate() {
                assert_abs_diff_eq!(track.times(), &times[..], epsilon = 1e-6);
                let errors = track.values().iter().zip(&rows).map(|(&ours, row)| (f64::from(ours) - row[band]).abs());
                worst = errors.fold(worst, f64::max);
            }
        }
    }
    assert!(worst < 1e-3, "off by {worst}");
}

fn check_intensity(oracle: &Oracle) {
    let mut worst = 0.0_f64;
    for (audio, times, rows) in oracle.tracks("intensity") {
        for set in InstructionSet::ALL {
            let track = Intensity::new().instruction_set(set).track(&audio).unwrap();
            assert_abs_diff_eq!(track.times(), &times[..], epsilon = 1e-6);
            let errors = track.values().iter().zip(&rows).map(|(&ours, row)| (f64::from(ours) - row[0]).abs());
            worst = errors.fold(worst, f64::max);
        }
    }
    assert!(worst < 0.5, "off by {worst} dB");
}

fn check_pitch(oracle: &Oracle) {
    for set in InstructionSet::ALL {
        let mut frames = Vec::new();
        for (audio, times, rows) in oracle.tracks("pitch") {
            let track = Pitch::new().instruction_set(set).track(&audio).unwrap();
            assert_abs_diff_eq!(track.times(), &times[..], epsilon = 1e-6);
            frames.extend(track.frequencies().iter().zip(rows).map(|(&ours, row)| (ours, row[0] as f32)));
        }
        let agreeing = frames.iter().filter(|(ours, praat)| ours.is_some() == (*praat > 0.0)).count();
        let voiced = frames.iter().filter(|(_, praat)| *praat > 0.0);
        let errors: Vec<_> = voiced.filter_map(|&(ours, praat)| Some((ours? / praat - 1.0).abs())).collect();
        let share_over = |limit| errors.iter().filter(|&&error| error > limit).count() as f64 / errors.len() as f64;
        assert!(agreeing as f64 >= 0.995 * frames.len() as f64, "voicing agrees in {agreeing} of {}", frames.len());
        assert!(share_over(0.2) <= 0.002, "{} are off by over 20%", share_over(0.2));
        assert!(share_over(0.01) <= 0.01, "{} are off by over 1%", share_over(0.01));
    }
}

fn check_features(oracle: &Oracle) {
    let (header, rows) = oracle_table(&oracle.features);
    let expected: Vec<_> = rows.iter().map(|row| numbers(&row[3..])).collect();
    let features: Vec<_> = rows.iter().map(|row| Features::of_speech(&oracle.audio(&row[0])).unwrap()).collect();
    assert_eq!(features[0].names(), &header[3..]);
    for (column, name) in header[3..].iter().enumerate() {
        // One frame that is voiced for only one of the two trackers can move an extreme far, so a few may differ.
        let mean = expected.iter().map(|row| row[column]).sum::<f64>() / rows.len() as f64;
        let deviation =
            (expected.iter().map(|row| (row[column] - mean).powi(2)).sum::<f64>() / rows.len() as f64).sqrt();
        let errors = features.iter().zip(&expected).map(|(ours, row)| (ours.values()[column] - row[column]).abs());
        let close = errors.filter(|error| *error < 0.1 * deviation).count();
        assert!(close as f64 >= 0.95 * rows.len() as f64, "{name} agrees for {close} of {}", rows.len());
    }
}

#[test]
fn mel_bands_are_librosas() {
    check_mel_bands(&Oracle::synthetic());
}

#[test]
fn intensity_is_praats() {
    check_intensity(&Oracle::synthetic());
}

#[test]
fn pitch_is_praats() {
    check_pitch(&Oracle::synthetic());
}

#[test]
fn the_120_features_are_those_of_praat_and_librosa() {
    check_features(&Oracle::synthetic());
}

#[test]
#[ignore = "needs EmoDB and the oracles in AFFECT_DATA"]
fn on_emodb_mel_bands_are_librosas() {
    check_mel_bands(&Oracle::emodb());
}

#[test]
#[ignore = "needs EmoDB and the oracles in AFFECT_DATA"]
fn on_emodb_intensity_is_praats() {
    check_intensity(&Oracle::emodb());
}

#[test]
#[ignore = "needs EmoDB and the oracles in AFFECT_DATA"]
fn on_emodb_pitch_is_praats() {
    check_pitch(&Oracle::emodb());
}

#[test]
#[ignore = "needs EmoDB and the oracles in AFFECT_DATA"]
fn on_emodb_the_120_features_are_those_of_praat_and_librosa() {
    check_features(&Oracle::emodb());
}

#[test]
#[cfg(feature = "codecs")]
#[ignore = "needs RAVDESS at 16 kHz and three of its originals in AFFECT_DATA"]
fn originals_at_48_khz_have_the_features_of_their_16_khz_copies() {
    for stem in ["03-01-01-01-01-01-01", "03-01-02-01-01-02-01", "03-01-05-02-01-01-02"] {
        let original = data_path(&format!("inputs/ravdess-originals/{stem}.wav"));
        let copy = data_path(&format!("data/ravdess/Actor_{}/{stem}.flac", &stem[stem.len() - 2..]));
        let [original, copy] = [original, copy].map(|path| Features::of_speech(&Audio::open(path).unwrap()).unwrap());
        for ((name, original), copy) in copy.names().iter().zip(original.values()).zip(copy.values()) {
            // The quietest frames of a copy are mostly the noise of rounding it to 16 bits.
            let noise = if ["_min", "_range", "_var"].iter().any(|end| name.ends_with(end)) { 0.8 } else { 0.05 };
            assert!((original - copy).abs() < noise + 0.02 * copy.abs(), "{stem}, {name}: {original} against {copy}");
        }
    }
}
