use std::sync::LazyLock;

use affect_core::{Emotion, ModelFile};

use crate::SpeechClassifierModel;

/// The bundled model of anger, disgust, fear, joy, neutral and sadness. The first call unpacks it.
///
/// It learnt from acted English. The [crate's front page](crate#the-ready-model) credits its data, and says
/// what it should not be used for.
///
/// ```
/// use affect_speech::{NoAnswer, Recording, ready};
///
/// let dial_tone = (0..16_000).map(|at| (at as f32 * 0.17).sin()).collect();
/// let prediction = ready().classify(&Recording::samples(dial_tone, 16_000)?)?;
/// assert_eq!(prediction.no_answer(), Some(&NoAnswer::NoSpeech));
/// # Ok::<(), affect_speech::Error>(())
/// ```
///
/// It converts cheaply to a model with strings as labels, so one variable can hold it or a model of your own:
///
/// ```
/// use affect_speech::{SpeechClassifierModel, prelude::*, ready};
///
/// let model: SpeechClassifierModel = match std::env::args().nth(1) {
///     Some(path) => SpeechClassifierModel::load(path)?,
///     None => ready().into(),
/// };
/// # Ok::<(), affect_speech::Error>(())
/// ```
pub fn ready() -> &'static SpeechClassifierModel<Emotion> {
    static MODEL: LazyLock<SpeechClassifierModel<Emotion>> = LazyLock::new(|| {
        ModelFile::from_bytes(include_bytes!("../data/ready.affect")).expect("the bundled model is sound")
    });
    &MODEL
}
