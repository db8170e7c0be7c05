//! Stands in for the encoder in a build without the feature `encoders`, which can name one but never holds one.

use std::convert::Infallible;

use affect_core::ndarray::Array2;
use affect_core::{Context, Error, Result};

#[derive(Clone, Debug)]
pub(crate) struct Encoder(Infallible);

impl Encoder {
    pub fn check_record(_: &str) -> Result<()> {
        Err(unavailable())
    }

    pub fn reopen(_: &str, _: &Context<'_>) -> Result<Self> {
        Err(unavailable())
    }

    pub fn record(&self) -> Result<String> {
        match self.0 {}
    }

    pub fn dimension(&self) -> usize {
        match self.0 {}
    }

    pub fn encode(&self, _: &[&str], _: &Context<'_>) -> Result<Array2<f32>> {
        match self.0 {}
    }
}

fn unavailable() -> Error {
    Error::Invalid("it was trained with an encoder, which needs a build with the feature `encoders`".into())
}
