mod pauses;

use std::fmt;

use affect_core::{Context, Error, Label, Prediction, Result};
use affect_signal::{Resampler, SAMPLE_RATE};
use serde::{Deserialize, Serialize};

use crate::block::FeatureBlock;
use crate::model::SpeechClassifierModel;
use crate::recording::Recording;
use pauses::{Splitter, Utterance};

/// Follows the emotion in live or long audio, utterance by utterance, from [`SpeechClassifierModel::timeline`].
///
/// It splits the audio at pauses, and at the quietest moment if ten seconds pass without one. Music and other
/// sound are then cut out, in steps of 32 ms. It never holds more than those ten seconds, and how the audio is cut into chunks does not change the result.
///
/// ```no_run
/// use affect_speech::{AudioReader, SAMPLE_RATE, SpeechClassifierModel, prelude::*};
///
/// let model: SpeechClassifierModel = SpeechClassifierModel::load("emotions.affect")?;
/// let (mut timeline, mut segments) = (model.timeline(SAMPLE_RATE)?, Vec::new());
/// for chunk in AudioReader::open("meeting.mp3")? {
///     segments.extend(timeline.push(&chunk?)?);
/// }
/// segments.extend(timeline.finish()?);
/// # Ok::<(), affect_speech::Error>(())
/// ```
pub struct Timeline<L = String, B = ()> {
    model: SpeechClassifierModel<L, B>,
    resampler: Resampler,
    splitter: Splitter,
}

/// One utterance of a [`Timeline`]. There is no speech between segments.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(bound(serialize = "L: Ord + Serialize", deserialize = "L: Label + Deserialize<'de>"))]
#[non_exhaustive]
pub struct Segment<L = String> {
    /// Where the utterance begins, in seconds from the first sample.
    pub start: f64,
    /// Where it ends.
    pub end: f64,
    /// Its emotion, which always has a label.
    pub prediction: Prediction<L>,
}

impl<L: Label, B: FeatureBlock> SpeechClassifierModel<L, B> {
    /// Starts a timeline of live or long audio: one channel at `sample_rate` Hz.
    ///
    /// # Errors
    ///
    /// If the model needs faces, its encoder cannot be opened, or the rate is not from 4 to 768 kHz.
    pub fn timeline(&self, sample_rate: u32) -> Result<Timeline<L, B>> {
        if !self.face_names().is_empty() {
            return Err(Error::Invalid("the model needs face features, which a timeline of audio lacks".into()));
        }
        self.open_encoder(&Context::new())?;
        Ok(Timeline { model: self.clone(), resampler: Resampler::new(sample_rate)?, splitter: Splitter::new() })
    }
}

impl<L: Label, B: FeatureBlock> Timeline<L, B> {
    /// Sets the quiet time that ends an utterance, from 0.1 to 2 seconds. The default is 0.4.
    ///
    /// An utterance of under a second waits half as long again for more, since it says little by itself.
    ///
    /// # Errors
    ///
    /// [`Error::Parameter`] if `seconds` is outside that range.
    pub fn pause(mut self, seconds: f64) -> Result<Self> {
        if !(0.1..=2.0).contains(&seconds) {
            return Err(Error::parameter("pause", "from 0.1 to 2 seconds", seconds));
        }
        self.splitter.set_pause(seconds);
        Ok(self)
    }

    /// Takes the next `samples`, and returns the segments that they complete.
    ///
    /// # Errors
    ///
    /// If a sample is not a usable number, or the model [fails](SpeechClassifierModel::classify) on an utterance. Drop
    /// the timeline then, as part of `samples` may have been taken.
    pub fn push(&mut self, samples: &[f32]) -> Result<Vec<Segment<L>>> {
        let mut segments = Vec::new();
        // A second at a time, so that one huge chunk takes no more memory than many small ones.
        for samples in samples.chunks(SAMPLE_RATE as usize) {
            let utterances = self.splitter.push(&self.resampler.push(samples)?);
            segments.extend(classify(&self.model, utterances, self.splitter.pause())?);
        }
        Ok(segments)
    }

    /// Ends the audio, and returns the segments that were still open.
    ///
    /// # Errors
    ///
    /// If the model [fails](SpeechClassifierModel::classify) on one of those segments.
    pub fn finish(mut self) -> Result<Vec<Segment<L>>> {
        let mut utterances = self.splitter.push(&self.resampler.finish());
        let pause = self.splitter.pause();
        utterances.extend(self.splitter.finish());
        classify(&self.model, utterances, pause)
    }
}

/// The speech within `utterances`. Other sound of `pause` samples parts it, as quiet does.
fn classify<L: Label, B: FeatureBlock>(
    model: &SpeechClassifierModel<L, B>,
    utterances: Vec<Utterance>,
    pause: usize,
) -> Result<Vec<Segment<L>>> {
    let mut segments = Vec::new();
    for Utterance { start, samples } in utterances {
        let stretches = match &model.extractor().detector {
            Some(detector) => detector.stretches(&samples, pause)?,
            None => Vec::from_iter(Some(0..samples.len())),
        };
        for stretch in stretches {
            let seconds = |sample: usize| (start + sample as u64) as f64 / f64::from(SAMPLE_RATE);
            let prediction = model.classify(&Recording::samples(samples[stretch.clone()].to_vec(), SAMPLE_RATE)?)?;
            if prediction.label().is_some() {
                segments.push(Segment { start: seconds(stretch.start), end: seconds(stretch.end), prediction });
            }
        }
    }
    Ok(segments)
}

impl<L: fmt::Debug, B> fmt::Debug for Timeline<L, B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Timeline").field("model", &self.model).finish_non_exhaustive()
    }
}
