use std::fmt;
use std::sync::Arc;

use affect_core::ndarray::Array2;
use affect_core::{Classes, Classify, Context, Error, Label, Labelled, ModelFile, Predict, Result};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::extractor::row_of;
use crate::limits::MAX_TRAINING_RECORDINGS;
use crate::recording::group_speakers;
use crate::scorer::{Enrolment, Scorer};
use crate::{Extractor, FeatureBlock, Prediction, Recording, Timeline};

/// A fitted [`SpeechClassifier`](crate::SpeechClassifier), which may be [enrolled](Self::enrol) to one person.
///
/// A single recording of a stranger needs nothing more. Recordings that name the same speaker and are passed
/// together are also heard relative to each other, as far as they are many and varied enough to show that speaker's
/// usual voice. [`Classify::scores`] gives probabilities; [`Predict::predict`] gives `None` where there is no speech.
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
pub struct SpeechClassifierModel<L = String, B = ()> {
    classes: Arc<Classes<L>>,
    face_names: Vec<String>,
    /// Shared among the enrolled copies of a model.
    scorer: Arc<Scorer>,
    person: Option<Arc<Person>>,
    extractor: Extractor<B>,
}

/// Whom a model is enrolled to.
#[derive(Serialize, Deserialize)]
struct Person {
    name: Option<String>,
    enrolment: Enrolment,
}

impl<L: Label, B: FeatureBlock> SpeechClassifierModel<L, B> {
    pub(crate) fn new(classes: Classes<L>, extractor: Extractor<B>, face_names: Vec<String>, scorer: Scorer) -> Self {
        Self { classes: classes.into(), face_names, scorer: scorer.into(), person: None, extractor }
    }

    /// The emotion of one recording.
    pub fn classify(&self, recording: &Recording) -> Result<Prediction<L>> {
        self.classify_all(std::slice::from_ref(recording))?.remove(0)
    }

    /// The emotion of each recording, in order. One that cannot be read gets its own error, and the rest go on.
    ///
    /// The whole fails only if the encoder cannot be opened.
    pub fn classify_all(&self, recordings: &[Recording]) -> Result<Vec<Result<Prediction<L>>>> {
        self.classify_all_with(recordings, &Context::new())
    }

    /// [`classify_all`](Self::classify_all) with progress reports, which can cancel it.
    pub fn classify_all_with(
        &self,
        recordings: &[Recording],
        context: &Context<'_>,
    ) -> Result<Vec<Result<Prediction<L>>>> {
        let mut measured = Vec::with_capacity(recordings.len());
        let mut predictions = Vec::with_capacity(recordings.len());
        for recording in self.extractor.measure_all(recordings, context)? {
            let recording = recording.and_then(|recording| recording.face_values(&self.face_names).map(|_| recording));
            predictions.push(recording.map(|recording| {
                measured.extend(recording.features().is_some().then_some((predictions.len(), recording)));
                Prediction::no_speech(self.classes.clone())
            }));
        }

        let speakers = group_speakers(measured.iter().map(|(_, recording)| recording.speaker.as_deref())).members();
        let score = |members: &Vec<usize>| self.probabilities_of_speaker(members.iter().map(|&at| &measured[at].1));
        let scored: Vec<_> = speakers.par_iter().map(score).collect::<Result<_>>()?;
        for (members, probabilities) in speakers.iter().zip(scored) {
            for (&at, row) in members.iter().zip(probabilities.outer_iter()) {
                predictions[measured[at].0] = Ok(Prediction::new(self.classes.clone(), row.to_vec()));
            }
        }
        Ok(predictions)
    }

    /// Starts a timeline of live or long audio: one channel at `sample_rate` Hz.
    pub fn timeline(&self, sample_rate: u32) -> Result<Timeline<L, B>> {
        if !self.face_names.is_empty() {
            return Err(Error::Invalid("the model needs face features, which a timeline of audio lacks".into()));
        }
        self.extractor.open(&Context::new())?;
        Timeline::new(self.clone(), sample_rate)
    }

