//! Synthetic speech: a train of glottal pulses through two moving formants, in syllables.

use std::f32::consts::{PI, TAU};

pub const RATE: u32 = 16_000;
pub const EMOTIONS: [&str; 3] = ["angry", "calm", "sad"];

/// About a second of voice. Anger is high, quick and bright; sadness is low, slow and dull.
pub fn utterance(emotion: &str, speaker: u64, take: u64) -> Vec<f32> {
    let (pitch, syllable_seconds, dullness) = match emotion {
        "angry" => (1.5, 0.16, 0.3),
        "calm" => (1.0, 0.22, 0.7),
        _ => (0.85, 0.3, 0.9),
    };
    let mut rng = fastrand::Rng::with_seed(1_000 * speaker + take);
    let pitch = pitch * (115.0 + 23.0 * (speaker * 3 % 5) as f32) * (0.95 + 0.1 * rng.f32());
    let (mut samples, mut phase, mut source) = (Vec::new(), 0.0_f32, 0.0);
    for _ in 0..5 {
        let length = (syllable_seconds * (0.8 + 0.4 * rng.f32()) * RATE as f32) as usize;
        let mut formants = [400.0 + 350.0 * rng.f32(), 1_100.0 + 1_000.0 * rng.f32()].map(resonator);
        let glide = 0.1 + 0.2 * rng.f32();
        for at in 0..length {
            let progress = at as f32 / length as f32;
            phase += pitch * (1.0 + glide * (0.5 - progress)) / RATE as f32;
            source += (1.0 - dullness) * (phase.fract() - 0.5 - source);
            let voice = source + formants.iter_mut().map(|formant| formant(source)).sum::<f32>();
            samples.push(0.2 * (PI * progress).sin() * voice + 2e-3 * (rng.f32() - 0.5));
        }
    }
    samples
}

pub fn resonator(hertz: f32) -> impl FnMut(f32) -> f32 {
    const RADIUS: f32 = 0.97;
    let (feedback, mut past) = (2.0 * RADIUS * (TAU * hertz / RATE as f32).cos(), [0.0; 2]);
    move |input| {
        past = [0.05 * input + feedback * past[0] - RADIUS * RADIUS * past[1], past[0]];
        past[0]
    }
}

/// `samples` as 16-bit little-endian integers.
pub fn pcm(samples: &[f32]) -> Vec<u8> {
    samples.iter().flat_map(|sample| ((sample * 32_767.0) as i16).to_le_bytes()).collect()
}

/// The bytes of a 16-bit WAV file.
pub fn wav(samples: &[f32]) -> Vec<u8> {
    let words = |words: &[u32]| words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>();
    let (size, format) = (2 * samples.len() as u32, words(&[16, 0x1_0001, RATE, 2 * RATE, 0x10_0002]));
    [b"RIFF", &words(&[36 + size])[..], b"WAVEfmt ", &format, b"data", &words(&[size]), &pcm(samples)].concat()
}
