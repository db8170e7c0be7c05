//! What a classifier adds when its labels are few.

use affect_core::ndarray::Array2;
use affect_core::{Context, Error, Groups, Result, Select, spaced};

use crate::block::FeatureBlock;
use crate::extractor::Extractor;
use crate::limits::MAX_UNLABELLED_RECORDINGS;
use crate::recording::{Recording, group_speakers};
use crate::scorer::Ready;
use crate::training_set::compare;

/// The ready model, if `extractor` has its encoder.
pub(crate) fn ready_for<B>(extractor: &Extractor<B>) -> Option<Ready<'static>> {
    let encoder = extractor.encoder.as_ref()?;
    let ready = cfg_select! {
        feature = "bundled" => Some(crate::ready()),
        _ => None::<&crate::SpeechClassifierModel<affect_core::Emotion>>,
    }?;
    let is_shared = ready.extractor().encoder.as_ref()?.fingerprint() == encoder.fingerprint();
    is_shared.then(|| ready.as_ready(extractor.built_in.names().len()))
}

/// The rows of features and the speakers of those `recordings` that hold speech, or of an even sample of them.
pub(crate) fn unlabelled_rows<B: FeatureBlock>(
    extractor: &Extractor<B>,
    face: &[String],
    recordings: &[Recording],
    context: &Context<'_>,
) -> Result<(Array2<f64>, Groups)> {
    let sample = recordings.select_rows(&spaced(recordings.len(), MAX_UNLABELLED_RECORDINGS));
    let measured = extractor.measure_all(&sample, context)?;
    let mut measured: Vec<_> = measured.into_iter().collect::<Result<_>>().map_err(unlabelled)?;
    measured.retain(Recording::is_speech);
    measured.sort_by(compare);
    let speakers = group_speakers(measured.iter().map(|recording| recording.speaker.as_deref()));
    Ok((extractor.matrix(measured.iter(), face).map_err(unlabelled)?, speakers))
}

fn unlabelled(error: Error) -> Error {
    Error::Invalid(format!("an unlabelled recording cannot be used: {error}"))
}
