//! Agreement with Praat and librosa on real speech.

use std::fs;
use std::path::{Path, PathBuf};

use affect_core::testing::data_path;
use affect_signal::{Audio, Features, InstructionSet, Intensity, MelBands, Pitch, Spectrum};
use approx::assert_abs_diff_eq;

/// The header and the rows of a plain CSV file.
fn table(path: &Path) -> (Vec<String>, Vec<Vec<String>>) {
    let text = fs::read_to_string(path).unwrap();
    let mut rows = text.lines().map(|line| line.split(',').map(str::to_owned).collect());
    (rows.next().unwrap(), rows.collect())
}

fn numbers(cells: &[String]) -> Vec<f64> {
    cells.iter().map(|cell| cell.parse().unwrap()).collect()
}

fn emodb(stem: &str) -> PathBuf {
    data_path(&format!("data/emodb/wav/{stem}.wav"))
}

fn ravdess(stem: &str) -> PathBuf {
    data_path(&format!("data/ravdess/Actor_{}/{stem}.flac", &stem[stem.len() - 2..]))
}

/// Each of the 20 recordings, with the times and the values of one of its oracle's tracks.
fn recordings(track: &str) -> Vec<(Audio, Vec<f64>, Vec<Vec<f64>>)> {
    let files = fs::read_dir(data_path(&format!("oracle/speech/{track}"))).unwrap().map(|entry| entry.unwrap().path());
    let recordings: Vec<_> = files
        .map(|path| {
            let rows = table(&path).1.into_iter().map(|row| (row[0].parse::<f64>().unwrap(), numbers(&row[1..])));
            let (times, values) = rows.unzip();
            (Audio::open(emodb(path.file_stem().unwrap().to_str().unwrap())).unwrap(), times, values)
        })
        .collect();
    assert_eq!(recordings.len(), 20);
    recordings
}

#[test]
#[ignore = "needs EmoDB and the oracles in AFFECT_DATA"]
fn mel_bands_are_librosas() {
    let mut worst = 0.0_f64;
    for (audio, times, rows) in recordings("logmel13") {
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

#[test]
#[ignore = "needs EmoDB and the oracles in AFFECT_DATA"]
fn intensity_is_praats() {
    let mut worst = 0.0_f64;
    for (audio, times, rows) in recordings("intensity") {
        for set in InstructionSet::ALL {
            let track = Intensity::new().instruction_set(set).track(&audio).unwrap();
            assert_abs_diff_eq!(track.times(), &times[..], epsilon = 1e-6);
            let errors = track.values().iter().zip(&rows).map(|(&ours, row)| (f64::from(ours) - row[0]).abs());
            worst = errors.fold(worst, f64::max);
        }
    }
    assert!(worst < 0.5, "off by {worst} dB");
}

#[test]
#[ignore = "needs EmoDB and the oracles in AFFECT_DATA"]
fn pitch_is_praats() {
    for set in InstructionSet::ALL {
        let mut frames = Vec::new();
        for (audio, times, rows) in recordings("pitch") {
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

#[test]
#[ignore = "needs EmoDB and the oracles in AFFECT_DATA"]
fn the_120_features_are_those_of_praat_and_librosa() {
    let (header, rows) = table(&data_path("oracle/speech/features_emodb.csv"));
    let expected: Vec<_> = rows.iter().map(|row| numbers(&row[3..])).collect();
    let features: Vec<_> =
        rows.iter().map(|row| Features::of_speech(&Audio::open(emodb(&row[0])).unwrap()).unwrap()).collect();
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
#[cfg(feature = "codecs")]
#[ignore = "needs RAVDESS and its originals in AFFECT_DATA"]
fn originals_at_48_khz_have_the_features_of_their_16_khz_copies() {
    for stem in ["03-01-01-01-01-01-01", "03-01-02-01-01-02-01", "03-01-05-02-01-01-02"] {
        let [original, copy] = [data_path(&format!("inputs/ravdess-originals/{stem}.wav")), ravdess(stem)]
            .map(|path| Features::of_speech(&Audio::open(path).unwrap()).unwrap());
        for ((name, original), copy) in copy.names().iter().zip(original.values()).zip(copy.values()) {
            // The quietest frames of a copy are mostly the noise of rounding it to 16 bits.
            let noise = if ["_min", "_range", "_var"].iter().any(|end| name.ends_with(end)) { 0.8 } else { 0.05 };
            assert!((original - copy).abs() < noise + 0.02 * copy.abs(), "{stem}, {name}: {original} against {copy}");
        }
    }
}
