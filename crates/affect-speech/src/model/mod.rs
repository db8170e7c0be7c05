mod adaptation;
mod suggest;

use std::fmt;
use std::sync::Arc;

use affect_core::ndarray::Array2;
use affect_core::{
    Classes, Classify, Context, DecisionRule, Emotion, Error, Label, Labelled, ModelFile, NoAnswer, Predict,
    Prediction, Recognise, Result,
};
use rayon::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::block::FeatureBlock;
use crate::extractor::Extractor;
use crate::person::Person;
use crate::recording::{Recording, group_speakers};
use crate::scorer::{Ready, Scorer};
use crate::version_1;
#[cfg(feature = "bundled")]
pub use suggest::suggest;

/// A fitted [`SpeechClassifier`](crate::SpeechClassifier), which may be [enrolled](Self::enrol) to one person.
///
/// A single recording of a stranger needs nothing more. Recordings that name the same speaker and are passed
/// together are also heard relative to each other, as far as they are many and varied enough to show that speaker's
/// usual voice. The less a recording is like those of training, the less sure is its answer.
///
/// [`Classify::scores`] gives probabilities; [`Predict::predict`] gives `None` where there is no speech.
///
/// ```no_run
/// use affect_speech::{Recording, SpeechClassifierModel, prelude::*};
///
/// let model: SpeechClassifierModel = SpeechClassifierModel::load("emotions.affect")?;
/// let prediction = model.classify(&Recording::file("call.mp3"))?;
/// for (class, probability) in prediction.probabilities() {
///     println!("{class}: {probability:.2}");
/// }
/// # Ok::<(), affect_speech::Error>(())
/// ```
#[derive(Clone, Serialize, Deserialize)]
#[serde(bound(deserialize = "L: DeserializeOwned, B: Deserialize<'de>"))]
pub struct SpeechClassifierModel<L = String, B = ()> {
    #[serde(deserialize_with = "version_1::rule")]
    rule: DecisionRule<L>,
    face_names: Vec<String>,
    /// Shared among the enrolled copies of a model.
    #[serde(deserialize_with = "version_1::scorer")]
    scorer: Arc<Scorer>,
    #[serde(deserialize_with = "version_1::person")]
    person: Option<Arc<Person>>,
    #[serde(deserialize_with = "version_1::extractor")]
    extractor: Extractor<B>,
}

impl<L: Label, B: FeatureBlock> SpeechClassifierModel<L, B> {
    pub(crate) fn new(rule: DecisionRule<L>, extractor: Extractor<B>, face_names: Vec<String>, scorer: Scorer) -> Self {
        Self { rule, face_names, scorer: scorer.into(), person: None, extractor }
    }

    /// The emotion of one recording.
    ///
    /// # Errors
    ///
    /// If the recording cannot be [measured](Extractor::measure), or lacks a face feature that the model needs.
    pub fn classify(&self, recording: &Recording) -> Result<Prediction<L>> {
        self.classify_each(std::slice::from_ref(recording), &Context::new())?.remove(0)
    }

    /// The emotion of each recording, in order, on all cores.
    ///
    /// One that cannot be used gets [no answer](NoAnswer::Unusable), and the rest go on.
    ///
    /// # Errors
    ///
    /// If the encoder cannot be opened.
    pub fn classify_all(&self, recordings: &[Recording]) -> Result<Vec<Prediction<L>>> {
        self.classify_all_with(recordings, &Context::new())
    }

    /// [`classify_all`](Self::classify_all) with progress reports.
    ///
    /// # Errors
    ///
    /// If the encoder cannot be opened, or the callback cancels the work.
    pub fn classify_all_with(&self, recordings: &[Recording], context: &Context<'_>) -> Result<Vec<Prediction<L>>> {
        Ok(self.rule.carry_on(self.classify_each(recordings, context)?))
    }

    /// What turns recordings into this model's features.
    pub fn extractor(&self) -> &Extractor<B> {
        &self.extractor
    }

    /// The face features that every recording needs. There are none unless the model was trained with faces.
    pub fn face_names(&self) -> &[String] {
        &self.face_names
    }

    /// The pretrained encoder that the model was trained with and does not hold, if any.
    pub fn encoder(&self) -> Option<&affect_encoders::EncoderRecord> {
        self.extractor.encoder.as_ref()?.record()
    }

    /// Opens the model's encoder now, if it has one, so that a download reports to `context` and a missing encoder
    /// shows at start-up. Otherwise the first recording opens it.
    ///
    /// # Errors
    ///
    /// If the encoder is gone, or has changed.
    pub fn open_encoder(&self, context: &Context<'_>) -> Result<()> {
        self.extractor.open(context)
    }

