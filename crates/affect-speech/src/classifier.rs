use std::sync::Arc;

use affect_core::{Classes, Context, DecisionRule, Error, Fit, Label, Result, Select};
use affect_profiles::FewLabels;

use crate::block::FeatureBlock;
use crate::extractor::Extractor;
use crate::few_labels::{ready_for, unlabelled_rows};
use crate::limits::{MAX_FEW_CLASSES, MAX_FEW_RECORDINGS};
use crate::model::SpeechClassifierModel;
use crate::recording::Recording;
use crate::scorer::{Help, Scorer};
use crate::training_set::{TrainingSet, rows_in_use};

/// The share of the training recordings that the detector may doubt. Past it, they are not ordinary speech but cries,
/// song or a synthetic voice, and the model must answer on their like.
const MOST_DOUBTED: f64 = 0.2;

/// With more labelled recordings and no unlabelled ones, an SVM for each block does as well without the ready model.
const READY_RECORDINGS: usize = 240;

/// Learns emotions, or any other classes, from labelled [`Recording`]s.
///
/// It learns from the built-in features and the bundled encoder's, and from degraded copies of each recording, so
/// that noise, a room or a telephone line changes little. With up to 240 recordings it starts from
/// the ready model, which helps most where the classes are named after its [`Emotion`](crate::Emotion)s, and it can learn
/// from [`unlabelled`](Self::unlabelled) ones too.
///
/// Name the speakers if you know them. The model then also learns how an utterance stands out from its speaker's
/// others, and calibrates its probabilities on speakers that were held out.
///
/// ```no_run
/// use affect_speech::{Recording, SpeechClassifier, prelude::*};
///
/// let table = [("a.wav", "mia", "angry"), ("b.wav", "mia", "calm"), ("c.wav", "abe", "angry"), ("d.wav", "abe", "calm")];
/// let recordings = table.map(|(path, speaker, _)| Recording::file(path).speaker(speaker));
/// let labels = table.map(|(_, _, label)| label);
/// SpeechClassifier::new().fit(&recordings, &labels)?.save("emotions.affect")?;
/// # Ok::<(), affect_speech::Error>(())
/// ```
///
/// # Errors
///
/// Fitting fails with [`Error::Row`] for a labelled recording that cannot be measured or holds no voice;
/// [`Extractor::measure_all`] finds those beforehand. It also fails unless each recording has a label, there are two or
/// more classes and at most [`MAX_TRAINING_RECORDINGS`](crate::limits::MAX_TRAINING_RECORDINGS) recordings, and
/// [`c`](Self::c), [`balance`](Self::balance) and [`copies`](Self::copies) are in range.
#[derive(Clone, Debug)]
#[must_use]
pub struct SpeechClassifier<B = ()> {
    extractor: Extractor<B>,
    c: f64,
    balance: f64,
    seed: u64,
    unlabelled: Arc<[Recording]>,
    few_labels: FewLabels,
}

impl Default for SpeechClassifier {
    fn default() -> Self {
        Extractor::new().into()
    }
}

/// The classifier that learns from the features of this extractor.
impl<B> From<Extractor<B>> for SpeechClassifier<B> {
    fn from(extractor: Extractor<B>) -> Self {
        Self { extractor, c: 0.7, balance: 1.0, seed: 0, unlabelled: Arc::default(), few_labels: FewLabels::new() }
    }
}

impl SpeechClassifier {
    /// The defaults, with which every published figure was measured.
    pub fn new() -> Self {
        Self::default()
    }
}

impl<B: FeatureBlock> SpeechClassifier<B> {
    /// Takes a pretrained encoder in place of the bundled one. The model records which, and refuses other weights.
    ///
    /// ```no_run
    /// use affect_speech::{SpeechClassifier, SpeechEncoder};
    ///
    /// let classifier = SpeechClassifier::new().encoder(SpeechEncoder::open("openai/whisper-base")?);
    /// # Ok::<(), affect_speech::Error>(())
    /// ```
    #[cfg(feature = "encoders")]
    pub fn encoder(self, encoder: affect_encoders::SpeechEncoder) -> Self {
        Self { extractor: self.extractor.encoder(encoder), ..self }
    }

    /// Leaves out the encoder, for a model that is several times as fast and as small, but less accurate.
    pub fn without_encoder(self) -> Self {
        Self { extractor: self.extractor.without_encoder(), ..self }
    }

    /// Sets how many degraded [copies](Extractor::copies) of each recording it learns from too. The default is 2.
    pub fn copies(self, copies: usize) -> Self {
        Self { extractor: self.extractor.copies(copies), ..self }
    }

    /// Adds features of your own, in place of any block added before.
    pub fn block<C: FeatureBlock>(self, block: C) -> SpeechClassifier<C> {
        let Self { extractor, c, balance, seed, unlabelled, few_labels } = self;
        SpeechClassifier { extractor: extractor.block(block), c, balance, seed, unlabelled, few_labels }
    }

    /// Also learns from these recordings, which have no label, if the labelled ones are [few](MAX_FEW_RECORDINGS).
    ///
    /// They help more if they name their speakers. They count for less, down to nothing, the more they differ from the
    /// labelled recordings in their sound or in their mix of classes. Those without speech are passed over.
    ///
    /// ```no_run
    /// use affect_speech::{Recording, SpeechClassifier, prelude::*};
    ///
    /// let calls: Vec<_> = (1..=2_000).map(|call| Recording::file(format!("calls/{call}.wav"))).collect();
    /// let labels = ["angry", "calm", "calm", "angry", "calm", "angry"];
    /// let model = SpeechClassifier::new().unlabelled(&calls[6..]).fit(&calls[..6], &labels)?;
    /// # Ok::<(), affect_speech::Error>(())
    /// ```
    pub fn unlabelled(self, recordings: &[Recording]) -> Self {
        Self { unlabelled: recordings.into(), ..self }
    }

