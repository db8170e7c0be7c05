//! From labelled recordings to the rows that a scorer learns from.

use std::cmp::Ordering;

use affect_core::ndarray::Array2;
use affect_core::{Context, Error, Groups, Result, Select, spaced};

use crate::acoustics::PROSODY;
use crate::block::FeatureBlock;
use crate::encoder::Encoder;
use crate::extractor::Extractor;
use crate::limits::MAX_TRAINING_RECORDINGS;
use crate::recording::{Recording, group_speakers};
use crate::scorer::{Examples, Standard, Waves};

/// What the copies of a recording weigh together, beside the recording's 1. Chosen on EmoDB and RAVDESS.
const WEIGHT_OF_COPIES: f64 = 0.7;

/// Past this many copies in all, or a quarter of the recordings if that is more, further ones only take memory.
const ENOUGH_COPIES: usize = 16_000;

pub(crate) struct TrainingSet {
    /// The recordings, and after them their copies.
    pub rows: Array2<f64>,
    pub standard: Standard,
    pub examples: Examples,
    /// The share of the recordings that the detector took for other sound.
    pub doubted: f64,
}

/// The rows that have some weight.
pub(crate) fn rows_in_use<L>(recordings: &[Recording], labels: &[L], context: &Context<'_>) -> Result<Vec<usize>> {
    Error::check_count("labels", recordings.len(), labels.len())?;
    Error::check_at_most("recordings", MAX_TRAINING_RECORDINGS, recordings.len())?;
    let weights = context.weights_or_ones(labels.len())?;
    Ok((0..labels.len()).filter(|&row| weights[row] > 0.0).collect())
}

impl TrainingSet {
    /// Of the `used` rows of `recordings`. `class_of` has the class of each of those, among `class_count`.
    pub fn measure<B: FeatureBlock>(
        extractor: &Extractor<B>,
        face: &[String],
        recordings: &[Recording],
        used: &[usize],
        class_of: &[usize],
        class_count: usize,
        context: &Context<'_>,
    ) -> Result<Self> {
        let weights = context.weights_or_ones(recordings.len())?.select_rows(used);
        let measured = extractor.measure_speech(&recordings.select_rows(used), face, context);
        let measured = measured.map_err(|error| error.in_selection(used))?;

        // Folds and solvers go by the order of the rows, so the rows get an order of their own.
        let mut order = Vec::from_iter(0..used.len());
        order.sort_by(|&a, &b| {
            let by_weight = weights[a].total_cmp(&weights[b]);
            class_of[a].cmp(&class_of[b]).then_with(|| compare(&measured[a], &measured[b])).then(by_weight)
        });
        let measured = measured.select_rows(&order);
        let named = group_speakers(measured.iter().map(|recording| recording.speaker.as_deref()));
        let given = context.groups(recordings.len())?.map(|groups| groups.select_rows(&used.select_rows(&order)));
        let groups = given.unwrap_or_else(|| named.clone());
        let speakers = if measured.iter().any(|recording| recording.speaker.is_some()) { &named } else { &groups };

        let takes = choose_takes(&measured, extractor.copies);
        let share = |take: usize| if take == 0 { 1.0 } else { WEIGHT_OF_COPIES / extractor.copies as f64 };
        let examples = Examples {
            class_of: takes.iter().map(|&(row, _)| class_of[order[row]]).collect(),
            class_count,
            weights: takes.iter().map(|&(row, take)| weights[order[row]] * share(take)).collect(),
            sessions: Groups::new(&Vec::from_iter(takes.iter().map(|&(row, take)| (take, speakers.ids()[row])))),
            recording_of: takes.iter().map(|&(row, _)| row).collect(),
            groups,
        };
        Ok(Self {
            rows: extractor.matrix_of_takes(takes.iter().map(|&(row, take)| (&measured[row], take)), face)?,
            standard: standard(extractor, face),
            examples,
            doubted: measured.iter().filter(|recording| !recording.is_speech()).count() as f64 / used.len() as f64,
        })
    }
}

fn standard<B: FeatureBlock>(extractor: &Extractor<B>, face: &[String]) -> Standard {
    let built_in = extractor.built_in.names().len();
    let prosody = if built_in == 0 { 0..0 } else { PROSODY };
    let mut standard = Standard::new(extractor.widths(face), extractor.widths_of_sound().len(), prosody);
    if let Some(Encoder::Small(small)) = &extractor.encoder {
        // The layers, without the convolutions before them.
        let layers = built_in + small.dimension() / small.blocks()..built_in + small.dimension();
        standard.waves = Some(Waves::new(layers, small.blocks() - 1));
    }
    standard
}

/// The recording and the take of each row: every recording itself, then up to `copies` of each, evenly thinned.
fn choose_takes(measured: &[Recording], copies: usize) -> Vec<(usize, usize)> {
    let of_take = |take: usize| (0..measured.len()).map(move |row| (row, take));
    let exists = |&(row, take): &(usize, usize)| take < measured[row].takes().len();
    let copies = Vec::from_iter((1..=copies).flat_map(of_take).filter(exists));
    let kept = ENOUGH_COPIES.max(measured.len() / 4);
    of_take(0).chain(copies.select_rows(&spaced(copies.len(), kept))).collect()
}

/// Orders measured recordings by all that a model sees of them.
pub(crate) fn compare(a: &Recording, b: &Recording) -> Ordering {
    let [a, b] = [a, b]
        .map(|recording| (&recording.speaker, recording.features(), recording.face.as_ref().map(|face| &face.values)));
    a.partial_cmp(&b).unwrap_or(Ordering::Equal)
}
