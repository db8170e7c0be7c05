use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use affect_core::limits::{MAX_DENSE_CELLS, MAX_MAGNITUDE};
use affect_core::ndarray::Array2;
use affect_core::{Context, Error, Result};
use affect_signal::Audio;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::encoder::Encoder;
use crate::limits::MAX_BLOCK_FEATURES;
use crate::recording::Sound;
use crate::{FeatureBlock, Recording, acoustics};

/// Turns recordings into named features: the built-in ones, then an encoder's, then those of a [`FeatureBlock`].
///
/// A measured [`Recording`] holds its features in place of its audio, and goes wherever a recording does. So
/// measure first to export features, to sort out bad files, or to cross-validate without measuring in every fold.
///
/// ```
/// use affect_speech::{Extractor, Recording};
///
/// let extractor = Extractor::new();
/// assert!(extractor.names().contains(&"pitch_median".to_owned()));
///
/// let silence = extractor.measure(&Recording::samples(vec![0.0; 16_000], 16_000)?)?;
/// assert_eq!(silence.features(), None);
/// # Ok::<(), affect_speech::Error>(())
/// ```
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[must_use]
pub struct Extractor<B = ()> {
    pub(crate) encoder: Option<Encoder>,
    /// Saved, so that a model is not applied with another block than its own.
    block_names: Arc<[String]>,
    block: B,
}

/// The features of one recording, and what measured them.
pub(crate) struct Measurement {
    /// `None` if there was no speech.
    pub values: Option<Vec<f32>>,
    /// How many of the acoustic features lie within the recording's bandwidth.
    heard: usize,
    encoder: Option<u128>,
    block_names: Arc<[String]>,
}

impl Extractor {
    /// The built-in features alone.
    pub fn new() -> Self {
        Self::default()
    }
}

impl<B: FeatureBlock> Extractor<B> {
    /// Adds the features of a pretrained encoder.
    #[cfg(feature = "encoders")]
    pub fn encoder(self, encoder: crate::SpeechEncoder) -> Self {
        Self { encoder: Some(Encoder::new(encoder)), ..self }
    }

    /// Adds features of your own, in place of any block added before.
    pub fn block<C: FeatureBlock>(self, block: C) -> Extractor<C> {
        Extractor { encoder: self.encoder, block_names: block.names().into(), block }
    }

    /// The name of each of a measured recording's [features](Recording::features).
    pub fn names(&self) -> Vec<String> {
        let encoder = self.encoder.iter().flat_map(Encoder::names);
        acoustics::names().into_iter().chain(encoder).chain(self.block_names.iter().cloned()).collect()
    }

    /// `recording` with its features in place of its audio. One that is measured already comes back as it is.
    pub fn measure(&self, recording: &Recording) -> Result<Recording> {
        let measurement = match &recording.sound {
            Sound::File(path) => self.measure_audio(recording, &recording.read(path)?)?.into(),
            Sound::Audio(audio) => self.measure_audio(recording, audio)?.into(),
            Sound::Measured(ours) if ours.encoder == self.fingerprint() && ours.block_names == self.block_names => {
                ours.clone()
            }
            Sound::Measured(_) => return Err(recording.error("it was measured with another encoder or feature block")),
        };
        Ok(Recording { sound: Sound::Measured(measurement), ..recording.clone() })
    }

    /// Measures `recordings` on all cores. One that cannot be read gets its own error, and the rest go on.
    ///
    /// The whole fails only if it is cancelled, or if the encoder cannot be opened.
    pub fn measure_all(&self, recordings: &[Recording], context: &Context<'_>) -> Result<Vec<Result<Recording>>> {
        let is_new = |recording: &&Recording| !matches!(recording.sound, Sound::Measured(_));
        let (done, total) = (AtomicUsize::new(0), recordings.iter().filter(is_new).count());
        self.open(context)?;
        let measure = |recording| {
            let measured = self.measure(recording);
            if is_new(&recording) {
                context.report("measuring", done.fetch_add(1, Ordering::Relaxed) + 1, total)?;
            }
            Ok(measured)
        };
        recordings.par_iter().map(measure).collect()
    }