    /// A copy of this model that knows one person's usual voice, from their unlabelled `recordings`.
    ///
    /// Ten or more in varied moods help most; a few, or all in one mood, leave the answers as they were. The copy
    /// takes every recording to be that person's, unless it names another speaker than `recordings` did. It saves
    /// like any model, and enrolling it again starts afresh.
    ///
    /// ```no_run
    /// use affect_speech::{Recording, SpeechClassifierModel, prelude::*};
    ///
    /// let model: SpeechClassifierModel = SpeechClassifierModel::load("emotions.affect")?;
    /// let calls: Vec<_> = (1..=20).map(|call| Recording::file(format!("mia/{call}.wav"))).collect();
    /// model.enrol(&calls)?.save("mia.affect")?;
    /// # Ok::<(), affect_speech::Error>(())
    /// ```
    pub fn enrol(&self, recordings: &[Recording]) -> Result<Self> {
        self.enrol_labelled(recordings, &vec![None; recordings.len()])
    }

    /// As [`enrol`](Self::enrol), and also learns how this person sounds in each emotion that has an example.
    ///
    /// Each label is an `L`, or an `Option<L>` if only some are known.
    ///
    /// ```no_run
    /// use affect_speech::{Recording, SpeechClassifierModel, prelude::*};
    ///
    /// let model: SpeechClassifierModel = SpeechClassifierModel::load("emotions.affect")?;
    /// let examples = ["mia/1.wav", "mia/2.wav", "mia/3.wav"].map(Recording::file);
    /// let labels = [Some("angry".to_owned()), Some("sad".to_owned()), None];
    /// let mia = model.enrol_labelled(&examples, &labels)?;
    /// # Ok::<(), affect_speech::Error>(())
    /// ```
    pub fn enrol_labelled(&self, recordings: &[Recording], labels: &[impl Clone + Into<Option<L>>]) -> Result<Self> {
        self.enrol_with(recordings, labels, &Context::new())
    }

    /// [`enrol_labelled`](Self::enrol_labelled) with progress reports, which can cancel it.
    pub fn enrol_with(
        &self,
        recordings: &[Recording],
        labels: &[impl Clone + Into<Option<L>>],
        context: &Context<'_>,
    ) -> Result<Self> {
        Error::check_at_least("recordings", 1, recordings.len())?;
        Error::check_at_most("recordings", MAX_TRAINING_RECORDINGS, recordings.len())?;
        Error::check_count("labels", recordings.len(), labels.len())?;
        let class_of = |(row, label): (usize, Option<L>)| {
            let unknown =
                |label| Error::row(row, format!("{label:?} is not among the classes {:?}", &self.classes[..]));
            label.map(|label| self.classes.index_of(&label).ok_or_else(|| unknown(label))).transpose()
        };
        let class_of: Vec<_> =
            labels.iter().cloned().map(Into::into).enumerate().map(class_of).collect::<Result<_>>()?;

        let mut names = recordings.iter().filter_map(|recording| recording.speaker.as_deref());
        let name = names.next();
        if let Some((name, other)) = name.and_then(|name| Some((name, names.find(|other| !same_name(name, other))?))) {
            return Err(Error::Invalid(format!("enrol one speaker at a time, not both `{name}` and `{other}`")));
        }
        let enrolment = self.scorer.enrol(self.extractor.matrix(recordings, &self.face_names, context)?, &class_of)?;
        Ok(Self { person: Some(Person { name: name.map(str::to_owned), enrolment }.into()), ..self.clone() })
    }

    /// What turns recordings into this model's features.
    pub fn extractor(&self) -> &Extractor<B> {
        &self.extractor
    }

    /// The face features that every recording needs. There are none unless the model was trained with faces.
    pub fn face_names(&self) -> &[String] {
        &self.face_names
    }

    /// The encoder that the model was trained with, if any. It is opened when it is first needed.
    #[cfg(feature = "encoders")]
    pub fn encoder(&self) -> Option<&crate::EncoderRecord> {
        self.extractor.encoder.as_ref().map(|encoder| &encoder.record)
    }

