//! How an utterance's audio becomes features.

use std::path::Path;

use affect_core::Context;
use affect_signal::{Audio, Features};
use anyhow::Result;

/// The features of one recording.
pub type Describe = Box<dyn Fn(&Audio) -> Result<Vec<f64>> + Sync>;

/// The paper's 120 statistics, or else the features of a Whisper `encoder`.
pub fn describer(encoder: Option<&Path>, context: &Context<'_>) -> Result<Describe> {
    match encoder {
        None => Ok(Box::new(|audio| Ok(Features::of_speech(audio)?.values().to_vec()))),
        Some(encoder) => whisper(encoder, context),
    }
}

#[cfg(feature = "encoders")]
fn whisper(name: &Path, context: &Context<'_>) -> Result<Describe> {
    use affect_signal::{Error, Pitch, SAMPLE_RATE};

    let encoder = affect_encoders::SpeechEncoder::open_with(name, context)?;
    Ok(Box::new(move |audio| {
        // The span is that of the paper's features: the voiced frames, and 0.1 s on either side.
        let pitch = Pitch::new().track(audio)?.voiced();
        let (Some(first), Some(last)) = (pitch.times().first(), pitch.times().last()) else {
            return Err(Error::Undefined { track: pitch.name().into() }.into());
        };
        let sample = |time: f64| ((time * f64::from(SAMPLE_RATE)) as usize).min(audio.samples().len());
        Ok(encoder.encode(&[&audio.samples()[sample(first - 0.1)..sample(last + 0.1)]])?.into_iter().collect())
    }))
}

#[cfg(not(feature = "encoders"))]
fn whisper(_: &Path, _: &Context<'_>) -> Result<Describe> {
    anyhow::bail!("--encoder needs a build with `--features encoders`")
}
