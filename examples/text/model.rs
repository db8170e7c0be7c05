//! The bundled model and the three kinds of saved model, behind one face.

use std::path::{Path, PathBuf};

use affect_core::{Error, FileFault};
use affect_text::prelude::*;
use affect_text::{Context, Cue, Emotion, Prediction, TextClassifierModel, TextRegressorModel, TextTaggerModel};
use clap::Args;

pub enum Model {
    Bundled,
    OneLabel(TextClassifierModel),
    SeveralLabels(TextTaggerModel),
    Intensities(TextRegressorModel),
}

/// What a model says of one text.
pub struct Answer {
    /// The predicted classes, the strongest first. For intensities, the highest.
    pub chosen: Vec<usize>,
    /// The probability or intensity of each class.
    pub values: Vec<f64>,
}

impl Model {
    pub fn load(path: &Path) -> Result<Self, Error> {
        match TextClassifierModel::load(path) {
            Err(Error::ModelFile { fault: FileFault::WrongKind { found, .. }, .. })
                if found == <TextTaggerModel>::KIND =>
            {
                TextTaggerModel::load(path).map(Self::SeveralLabels)
            }
            Err(Error::ModelFile { fault: FileFault::WrongKind { found, .. }, .. })
                if found == <TextRegressorModel>::KIND =>
            {
                TextRegressorModel::load(path).map(Self::Intensities)
            }
            loaded => loaded.map(Self::OneLabel),
        }
    }

    pub fn save(&self, path: &Path) -> Result<(), Error> {
        match self {
            Self::Bundled => affect_text::english().save(path),
            Self::OneLabel(model) => model.save(path),
            Self::SeveralLabels(model) => model.save(path),
            Self::Intensities(model) => model.save(path),
        }
    }

    pub fn settings(&self) -> affect_text::Settings {
        match self {
            Self::Bundled => affect_text::english().settings(),
            Self::OneLabel(model) => model.settings(),
            Self::SeveralLabels(model) => model.settings(),
            Self::Intensities(model) => model.settings(),
        }
    }

    pub fn classes(&self) -> Vec<String> {
        match self {
            Self::Bundled => Emotion::ALL.map(|emotion| emotion.to_string()).into(),
            Self::OneLabel(model) => model.classes().to_vec(),
            Self::SeveralLabels(model) => model.classes().to_vec(),
            Self::Intensities(model) => model.names().to_vec(),
        }
    }

    pub fn answer(&self, texts: &[String]) -> Result<Vec<Answer>, Error> {
        Ok(match self {
            Self::Bundled => affect_text::english().classify_all(texts)?.into_iter().map(Answer::from).collect(),
            Self::OneLabel(model) => model.classify_all(texts)?.into_iter().map(Answer::from).collect(),
            Self::SeveralLabels(model) => model.classify_all(texts)?.into_iter().map(Answer::from).collect(),
            Self::Intensities(model) => {
                let unknown = || Answer { chosen: Vec::new(), values: model.means() };
                model.predict(texts)?.into_iter().map(|values| values.map_or_else(unknown, Answer::highest)).collect()
            }
        })
    }

    /// The words that speak for the first class of `answer`.
    pub fn explain<'t>(&self, text: &'t str, answer: &Answer) -> Result<Vec<Cue<'t>>, Error> {
        let Some(&class) = answer.chosen.first() else { return Ok(Vec::new()) };
        match self {
            Self::Bundled => affect_text::english().explain(text, &Emotion::ALL[class]),
            Self::OneLabel(model) => model.explain(text, &model.classes()[class]),
            Self::SeveralLabels(model) => model.explain(text, &model.classes()[class]),
            Self::Intensities(model) => model.explain(text, &model.names()[class]),
        }
    }

    fn open_encoder(&self, context: &Context<'_>) -> Result<(), Error> {
        match self {
            Self::Bundled => Ok(()),
            Self::OneLabel(model) => model.open_encoder(context),
            Self::SeveralLabels(model) => model.open_encoder(context),
            Self::Intensities(model) => model.open_encoder(context),
        }
    }

    #[cfg(feature = "encoders")]
    fn with_encoder(self, encoder: affect_text::Encoder) -> Result<Self, Error> {
        match self {
            Self::Bundled => Ok(self),
            Self::OneLabel(model) => model.with_encoder(encoder).map(Self::OneLabel),
            Self::SeveralLabels(model) => model.with_encoder(encoder).map(Self::SeveralLabels),
            Self::Intensities(model) => model.with_encoder(encoder).map(Self::Intensities),
        }
    }
}

impl Answer {
    fn highest(values: Vec<f64>) -> Self {
        let highest = (0..values.len()).rev().max_by(|&a, &b| values[a].total_cmp(&values[b]));
        Self { chosen: Vec::from_iter(highest), values }
    }
}

impl<L: PartialEq> From<Prediction<'_, L>> for Answer {
    fn from(prediction: Prediction<'_, L>) -> Self {
        let position = |label| prediction.probabilities().position(|(class, _)| class == label);
        let chosen = prediction.labels().filter_map(position).collect();
        Self { chosen, values: prediction.probabilities().map(|(_, probability)| probability).collect() }
    }
}

#[derive(Args)]
pub struct EncoderOption {
    /// A pretrained sentence encoder, such as sentence-transformers/all-MiniLM-L6-v2 (needs `--features encoders`).
    /// With --model: where that model's encoder is now
    #[arg(long, value_name = "NAME_OR_FOLDER")]
    encoder: Option<PathBuf>,
}

impl EncoderOption {
    #[cfg(feature = "encoders")]
    pub fn open(&self, context: &Context<'_>) -> anyhow::Result<Option<affect_text::Encoder>> {
        Ok(self.encoder.as_ref().map(|name| affect_text::Encoder::open_with(name, context)).transpose()?)
    }

    #[cfg(not(feature = "encoders"))]
    pub fn refuse(&self) -> anyhow::Result<()> {
        anyhow::ensure!(self.encoder.is_none(), "--encoder needs a build with `--features encoders`");
        Ok(())
    }

    /// The model saved at `path`, or else the bundled one, ready to answer.
    pub fn open_model(&self, path: Option<&Path>, context: &Context<'_>) -> anyhow::Result<Model> {
        anyhow::ensure!(path.is_some() || self.encoder.is_none(), "the bundled model takes no --encoder");
        let model = path.map_or(Ok(Model::Bundled), Model::load)?;
        #[cfg(feature = "encoders")]
        let model = self.open(context)?.into_iter().try_fold(model, Model::with_encoder)?;
        #[cfg(not(feature = "encoders"))]
        self.refuse()?;
        model.open_encoder(context)?;
        Ok(model)
    }
}
