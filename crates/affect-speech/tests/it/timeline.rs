use affect_speech::Segment;

use crate::voices::{RATE, utterance};
use crate::{MODEL, assert_fails_with};

const SCRIPT: [&str; 4] = ["angry", "sad", "calm", "angry"];

/// The script with `gap` seconds before each utterance and steady `noise` throughout, and each utterance's times.
fn conversation(gap: f64, noise: f32) -> (Vec<f32>, Vec<[f64; 2]>) {
    let (mut samples, mut times, mut rng) = (Vec::new(), Vec::new(), fastrand::Rng::with_seed(1));
    for (take, emotion) in (0..).zip(SCRIPT) {
        samples.resize(samples.len() + (gap * f64::from(RATE)) as usize, 0.0);
        let start = samples.len();
        samples.extend(utterance(emotion, 9, take));
        times.push([start, samples.len()].map(|sample| sample as f64 / f64::from(RATE)));
    }
    samples.iter_mut().for_each(|sample| *sample += noise * (rng.f32() - 0.5));
    (samples, times)
}

fn timeline(samples: &[f32], rate: u32, chunk: usize) -> Vec<Segment> {
    let mut timeline = MODEL.timeline(rate).unwrap();
    let mut segments: Vec<_> = samples.chunks(chunk).flat_map(|chunk| timeline.push(chunk).unwrap()).collect();
    segments.extend(timeline.finish().unwrap());
    segments
}

#[test]
fn each_utterance_gets_its_times_whatever_the_gaps_the_noise_and_the_gain() {
    for (gap, noise, gain) in [(1.0, 0.0, 1.0), (1.0, 0.02, 1.0), (9.5, 0.02, 1e-4), (25.0, 0.0, 100.0)] {
        let (samples, times) = conversation(gap, noise);
        let segments = timeline(&Vec::from_iter(samples.iter().map(|sample| gain * sample)), RATE, 1_024);
        assert_eq!(segments.len(), SCRIPT.len(), "{gap} s, noise {noise}: {segments:?}");
        for (segment, times) in segments.iter().zip(times) {
            approx::assert_abs_diff_eq!([segment.start, segment.end][..], times[..], epsilon = 0.15);
        }
        assert!(noise > 0.0 || segments.iter().filter_map(|segment| segment.prediction.label()).eq(SCRIPT));
    }
}

#[test]
fn the_size_of_the_chunks_changes_nothing() {
    let (samples, _) = conversation(0.8, 0.005);
    for rate in [RATE, 14_700] {
        let whole = timeline(&samples, rate, usize::MAX);
        assert_eq!(whole.len(), SCRIPT.len());
        for chunk in [1, 159, 4_097] {
            assert_eq!(timeline(&samples, rate, chunk), whole, "chunks of {chunk} at {rate} Hz");
        }
    }
}

#[test]
fn speech_without_a_pause_is_cut_into_pieces_of_at_most_ten_seconds_with_nothing_lost() {
    let samples: Vec<f32> = (0..25).flat_map(|take| utterance("calm", 9, take)).collect();
    let segments = timeline(&samples, RATE, 1_024);
    assert!(segments.iter().all(|segment| segment.end - segment.start <= 10.0), "{segments:?}");
    let covered: f64 = segments.iter().map(|segment| segment.end - segment.start).sum();
    approx::assert_abs_diff_eq!(covered, samples.len() as f64 / f64::from(RATE), epsilon = 0.05);
}

#[test]
fn a_segment_comes_as_soon_as_its_pause_is_over() {
    let mut timeline = MODEL.timeline(RATE).unwrap().pause(1.0).unwrap();
    assert_eq!(timeline.push(&[utterance("sad", 9, 0), vec![0.0; 15_000]].concat()).unwrap().len(), 0);
    assert_eq!(timeline.push(&[0.0; 2_000]).unwrap().len(), 1);
}

#[test]
fn silence_and_steady_noise_give_no_segment() {
    let mut rng = fastrand::Rng::with_seed(1);
    let noise: Vec<f32> = (0..25 * RATE).map(|_| rng.f32() - 0.5).collect();
    for samples in [&[][..], &vec![0.0; noise.len()], &noise] {
        assert_eq!(timeline(samples, RATE, 1_024), []);
    }
}

#[test]
fn bad_settings_and_samples_are_refused() {
    assert_fails_with(MODEL.timeline(0), "sample rate");
    assert_fails_with(MODEL.timeline(RATE).unwrap().pause(f64::NAN), "`pause` must be");
    assert_fails_with(MODEL.timeline(RATE).unwrap().push(&[0.0, f32::NAN]), "sample 1 is NaN");
}