    /// Opens the encoder, if there is one.
    pub(crate) fn open(&self, context: &Context<'_>) -> Result<()> {
        self.encoder.iter().try_for_each(|encoder| encoder.open(context).map(drop))
    }

    /// The rows to learn from, each of which must be readable and hold speech.
    pub(crate) fn matrix(
        &self,
        recordings: &[Recording],
        face: &[String],
        context: &Context<'_>,
    ) -> Result<Array2<f64>> {
        let width = self.widths(face).iter().sum();
        Error::check_at_most("features in all recordings", MAX_DENSE_CELLS, recordings.len().saturating_mul(width))?;
        let mut matrix = Array2::zeros((0, width));
        matrix.reserve_rows(recordings.len()).map_err(Error::stage)?;
        for (row, measured) in self.measure_all(recordings, context)?.into_iter().enumerate() {
            let values = measured.and_then(|measured| {
                row_of(&measured, face)?.ok_or_else(|| measured.error("there is no speech to learn from; leave it out"))
            });
            let values = values.map_err(|cause| Error::row(row, cause))?;
            matrix.push_row(values[..].into()).map_err(Error::stage)?;
        }
        Ok(matrix)
    }

    /// The width of each source of features that is in use, in the order of a row.
    pub(crate) fn widths(&self, face: &[String]) -> Vec<usize> {
        let encoder = self.encoder.as_ref().map_or(0, |encoder| encoder.dimension);
        [acoustics::WIDTH, encoder, self.block_names.len(), face.len()].into_iter().filter(|&width| width > 0).collect()
    }

    pub(crate) fn validate(&self, face: &[String]) -> Result<()> {
        let widest = self.widths(face).into_iter().max().unwrap_or(0);
        Error::check_at_most("features from one source", MAX_BLOCK_FEATURES, widest)?;
        if self.block.names()[..] == self.block_names[..] {
            return Ok(());
        }
        let (count, first) = (self.block_names.len(), self.block_names.first().map_or("", String::as_str));
        Err(Error::Invalid(format!(
            "it was trained with another feature block, which had {count} features (`{first}` …)"
        )))
    }

    fn fingerprint(&self) -> Option<u128> {
        self.encoder.as_ref().map(|encoder| encoder.record.fingerprint())
    }

    fn measure_audio(&self, recording: &Recording, audio: &Audio) -> Result<Measurement> {
        recording.check_length(audio.samples().len())?;
        let (encoder, block_names) = (self.fingerprint(), self.block_names.clone());
        let Some(mut found) = acoustics::analyse(audio)? else {
            return Ok(Measurement { values: None, heard: 0, encoder, block_names });
        };
        if let Some(encoder) = &self.encoder {
            found.features.extend(measure_block(encoder, encoder.dimension, &found.speech)?);
        }
        let own = measure_block(&self.block, block_names.len(), &found.speech);
        found.features.extend(own.map_err(|error| match error {
            Error::Stage(_) => error,
            _ => recording.error(error),
        })?);
        Ok(Measurement { values: Some(found.features), heard: found.heard, encoder, block_names })
    }
}

fn measure_block(block: &impl FeatureBlock, width: usize, speech: &Audio) -> Result<Vec<f32>> {
    let values = block.measure(speech)?;
    Error::check_count("values from the feature block", width, values.len())?;
    let narrow = |(at, &value): (usize, &f64)| match value.abs() <= MAX_MAGNITUDE {
        true => Ok(value as f32),
        false => Err(Error::Invalid(format!("`{}` is {value:e}, which is not a usable number", block.names()[at]))),
    };
    values.iter().enumerate().map(narrow).collect()
}

/// All that a model sees of a `measured` recording, or `None` without speech. NaN marks a band that it lacks.
pub(crate) fn row_of(measured: &Recording, face: &[String]) -> Result<Option<Vec<f64>>> {
    let face = measured.face_values(face)?;
    let (Sound::Measured(measurement), Some(values)) = (&measured.sound, measured.features()) else { return Ok(None) };
    let mut row: Vec<f64> = values.iter().map(|&value| value.into()).chain(face).collect();
    row[measurement.heard..acoustics::WIDTH].fill(f64::NAN);
    Ok(Some(row))
}