    /// Makes the model use `encoder`, such as a copy in another folder. A model that needs none stays as it is.
    ///
    /// # Errors
    ///
    /// If `encoder` has other weights than the model was trained with.
    #[cfg(feature = "encoders")]
    pub fn with_encoder(mut self, encoder: affect_encoders::SpeechEncoder) -> Result<Self> {
        if let Some(crate::encoder::Encoder::Published(own)) = &mut self.extractor.encoder {
            own.replace(encoder)?;
        }
        Ok(self)
    }

    fn classify_each(&self, recordings: &[Recording], context: &Context<'_>) -> Result<Vec<Result<Prediction<L>>>> {
        let mut predictions = Vec::with_capacity(recordings.len());
        let mut spoken = Vec::new();
        for (row, measured) in self.extractor.measure_all(recordings, context)?.into_iter().enumerate() {
            match measured.and_then(|measured| measured.face_values(&self.face_names).map(|_| measured)) {
                Ok(measured) => {
                    predictions.push(Ok(self.rule.abstain(NoAnswer::NoSpeech)));
                    spoken.extend(measured.is_speech().then_some((row, measured)));
                }
                Err(error) => predictions.push(Err(error)),
            }
        }

        let speakers = group_speakers(spoken.iter().map(|(_, recording)| recording.speaker.as_deref())).members();
        let score = |members: &Vec<usize>| {
            let rows = self.extractor.matrix(members.iter().map(|&at| &spoken[at].1), &self.face_names)?;
            match self.person.as_deref().filter(|person| person.is(spoken[members[0]].1.speaker.as_deref())) {
                Some(person) => person.enrolment.probabilities(&self.scorer, rows),
                None => self.scorer.probabilities(rows),
            }
        };
        let scored: Vec<_> = speakers.par_iter().map(score).collect::<Result<_>>()?;
        for (members, probabilities) in speakers.iter().zip(scored) {
            for (&at, row) in members.iter().zip(probabilities.outer_iter()) {
                predictions[spoken[at].0] = Ok(self.rule.decide(row.to_vec()));
            }
        }
        Ok(predictions)
    }

    /// Fails at the first recording that cannot be used.
    fn classify_strictly(&self, recordings: &[Recording]) -> Result<Vec<Prediction<L>>> {
        Error::in_rows(self.classify_each(recordings, &Context::new())?)
    }
}

impl SpeechClassifierModel<Emotion> {
    /// As the start of a model whose rows have this one's features from the column `start` on.
    pub(crate) fn as_ready(&self, start: usize) -> Ready<'_> {
        Ready { scorer: &self.scorer, emotions: self.classes(), start }
    }
}

/// The same model with each emotion's name as its label, so that one variable can hold it or a model of any classes.
impl From<&SpeechClassifierModel<Emotion>> for SpeechClassifierModel {
    fn from(model: &SpeechClassifierModel<Emotion>) -> Self {
        let SpeechClassifierModel { rule, face_names, scorer, person, extractor } = model.clone();
        Self { rule: rule.named(), face_names, scorer, person, extractor }
    }
}

impl<L: Label, B: FeatureBlock> Recognise<[Recording]> for SpeechClassifierModel<L, B> {
    fn recognise(&self, recordings: &[Recording], context: &Context<'_>) -> Result<Vec<Prediction<L>>> {
        self.classify_all_with(recordings, context)
    }
}

impl<L: Label, B> Labelled for SpeechClassifierModel<L, B> {
    type Label = L;

    fn classes(&self) -> &Classes<L> {
        self.rule.classes()
    }
}

impl<L: Label, B: FeatureBlock> Predict<[Recording]> for SpeechClassifierModel<L, B> {
    type Answer = Option<L>;

    fn predict(&self, recordings: &[Recording]) -> Result<Vec<Option<L>>> {
        Ok(self.classify_strictly(recordings)?.iter().map(|prediction| prediction.label().cloned()).collect())
    }
}

impl<L: Label, B: FeatureBlock> Classify<[Recording]> for SpeechClassifierModel<L, B> {
    fn scores(&self, recordings: &[Recording]) -> Result<Array2<f64>> {
        Ok(Prediction::table(&self.classify_strictly(recordings)?, self.classes()))
    }
}

impl<L: Label + Serialize, B: FeatureBlock> ModelFile for SpeechClassifierModel<L, B> {
    const KIND: &'static str = version_1::KIND;
    const VERSION: u32 = 2;

    fn class_names(&self) -> Vec<String> {
        self.classes().names()
    }

    fn validate(&self) -> Result<()> {
        self.rule.validate()?;
        self.extractor.validate(&self.face_names)?;
        self.scorer.validate(&self.extractor.widths(&self.face_names), self.classes().len())?;
        self.person.iter().try_for_each(|person| person.enrolment.validate(self.scorer.width(), self.classes().len()))
    }
}

impl<L: fmt::Debug, B> fmt::Debug for SpeechClassifierModel<L, B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SpeechClassifierModel")
            .field("classes", self.rule.classes())
            .field("features", &self.scorer.width())
            .field("enrolled", &self.person.is_some())
            .finish_non_exhaustive()
    }
}
