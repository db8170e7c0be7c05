//! Puts the ready models together from the files under `data/`, which `training/README.md` rebuilds.

use std::sync::{Arc, LazyLock};

use affect_core::{Classes, DecisionRule, Emotion, ModelFile};
use affect_svm::{Ceilings, SoftmaxCalibratorModel};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::language::Thresholds;
use super::{LanguageTest, MessageReader, Passages};
use crate::encoder::{AnyEncoder, SmallEncoder};
use crate::scoring::{EncoderWeights, Scorer};
use crate::{Block, Settings, TextClassifierModel};

/// Chosen on development messages: mails, angry ones with courtesy around them, and neutral ones joined.
const PASSAGES: Passages =
    Passages { whole_bytes: 160, passage_bytes: 80, neutral: Emotion::Neutral as usize, lead: 150.0 };

/// The bundled English model, which reads words and their order. The first call decodes it, in about 30 ms.
///
/// It [declines](crate::NoAnswer::NotEnglish) other languages, and leaves out quoted mail. The
/// [crate's front page](crate#the-ready-models) says what it was trained on, and what it should not be used for.
///
/// ```
/// use affect_text::Emotion;
///
/// let prediction = affect_text::english().classify("I'm so scared of tomorrow")?;
/// assert_eq!(prediction.label(), Some(&Emotion::Fear));
/// # Ok::<(), affect_text::Error>(())
/// ```
///
/// It converts cheaply to a model with strings as labels, so one variable can hold it or a model of your own:
///
/// ```
/// use affect_text::{TextClassifierModel, english, prelude::*};
///
/// let model: TextClassifierModel = match std::env::args().nth(1) {
///     Some(path) => TextClassifierModel::load(path)?,
///     None => english().into(),
/// };
/// # Ok::<(), affect_text::Error>(())
/// ```
pub fn english() -> &'static TextClassifierModel<Emotion> {
    static MODEL: LazyLock<TextClassifierModel<Emotion>> =
        LazyLock::new(|| assemble(english_scorer(), None, FITTED.decline_above));
    &MODEL
}

/// [`english`] without its encoder: many times faster, but weaker on negation, contrast and irony.
pub fn english_without_encoder() -> &'static TextClassifierModel<Emotion> {
    static MODEL: LazyLock<TextClassifierModel<Emotion>> =
        LazyLock::new(|| assemble(FITTED.words_only.on(words(), None), None, FITTED.decline_above));
    &MODEL
}

/// A ready model for the 50 or so languages of `sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2`.
///
/// A text that is clearly English gets the answer of [`english`]. The first other text opens that encoder, which is
/// a download of 480 MB unless it is in the cache; [`open_encoder`](TextClassifierModel::open_encoder) does so at once.
///
/// ```no_run
/// use affect_text::Emotion;
///
/// let prediction = affect_text::multilingual().classify("Die App ist toll")?;
/// assert_eq!(prediction.label(), Some(&Emotion::Joy));
/// # Ok::<(), affect_text::Error>(())
/// ```
#[cfg(feature = "encoders")]
pub fn multilingual() -> &'static TextClassifierModel<Emotion> {
    static MODEL: LazyLock<TextClassifierModel<Emotion>> = LazyLock::new(|| {
        let record: crate::EncoderRecord = parse(include_str!("../../data/multilingual-encoder.json"));
        let head: Head = parse(include_str!("../../data/multilingual.json"));
        let scorer = head.on(LANGUAGE.wordless(Emotion::ALL.len()), Some(record.into()));
        assemble(scorer, Some(english_scorer()), FITTED.english_below)
    });
    &MODEL
}

static FITTED: LazyLock<Fitted> = LazyLock::new(|| parse(include_str!("../../data/english.json")));

static LANGUAGE: LazyLock<Arc<Scorer<()>>> = LazyLock::new(|| scorer(include_bytes!("../../data/language.affect")));

/// What `training/heads.py` fits to the development rows.
#[derive(Deserialize)]
struct Fitted {
    english: Head,
    words_only: Head,
    priors: Vec<f64>,
    balance: f64,
    /// The language test's thresholds where a text that fails it gets no answer.
    decline_above: Thresholds,
    /// Its stricter ones where the multilingual encoder takes such a text.
    #[cfg_attr(not(feature = "encoders"), expect(dead_code, reason = "only `multilingual` reads it"))]
    english_below: Thresholds,
}

/// Turns the scores of the words and the features of an encoder into log-odds.
#[derive(Deserialize)]
struct Head {
    words: f64,
    /// Feature after feature.
    encoder: Vec<f64>,
    offsets: Vec<f64>,
}

impl Head {
    fn on(&self, mut scorer: Scorer<()>, encoder: Option<AnyEncoder>) -> Scorer<()> {
        scorer.weights.multiply(self.words);
        for (bias, offset) in scorer.biases.iter_mut().zip(&self.offsets) {
            *bias = self.words * *bias + offset;
        }
        if let Some(encoder) = encoder {
            scorer.settings = scorer.settings.weight(Block::Encoder, Settings::new().weight_of(Block::Encoder));
            scorer.encoder = Some(EncoderWeights { encoder, weights: self.encoder.clone() });
        }
        scorer
    }
}

fn english_scorer() -> Scorer<()> {
    FITTED.english.on(words(), SmallEncoder::bundled().map(AnyEncoder::Carried))
}

fn words() -> Scorer<()> {
    Arc::unwrap_or_clone(scorer(include_bytes!("../../data/english.affect")))
}

fn assemble(scorer: Scorer<()>, english: Option<Scorer<()>>, thresholds: Thresholds) -> TextClassifierModel<Emotion> {
    let (classes, _) = Classes::encode(&Emotion::ALL).expect("there are classes");
    let total: f64 = FITTED.priors.iter().sum();
    let priors = FITTED.priors.iter().map(|prior| prior / total).collect();
    let language = LanguageTest { scorer: LANGUAGE.clone(), thresholds };
    // The scores are log-odds already.
    let calibrator = SoftmaxCalibratorModel::new(1.0, vec![0.0; classes.len()]).expect("it changes nothing");
    TextClassifierModel {
        rule: DecisionRule::new(classes, priors, FITTED.balance).expect("the bundled priors are sound"),
        calibrator,
        ceilings: Ceilings::default(),
        scorer: scorer.into(),
        messages: Some(MessageReader { language, passages: PASSAGES, english }.into()),
    }
}

fn scorer(file: &[u8]) -> Arc<Scorer<()>> {
    <TextClassifierModel>::from_bytes(file).expect("the bundled model is sound").scorer
}

fn parse<T: DeserializeOwned>(json: &str) -> T {
    serde_json::from_str(json).expect("the bundled settings are sound")
}
