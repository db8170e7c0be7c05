//! What is settled before a model is fitted.

use affect_core::ndarray::{Array2, Axis, concatenate, s};
use affect_core::{Context, Error, Groups, Result, SparseRows};
use affect_svm::Hyperplanes;

use super::Trainer;
use super::corpus::Corpus;
use super::design::{Design, Unscaled};
use crate::Settings;
use crate::encoder::AnyEncoder;
use crate::features::{Block, Dictionary, FeatureBlock, Reader};
use crate::scoring::{Borrowed, EncoderWeights, Scorer, Weights};

/// The features of the training texts, and the settings that were chosen for them.
pub(crate) struct Plan {
    pub(super) dictionary: Dictionary,
    pub(super) design: Design,
    pub(super) encoder: Option<AnyEncoder>,
    pub settings: Settings,
    /// What stays together in the inner folds, if there are enough texts for those.
    pub groups: Option<Groups>,
}

impl Plan {
    pub fn is_english(&self) -> bool {
        self.dictionary.is_english()
    }

    pub fn has_bundled_encoder(&self) -> bool {
        matches!(self.encoder, Some(AnyEncoder::Carried(_)))
    }

    /// Covers just `texts`, of which any that it has already come first, and reads them with another `dictionary` if one is given.
    pub fn cover<B: FeatureBlock>(
        &mut self,
        texts: &[&str],
        dictionary: Option<&Dictionary>,
        trainer: &Trainer<B>,
        context: &Context<'_>,
    ) -> Result<()> {
        let known = self.encoded().slice_move(s![..texts.len().min(self.design.row_count()), ..]);
        let added = &texts[known.nrows()..];
        let unlabelled = |error| match error {
            Error::Row { cause, .. } => Error::Invalid(format!("an unlabelled text cannot be used: {cause}")),
            other => other,
        };
        self.dictionary = dictionary.unwrap_or(&self.dictionary).clone();
        let start = trainer.settings.unwrap_or_default();
        let corpus = Corpus::read(texts, Reader::new(&self.dictionary, &start, &trainer.custom), context);
        self.design = Design::new(corpus.map_err(unlabelled)?, trainer.max_features);
        if let Some(encoder) = &self.encoder {
            let added = encoder.encode(added, context).map_err(unlabelled)?;
            self.design.set_encoded(&Vec::from_iter(0..texts.len()), concatenate![Axis(0), known, added]);
        }
        self.settings = self.design.feasible(self.settings)?;
        Ok(())
    }

    /// Texts by the encoder's features, of which there may be none.
    pub fn encoded(&self) -> Array2<f32> {
        self.design.encoded()
    }

    pub fn matrix(&self, context: &Context<'_>) -> Result<SparseRows> {
        self.design.matrix(&Vec::from_iter(0..self.design.row_count()), &self.settings, context)
    }

    /// The scorer of `hyperplanes` that were fitted to the [`matrix`](Self::matrix), plus any `borrowed` scores.
    pub fn scorer<B: FeatureBlock>(
        self,
        hyperplanes: &Hyperplanes,
        borrowed: Option<&Borrowed<'_>>,
        custom: &B,
    ) -> Scorer<B> {
        let Self { dictionary, design, encoder, mut settings, .. } = self;
        let Unscaled { mut linear, custom_scale } =
            design.unscale(hyperplanes.weights(), hyperplanes.biases(), &settings);
        if let Some(borrowed) = borrowed {
            borrowed.add_to(&mut linear, &mut settings);
        }
        let mut weights = Weights::new(linear.keys, linear.weights.view());
        design.teach_common_words(&mut weights);
        let encoder = encoder.filter(|_| settings.uses(Block::Encoder));
        Scorer {
            settings,
            dictionary,
            weights,
            biases: linear.biases,
            encoder: encoder.map(|encoder| EncoderWeights::new(encoder, linear.encoder_weights.view())),
            custom_scale,
            custom_name: Some(custom.name().to_owned()),
            custom: custom.clone(),
        }
    }
}