    /// The same model with its encoder taken from another place. Fails if the weights differ.
    #[cfg(feature = "encoders")]
    pub fn with_encoder(self, encoder: crate::SpeechEncoder) -> Result<Self> {
        let (given, record) = (encoder.record(), self.encoder());
        let record = record.ok_or_else(|| Error::Invalid("the model was trained without an encoder".into()))?;
        if given.fingerprint() != record.fingerprint() {
            let (given, trained) = (given.source(), record.source());
            return Err(Error::Invalid(format!(
                "the encoder {given} has other weights than {trained} had in training"
            )));
        }
        Ok(Self { extractor: self.extractor.encoder(encoder), ..self })
    }

    /// Rows by classes, for measured recordings of one speaker that all hold speech.
    fn probabilities_of_speaker<'a>(&self, recordings: impl Iterator<Item = &'a Recording>) -> Result<Array2<f64>> {
        let (mut rows, mut speaker) = (Array2::zeros((0, self.scorer.width())), None);
        for recording in recordings {
            speaker = recording.speaker.as_deref();
            if let Some(row) = row_of(recording, &self.face_names)? {
                rows.push_row(row[..].into()).map_err(Error::stage)?;
            }
        }
        let is_speaker = |person: &&Person| person.name.as_deref().zip(speaker).is_none_or(|(a, b)| same_name(a, b));
        self.scorer.probabilities(rows, self.person.as_deref().filter(is_speaker).map(|person| &person.enrolment))
    }

    fn classify_each(&self, recordings: &[Recording]) -> Result<Vec<Prediction<L>>> {
        let predictions = self.classify_all(recordings)?.into_iter().enumerate();
        predictions.map(|(row, prediction)| prediction.map_err(|cause| Error::row(row, cause))).collect()
    }
}

/// A name is typed anew long after enrolment, so its case does not count.
fn same_name(a: &str, b: &str) -> bool {
    a.to_lowercase() == b.to_lowercase()
}

impl<L: Label, B> Labelled for SpeechClassifierModel<L, B> {
    type Label = L;

    fn classes(&self) -> &Classes<L> {
        &self.classes
    }
}

impl<L: Label, B: FeatureBlock> Predict<[Recording]> for SpeechClassifierModel<L, B> {
    type Answer = Option<L>;

    fn predict(&self, recordings: &[Recording]) -> Result<Vec<Option<L>>> {
        Ok(self.classify_each(recordings)?.iter().map(|prediction| prediction.label().cloned()).collect())
    }
}

impl<L: Label, B: FeatureBlock> Classify<[Recording]> for SpeechClassifierModel<L, B> {
    fn scores(&self, recordings: &[Recording]) -> Result<Array2<f64>> {
        let predictions = self.classify_each(recordings)?;
        let values = predictions.iter().flat_map(Prediction::probabilities).map(|(_, probability)| probability);
        Array2::from_shape_vec((predictions.len(), self.classes.len()), values.collect()).map_err(Error::stage)
    }
}

impl<L: Label + Serialize, B: FeatureBlock> ModelFile for SpeechClassifierModel<L, B> {
    const KIND: &'static str = "speech";

    fn class_names(&self) -> Vec<String> {
        self.classes.names()
    }

    fn validate(&self) -> Result<()> {
        self.classes.validate()?;
        self.extractor.validate(&self.face_names)?;
        self.scorer.validate(&self.extractor.widths(&self.face_names), self.classes.len())?;
        self.person.iter().try_for_each(|person| person.enrolment.validate(self.scorer.width(), self.classes.len()))
    }
}

impl<L: fmt::Debug, B> fmt::Debug for SpeechClassifierModel<L, B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SpeechClassifierModel")
            .field("classes", &self.classes)
            .field("features", &self.scorer.width())
            .field("enrolled", &self.person.is_some())
            .finish_non_exhaustive()
    }
}
