use affect_signal::{Audio, Error, Features, Statistics, Track};
use approx::assert_relative_eq;

use crate::signals::{assert_fails, clip, noise, vowel};

#[test]
fn statistics_are_numpys() {
    let statistics = Statistics::of(&[3.0, -1.0, 4.0, 1.0, -5.0, 9.0]).unwrap();
    let expected = [11.0 / 6.0, 9.0, -5.0, 14.0, 677.0 / 36.0, 3.75, -0.5, 4.25];
    assert_relative_eq!(statistics.to_array()[..], expected[..], max_relative = 1e-12);
    assert_eq!(Statistics::of(&[2.0]).unwrap().to_array(), [2.0, 2.0, 2.0, 0.0, 0.0, 2.0, 2.0, 0.0]);
}

#[test]
fn order_statistics_are_those_of_a_sorted_copy_with_ties_too() {
    let mut rng = fastrand::Rng::with_seed(1);
    for len in 1..200 {
        let levels = [2, 1_000][len % 2];
        let mut values: Vec<_> = (0..len).map(|_| rng.i16(-levels..levels).into()).collect();
        let found = Statistics::of(&values).unwrap();
        values.sort_by(f32::total_cmp);
        let expected = [0.0, 0.25, 0.75, 1.0].map(|share| {
            let position = share * (len - 1) as f32;
            let (below, above) = (values[position.floor() as usize], values[position.ceil() as usize]);
            f64::from(below + position.fract() * (above - below))
        });
        assert_eq!([found.min, found.lower_quartile, found.upper_quartile, found.max], expected);
    }
}

#[test]
fn a_constant_has_no_variance_and_what_is_not_finite_has_no_statistics() {
    assert_eq!(Statistics::of(&[14.62; 1_000]).unwrap().variance, 0.0);
    assert!(Statistics::of(&[f32::MAX, f32::MIN]).unwrap().to_array().iter().all(|value| value.is_finite()));
    assert_eq!((Statistics::of(&[1.0, f32::NAN]), Statistics::of(&[f32::INFINITY])), (None, None));
}

#[test]
fn silence_around_an_utterance_does_not_count() {
    let utterance = |silence: f64| {
        let speech = |time: f64| if (0.0..0.5).contains(&time) { vowel(time * (150.0 + 50.0 * time)) } else { 0.0 };
        Features::of_speech(&clip(0.5 + 2.0 * silence, |time| speech(time - silence))).unwrap()
    };
    let (tight, loose) = (utterance(0.25), utterance(2.0));
    assert_relative_eq!(tight.get("pitch_mean").unwrap(), 175.0, max_relative = 0.01);
    assert_relative_eq!(tight.values(), loose.values(), epsilon = 0.01, max_relative = 0.01);
}

#[test]
fn audio_that_is_too_short_gets_the_length_that_is_enough() {
    let samples = clip(0.1, |time| vowel(200.0 * time)).into_samples();
    let of_length = |len: usize| Features::of_speech(&Audio::new(samples[..len].to_vec(), 16_000).unwrap());
    assert_fails(of_length(100), "lasts 6.2 ms, but the shortest that can be analysed is 85.4 ms (1366 samples");
    assert!(matches!(of_length(1_365), Err(Error::TooShort { found: 1_365, needed: 1_366 })));
    assert_eq!(of_length(1_366).unwrap().values().len(), 120);
}

#[test]
fn a_track_with_no_frames_is_named() {
    assert_fails(Features::of_speech(&clip(1.0, noise(1))), "the track `pitch` has no measured frame");
    let lost = Track::new("eyelid", [0.0], [f32::NAN]).unwrap();
    assert!(matches!(Features::summarize(&[lost]), Err(Error::Undefined { track }) if track == "eyelid"));
}

#[test]
fn a_track_refuses_what_it_cannot_hold() {
    assert_fails(Track::new("x", [0.0, 1.0], [1.0]), "expected 2 values");
    assert_fails(Track::new("x", [1.0, 0.5], [1.0, 1.0]), "time runs backwards, from 1 s to 0.5 s");
    assert_fails(Track::new("x", [f64::NAN], [1.0]), "the time of frame 0 is NaN");
    assert_fails(Track::new("x", [2.0], [f32::INFINITY]), "`x` is infinite at 2 s");
}

#[test]
fn a_span_includes_the_frames_on_its_bounds() {
    let track = Track::new("x", [0.1, 0.2, 0.3, 0.4], [1.0, 2.0, 3.0, 4.0]).unwrap();
    assert_eq!(track.between(0.1 + 0.2, 0.7 - 0.3), [3.0, 4.0]);
    assert!(track.between(0.4, 0.1).is_empty());
}