    /// Sets how many clusters of the unlabelled recordings give their profiles as features. The default is 15, and 0 is none.
    pub fn cluster_profiles(self, count: usize) -> Self {
        Self { few_labels: self.few_labels.clusters(count), ..self }
    }

    /// The SVMs' cost of an error, on rows that are scaled to about unit length. The default is 0.7.
    pub fn c(self, c: f64) -> Self {
        Self { c, ..self }
    }

    /// How far a close call leans towards the rarer class, from 0 to 1. It moves the label, never a probability.
    ///
    /// The answer is the class with the highest probability / share of the training rows ^ `balance`. So 0 gives the
    /// best accuracy, 0.5 about the best macro-F1, and the default of 1 the best mean recall.
    pub fn balance(self, balance: f64) -> Self {
        Self { balance, ..self }
    }

    /// The seed of the inner folds and of the solver. The default is 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// What turns recordings into this classifier's features.
    pub fn extractor(&self) -> &Extractor<B> {
        &self.extractor
    }
}

/// Groups in the context keep rows together in the inner folds, and serve as speakers if no recording names one.
impl<B: FeatureBlock, L: Label> Fit<[Recording], [L]> for SpeechClassifier<B> {
    type Model = SpeechClassifierModel<L, B>;

    fn fit_with(&self, recordings: &[Recording], labels: &[L], context: &Context<'_>) -> Result<Self::Model> {
        let used = rows_in_use(recordings, labels, context)?;
        let (classes, _) = Classes::encode(&labels.select_rows(&used))?;
        self.fit_classes(recordings, labels, classes, 0.0, context)
    }
}

impl<B: FeatureBlock> SpeechClassifier<B> {
    /// The [`ready`](crate::ready) model, amended by a few of your own recordings with their right `labels`.
    ///
    /// Unlike [`fit`](Fit::fit), it keeps all six emotions, even those that no label has. It also learns how common each
    /// emotion is, so give it recordings that the ready model gets right along with its mistakes.
    /// It takes a few dozen to count on a gain.
    ///
    /// ```no_run
    /// use affect_speech::{Context, Emotion, Recording, SpeechClassifier};
    ///
    /// let calls = ["1.wav", "2.wav", "3.wav", "4.wav"].map(Recording::file);
    /// let labels = [Emotion::Neutral, Emotion::Anger, Emotion::Neutral, Emotion::Joy];
    /// let model = SpeechClassifier::new().correct(&calls, &labels, &Context::new())?;
    /// # Ok::<(), affect_speech::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`fit`](Fit::fit), and if there are more than [`MAX_FEW_RECORDINGS`] or the encoder is not the bundled one.
    #[cfg(feature = "bundled")]
    pub fn correct(
        &self,
        recordings: &[Recording],
        labels: &[crate::Emotion],
        context: &Context<'_>,
    ) -> Result<SpeechClassifierModel<crate::Emotion, B>> {
        /// The recordings of each emotion that the ready model's even mix is worth.
        const EXPECTED: f64 = 2.0;
        let used = rows_in_use(recordings, labels, context)?;
        Error::check_at_most("recordings to correct the ready model with", MAX_FEW_RECORDINGS, used.len())?;
        let ready = ready_for(&self.extractor);
        let ready = ready.ok_or_else(|| Error::Invalid("correcting the ready model takes its encoder".into()))?;
        let counts = used.iter().map(|&row| (&labels[row], 1)).chain(ready.emotions.iter().map(|emotion| (emotion, 0)));
        self.fit_classes(recordings, labels, Classes::from_counts(counts)?, EXPECTED, context)
    }

    /// Each of `classes` is taken to have `expected` recordings besides its own.
    fn fit_classes<L: Label>(
        &self,
        recordings: &[Recording],
        labels: &[L],
        classes: Classes<L>,
        expected: f64,
        context: &Context<'_>,
    ) -> Result<SpeechClassifierModel<L, B>> {
        Error::check_positive("c", self.c)?;
        Error::check_share("balance", self.balance)?;
        Error::check_at_least("classes", 2, classes.len())?;
        let used = rows_in_use(recordings, labels, context)?;
        let class_of = Vec::from_iter(used.iter().filter_map(|&row| classes.index_of(&labels[row])));

        let face = used.iter().find_map(|&row| recordings[row].face.as_ref());
        let face_names = face.map_or_else(Vec::new, |face| face.names.to_vec());
        self.extractor.validate(&face_names)?;
        let set =
            TrainingSet::measure(&self.extractor, &face_names, recordings, &used, &class_of, classes.len(), context)?;

        let mut extractor = self.extractor.clone().copies(0);
        if set.doubted > MOST_DOUBTED {
            extractor.detector = None;
        }
        let ready = ready_for(&extractor);
        let most = if self.unlabelled.is_empty() && expected == 0.0 { READY_RECORDINGS } else { MAX_FEW_RECORDINGS };
        let is_few = used.len() <= most && classes.len() <= MAX_FEW_CLASSES;
        let mut help = None;
        if is_few && (ready.is_some() || !self.unlabelled.is_empty()) {
            let (unlabelled, speakers) = unlabelled_rows(&extractor, &face_names, &self.unlabelled, context)?;
            help = Some(Help { learner: &self.few_labels, classes: &classes, expected, ready, unlabelled, speakers });
        }
        let priors = set.examples.priors(expected).to_vec();
        let scorer = Scorer::fit(set, help.as_ref(), self.c, self.seed, context)?;
        let rule = DecisionRule::new(classes, priors, self.balance)?;
        Ok(SpeechClassifierModel::new(rule, extractor, face_names, scorer))
    }
}
