use affect_signal::{Audio, Pitch, Statistics, Track, VoiceQuality};
use approx::{assert_abs_diff_eq, assert_relative_eq};

use crate::signals::{clip, noise, sine, vowel};

fn measure(audio: &Audio) -> VoiceQuality {
    VoiceQuality::of(audio, &Pitch::new().floor(120.0).track(audio).unwrap())
}

fn mean(track: &Track) -> f64 {
    Statistics::of(track.values()).unwrap().mean
}

/// A second of pulses that ring and die away, whose lengths (near 1/150 s) and amplitudes alternate by these shares.
fn pulses(jitter: f64, shimmer: f64) -> Audio {
    let short = (1.0 - jitter / 2.0) / 150.0;
    clip(1.0, |time| {
        let time = time % (2.0 / 150.0);
        let (since, amplitude) =
            if time < short { (time, 1.0 - shimmer / 2.0) } else { (time - short, 1.0 + shimmer / 2.0) };
        amplitude * (since * 2e3).powi(2) * (-since * 2e3).exp() * sine(600.0)(since)
    })
}

#[test]
fn a_steady_voice_has_no_jitter_or_shimmer() {
    for frequency in [130.0, 217.3, 590.0] {
        let voice = measure(&clip(1.0, |time| vowel(frequency * time)));
        assert!(voice.jitter.values().len() as f64 > 0.9 * frequency);
        let means = [&voice.jitter, &voice.shimmer, &voice.harmonicity].map(mean);
        assert!(means[0] < 1e-3 && means[1] < 0.01 && means[2] > 20.0, "{frequency} Hz: {means:?}");
    }
}

#[test]
fn jitter_is_the_change_in_length_from_cycle_to_cycle() {
    let voice = measure(&pulses(0.02, 0.0));
    assert_relative_eq!(mean(&voice.jitter), 0.02, max_relative = 0.1);
    assert!(mean(&voice.shimmer) < 0.01);
}

#[test]
fn shimmer_is_the_change_in_amplitude_from_cycle_to_cycle() {
    let voice = measure(&pulses(0.0, 0.1));
    assert_relative_eq!(mean(&voice.shimmer), 0.1, max_relative = 0.1);
    assert!(mean(&voice.jitter) < 0.002);
}

#[test]
fn harmonicity_is_the_ratio_of_tone_to_noise() {
    // Powers of 1/2 and 0.01/3 are 21.8 dB apart.
    let mut noise = noise(1);
    let audio = clip(1.0, |time| sine(400.0)(time) + 0.1 * noise(time));
    assert_abs_diff_eq!(mean(&measure(&audio).harmonicity), 21.8, epsilon = 1.0);
}

#[test]
fn gain_and_polarity_change_nothing() {
    let audio = pulses(0.02, 0.05);
    let inverted = Audio::new(audio.samples().iter().map(|sample| sample / -64.0).collect(), 16_000).unwrap();
    assert_eq!(measure(&inverted), measure(&audio));
}

#[test]
fn tracks_are_empty_where_there_is_no_voice() {
    let voice = measure(&clip(1.0, |time| if (0.4..0.6).contains(&time) { 0.0 } else { vowel(200.0 * time) }));
    for track in [&voice.jitter, &voice.shimmer, &voice.harmonicity] {
        assert!(track.between(0.43, 0.57).is_empty() && !track.between(0.7, 0.8).is_empty(), "{}", track.name());
    }
    // Nor is there any where a pitch track runs past the audio.
    let pitch = Pitch::new().track(&pulses(0.0, 0.0)).unwrap();
    assert!(VoiceQuality::of(&clip(0.001, noise(1)), &pitch).jitter.values().is_empty());
}
