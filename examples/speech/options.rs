//! The options that several commands share.

use std::path::{Path, PathBuf};

use affect_examples::{Bars, warn};
use affect_speech::{Extractor, SpeechClassifierModel, prelude::*, ready};
use anyhow::{Result, bail};
use clap::Args;

#[cfg(not(feature = "encoders"))]
const NO_ENCODERS: &str = "--encoder needs a build with `--features encoders`";

#[derive(Args)]
pub struct EncoderOption {
    /// `bundled`, `none`, or a Whisper encoder: a Hugging Face name such as openai/whisper-base, or a folder
    #[arg(long, value_name = "NAME_OR_FOLDER")]
    encoder: Option<PathBuf>,
}

impl EncoderOption {
    /// `base` with the encoder that was asked for, or as it is if none was.
    #[cfg_attr(not(feature = "encoders"), expect(unused_variables, reason = "only a download shows progress"))]
    pub fn extractor(&self, base: Extractor, bars: &Bars) -> Result<Extractor> {
        match &self.encoder {
            None => Ok(base),
            Some(name) if name == "bundled" => Ok(Extractor::new()),
            Some(name) if name == "none" => Ok(base.without_encoder()),
            #[cfg(feature = "encoders")]
            Some(source) => Ok(base.encoder(affect_speech::SpeechEncoder::open_with(source, &bars.context())?)),
            #[cfg(not(feature = "encoders"))]
            Some(_) => bail!(NO_ENCODERS),
        }
    }
}

#[derive(Args)]
pub struct ModelOptions {
    /// A model from `train`, `enrol` or `adapt` [default: the ready model]
    #[arg(long)]
    pub model: Option<PathBuf>,
    /// Where the model's encoder is now, if it has moved since training
    #[arg(long, value_name = "NAME_OR_FOLDER")]
    encoder: Option<PathBuf>,
}

impl ModelOptions {
    /// The saved `model`, or else the ready one.
    pub fn of(model: Option<PathBuf>) -> Self {
        Self { model, encoder: None }
    }

    /// Loads the model, which must have been trained with face features just if `face` gives some.
    pub fn load(&self, face: Option<&Path>, bars: &Bars) -> Result<SpeechClassifierModel> {
        let (model, name) = match &self.model {
            Some(path) => (SpeechClassifierModel::load(path)?, path.display().to_string()),
            None => (ready().into(), "the ready model".into()),
        };
        match (model.face_names().is_empty(), face) {
            (false, None) => bail!("{name} was trained with --face, and cannot be used without face features"),
            (true, Some(_)) => bail!("{name} was trained without face features, so leave out --face"),
            _ => {}
        }
        if self.encoder.is_some() && model.encoder().is_none() {
            warn(format_args!("{name} holds all that it needs, so --encoder changes nothing"));
        }
        let model = match self.encoder.as_ref().filter(|_| model.encoder().is_some()) {
            None => model,
            #[cfg(feature = "encoders")]
            Some(source) => model.with_encoder(affect_speech::SpeechEncoder::open_with(source, &bars.context())?)?,
            #[cfg(not(feature = "encoders"))]
            Some(_) => bail!(NO_ENCODERS),
        };
        model.open_encoder(&bars.context())?;
        Ok(model)
    }
}
