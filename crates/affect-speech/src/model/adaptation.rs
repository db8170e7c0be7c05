//! Copies of a model that know a person, a microphone or a room.

use affect_core::{Context, Error, Label, Labelled, Result, Select};

use super::SpeechClassifierModel;
use crate::block::FeatureBlock;
use crate::limits::MAX_TRAINING_RECORDINGS;
use crate::person::{Person, same_name};
use crate::recording::Recording;
use crate::scorer::Enrolment;
use crate::training_set::{TrainingSet, rows_in_use};

impl<L: Label, B: FeatureBlock> SpeechClassifierModel<L, B> {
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
    ///
    /// # Errors
    ///
    /// As [`enrol_with`](Self::enrol_with).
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
    ///
    /// # Errors
    ///
    /// As [`enrol_with`](Self::enrol_with).
    pub fn enrol_labelled(&self, recordings: &[Recording], labels: &[impl Clone + Into<Option<L>>]) -> Result<Self> {
        self.enrol_with(recordings, labels, &Context::new())
    }

    /// [`enrol_labelled`](Self::enrol_labelled) with progress reports, which can cancel it.
    ///
    /// # Errors
    ///
    /// If there are no recordings, they name several speakers, one cannot be used or holds no voice, or a label is
    /// not among the classes.
    pub fn enrol_with(
        &self,
        recordings: &[Recording],
        labels: &[impl Clone + Into<Option<L>>],
        context: &Context<'_>,
    ) -> Result<Self> {
        Error::check_at_least("recordings", 1, recordings.len())?;
        Error::check_at_most("recordings", MAX_TRAINING_RECORDINGS, recordings.len())?;
        Error::check_count("labels", recordings.len(), labels.len())?;
        let class_of = |label: Option<L>| label.map(|label| self.classes().find(&label)).transpose();
        let class_of = Error::in_rows(labels.iter().cloned().map(Into::into).map(class_of))?;

        let mut names = recordings.iter().filter_map(|recording| recording.speaker.as_deref());
        let name = names.next();
        if let Some((name, other)) = name.and_then(|name| Some((name, names.find(|other| !same_name(name, other))?))) {
            return Err(Error::Invalid(format!("enrol one speaker at a time, not both `{name}` and `{other}`")));
        }
        let measured = self.extractor.measure_speech(recordings, &self.face_names, context)?;
        // Hold music among a person's calls is not their voice. But someone has heard a recording that has a label, and
        // if the detector doubts every one, it is this voice that it does not know.
        let doubts_all = !measured.iter().any(Recording::is_speech);
        let is_theirs = |&row: &usize| measured[row].is_speech() || class_of[row].is_some() || doubts_all;
        let used = Vec::from_iter((0..measured.len()).filter(is_theirs));
        let rows = self.extractor.matrix(used.iter().map(|&row| &measured[row]), &self.face_names)?;
        let enrolment = Enrolment::fit(&self.scorer, rows, &class_of.select_rows(&used))?;
        Ok(Self { person: Some(Person { name: name.map(str::to_owned), enrolment }.into()), ..self.clone() })
    }

    /// A copy of this model that knows a microphone, room or line, from unlabelled `recordings` of anyone made there.
    ///
    /// Fifty or more in varied moods help most. Those without speech are passed over. Adapting again starts afresh.
    /// To do both, adapt first and then [`enrol`](Self::enrol).
    ///
    /// ```no_run
    /// use affect_speech::{Recording, prelude::*};
    ///
    /// let calls: Vec<_> = (1..=200).map(|call| Recording::file(format!("calls/{call}.wav"))).collect();
    /// # #[cfg(feature = "bundled")]
    /// affect_speech::ready().adapt(&calls)?.save("our-line.affect")?;
    /// # Ok::<(), affect_speech::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the model is enrolled, a recording cannot be used, or none holds speech.
    pub fn adapt(&self, recordings: &[Recording]) -> Result<Self> {
        self.check_not_enrolled()?;
        Error::check_at_most("recordings", MAX_TRAINING_RECORDINGS, recordings.len())?;
        let mut measured = Error::in_rows(self.extractor.measure_all(recordings, &Context::new())?)?;
        measured.retain(Recording::is_speech);
        Error::check_at_least("recordings with speech", 1, measured.len())?;
        let rows = self.extractor.matrix(measured.iter(), &self.face_names)?;
        Ok(Self { scorer: self.scorer.adapted(rows)?.into(), ..self.clone() })
    }

    /// A copy of this model whose probabilities suit labelled `recordings` from elsewhere. Their weights and speakers
    /// count as in training.
    ///
    /// It learns how sure to be of audio like theirs, which classes score too high or too low, and how far pooling can
    /// be trusted, which takes named speakers. What tells one class from another stays as it is.
    ///
    /// # Errors
    ///
    /// If the model is enrolled, a recording cannot be used, a label is not among the classes, or a class has none.
    pub fn calibrate(&self, recordings: &[Recording], labels: &[L], context: &Context<'_>) -> Result<Self> {
        self.check_not_enrolled()?;
        let used = rows_in_use(recordings, labels, context)?;
        let class_of = Error::in_rows(used.iter().map(|&row| self.classes().find(&labels[row])));
        let class_of = class_of.map_err(|error| error.in_selection(&used))?;
        if let Some(class) = (0..self.classes().len()).find(|class| !class_of.contains(class)) {
            return Err(Error::Invalid(format!("no recording has the label {:?}", self.classes()[class])));
        }
        let extractor = self.extractor.clone().copies(1);
        let set = TrainingSet::measure(
            &extractor,
            &self.face_names,
            recordings,
            &used,
            &class_of,
            self.classes().len(),
            context,
        )?;
        Ok(Self { scorer: self.scorer.calibrated(set.rows, &set.examples)?.into(), ..self.clone() })
    }

    /// An enrolment builds on the answers that the model gave at the time.
    fn check_not_enrolled(&self) -> Result<()> {
        match self.person {
            Some(_) => Err(Error::Invalid("the model is enrolled to a person; start from the one that is not".into())),
            None => Ok(()),
        }
    }
}
