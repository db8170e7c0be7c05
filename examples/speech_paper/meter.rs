//! Measures one utterance.

use std::fs;
use std::path::Path;

use affect_core::Context;
use affect_corpora::{FeatureTable, iemocap};
use affect_signal::{Audio, Features, MarkerPairs, Markers};
use anyhow::{Context as _, Result};

use crate::Arguments;
use crate::entries::{Entry, Source, warn_of_ignored_columns};
use crate::voice::{self, Describe};

/// An utterance's features, or the reason to leave it out.
pub type Measured = Result<Vec<f64>, &'static str>;

/// What measures an utterance: its voice, its markers, and its row of the face table.
pub struct Meter {
    voice: Describe,
    pairs: MarkerPairs,
    face: Option<FeatureTable>,
}

impl Meter {
    pub fn new(arguments: &Arguments, context: &Context<'_>) -> Result<Self> {
        let mut face = None;
        if let Some(path) = &arguments.face {
            warn_of_ignored_columns(path, face.insert(FeatureTable::read(path, &arguments.columns())?));
        }
        let read_pairs = |path: &Path| anyhow::Ok(fs::read_to_string(path)?.parse()?);
        let pairs = match &arguments.marker_pairs {
            Some(path) => read_pairs(path).with_context(|| path.display().to_string())?,
            None => MarkerPairs::iemocap(),
        };
        Ok(Self { voice: voice::describer(arguments.encoder.as_deref(), context)?, pairs, face })
    }

    pub fn measure(&self, entry: &Entry) -> Result<Measured> {
        let mut features = match &entry.source {
            Source::LeftOut(reason) => return Ok(Err(reason)),
            Source::Features(features) => features.clone(),
            Source::Recording { audio, markers } => match self.measure_recording(audio, markers.as_deref()) {
                Err(error) if is_undefined(&error) => return Ok(Err("with an undefined feature")),
                features => features?,
            },
        };
        if let Some(face) = &self.face {
            let Some(row) = face.row_of(&entry.id) else { return Ok(Err("with no row in the face table")) };
            features.extend(face.values().row(row));
        }
        Ok(Ok(features))
    }

    fn measure_recording(&self, audio: &Path, markers: Option<&Path>) -> Result<Vec<f64>> {
        let mut features = (self.voice)(&Audio::open(audio)?).with_context(|| audio.display().to_string())?;
        if let Some(path) = markers {
            let iemocap::Markers { names, times, positions, .. } = iemocap::Markers::read(path)?;
            let tracks = Markers::new(names, times, positions).and_then(|markers| self.pairs.distances(&markers));
            let face = tracks.and_then(|tracks| Features::summarize(&tracks));
            features.extend(face.with_context(|| path.display().to_string())?.values());
        }
        Ok(features)
    }
}

/// The paper rejects an utterance with an undefined feature (section 4). A file that cannot be read is an error.
fn is_undefined(error: &anyhow::Error) -> bool {
    use affect_signal::Error::{TooShort, Undefined};
    matches!(error.downcast_ref(), Some(Undefined { .. } | TooShort { .. }))
}
