//! Our variant, which is not in the paper: clusters in the space of the ready model's emotion profile.

use std::path::Path;

use affect_core::ndarray::Array2;
use affect_core::{Context, Groups, Prediction, Scaler, Select};
use affect_corpora::Corpus;
use affect_examples::Table;
use affect_profiles::Protocol;
use affect_speech::{Recording, prelude::*, ready};
use anyhow::{Result, anyhow};

use crate::scores::{Comparison, Scores};
use crate::utterances::Utterances;

pub const HEADING: &str = "Our variant, which is not in the paper";

const METHOD: &str = "It clusters the other speakers' utterances by the ready model's emotion profile, and fits all \
    SVMs on the bundled encoder's features of the audio. guide: a control, on the ready model's profile itself.";

const BORROWED: &str = "CP15 reads no label of the other speakers, but it borrows labels from other corpora: the ready \
    model was trained on CREMA-D, and calibrated on half the speakers of RAVDESS, SAVEE, ASED and TurEV-DB.";

const UNFAIR: &str = "This is no fair test on CREMA-D: the ready model learnt the labels of these very recordings.";

pub struct Variant {
    /// What was run on what, and what that is worth.
    pub summary: Vec<String>,
    pub table: Table,
    pub significance: String,
}

impl Variant {
    /// Runs `protocol` on the `utterances` in which the ready model hears speech. All must have audio.
    pub fn run(protocol: Protocol, utterances: &Utterances, context: &Context<'_>) -> Result<Self> {
        let recordings = Vec::from_iter(utterances.audio.iter().map(Recording::file));
        let measured = ready().extractor().measure_all(&recordings, context)?;
        let recordings = measured.into_iter().collect::<Result<Vec<_>, _>>()?;
        let predictions = ready().classify_all_with(&recordings, context)?;
        let rows = Vec::from_iter((0..recordings.len()).filter(|&row| predictions[row].has_evidence()));
        let unanswered = recordings.len() - rows.len();

        let values = rows.iter().flat_map(|&row| recordings[row].features().unwrap_or_default());
        let shape = (rows.len(), ready().extractor().names().len());
        let features = Array2::from_shape_vec(shape, values.map(|&value| f64::from(value)).collect())?;
        let probabilities = Prediction::table(rows.iter().map(|&row| &predictions[row]), ready().classes());
        let guide = probabilities.mapv_into(|probability| probability.max(f64::MIN_POSITIVE).ln());

        let labels = utterances.labels.select_rows(&rows);
        let speakers = Groups::new(&utterances.speakers.select_rows(&rows));
        // A scaler keeps every feature. With so many, each further count of clusters would cost as much again.
        let protocol = protocol.selection(Scaler::new()).cluster_counts([15]).guide(guide);
        let outcome = protocol.run_with(&features, &labels, &speakers, &utterances.emotions, context);
        let outcome = outcome.map_err(|error| match unanswered {
            0 => anyhow!(error),
            _ => anyhow!("the ready model hears no speech in {unanswered} recordings, and without them, {error}"),
        })?;

        let title = format!("Our variant (%; {} utterances)", outcome.rows.len());
        Ok(Self {
            summary: summary(utterances, unanswered),
            table: Scores::new(&utterances.emotions, std::slice::from_ref(&outcome))?.table(title),
            significance: format!("McNemar's test in our variant: {}.", Comparison::new(&outcome)?),
        })
    }
}

fn summary(utterances: &Utterances, unanswered: usize) -> Vec<String> {
    let mut lines = vec![METHOD.to_owned(), BORROWED.to_owned()];
    lines.extend(is_crema_d(&utterances.audio[0]).then(|| UNFAIR.to_owned()));
    if unanswered > 0 {
        lines.push(format!("Left out {unanswered} more, in which the ready model hears no speech"));
    }
    lines
}

/// This goes by the names of the files, so that it knows the corpus behind a table too.
fn is_crema_d(audio: &Path) -> bool {
    let folder = std::path::absolute(audio).ok().and_then(|audio| Corpus::of_speech(audio.parent()?).ok());
    folder == Some(Corpus::CremaD)
}
