/// The setters of an estimator that has the field `trainer`. Other fields are named after a colon.
macro_rules! trainer_setters {
    ($estimator:ident $(: $($field:ident),+)?) => {
        /// Adds features of your own.
        pub fn block<N: FeatureBlock>(self, block: N) -> $estimator<N> {
            $estimator { trainer: self.trainer.with_block(block), $($($field: self.$field),+)? }
        }

        /// Adds a pretrained encoder's features in place of the bundled one's. Inner folds turn their weight down where
        /// they do not help.
        #[cfg(feature = "encoders")]
        pub fn encoder(mut self, encoder: crate::Encoder) -> Self {
            self.trainer.encoder = crate::training::EncoderChoice::Given(crate::encoder::AnyEncoder::Named(encoder.saved().into()));
            self
        }

        /// Leaves out the bundled encoder, which otherwise joins where inner folds show a gain on English texts. The
        /// model is then 4.4 MB smaller and many times faster.
        pub fn without_encoder(mut self) -> Self {
            self.trainer.encoder = crate::training::EncoderChoice::None;
            self
        }

        /// Fixes C and the block weights, which are otherwise chosen on inner folds. The bundled encoder must still
        /// show a gain at its weight.
        pub fn settings(mut self, settings: crate::Settings) -> Self {
            self.trainer.settings = Some(settings);
            self
        }

        /// Keeps only this many of the commonest features, for a smaller model. The default is two million.
        /// Below 200,000, the bundled encoder is left out too, and a classifier does not start from the ready model.
        pub fn max_features(mut self, max_features: usize) -> Self {
            self.trainer.max_features = max_features;
            self
        }

        /// The seed of the inner folds and samples. The default is 0.
        pub fn seed(mut self, seed: u64) -> Self {
            self.trainer.seed = seed;
            self
        }
    };
}

pub(crate) use trainer_setters;
