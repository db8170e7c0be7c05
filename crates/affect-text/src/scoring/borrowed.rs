//! Adds a mix of one model's scores to another model that reads texts alike.

use affect_core::ndarray::{Array1, Array2, ArrayView2, Axis, aview1};
use foldhash::HashMap;

use super::Scorer;
use crate::Settings;
use crate::features::{Block, Key};

/// A linear model over the features as they are read.
pub(crate) struct Linear {
    pub keys: Vec<Key>,
    /// Those features by outputs.
    pub weights: Array2<f32>,
    /// The encoder's features by outputs.
    pub encoder_weights: Array2<f32>,
    pub biases: Vec<f64>,
}

/// (the scores of `scorer` + `offsets`) · `mixes`. If the scorer has an encoder, the borrower has the same one.
pub(crate) struct Borrowed<'a> {
    pub scorer: &'a Scorer<()>,
    pub offsets: Array1<f64>,
    pub mixes: ArrayView2<'a, f64>,
}

impl Borrowed<'_> {
    pub fn add_to(&self, linear: &mut Linear, settings: &mut Settings) {
        let mixed = |weights: ArrayView2<'_, f64>| weights.dot(&self.mixes).mapv(|weight| weight as f32);
        let (keys, weights) = self.scorer.weights.of_features();
        let mut weights = mixed(weights.view());
        let mut row_of: HashMap<Key, usize> = keys.iter().copied().zip(0..).collect();
        for (key, mut own) in linear.keys.iter().zip(linear.weights.outer_iter_mut()) {
            if let Some(row) = row_of.remove(key) {
                own += &weights.row(row);
            }
        }
        let new = Vec::from_iter((0..keys.len()).filter(|&row| row_of.contains_key(&keys[row])));
        weights = weights.select(Axis(0), &new);
        linear.keys.extend(new.iter().map(|&row| keys[row]));
        linear.weights = affect_core::ndarray::concatenate![Axis(0), linear.weights, weights];

        if let Some(encoder) = &self.scorer.encoder {
            linear.encoder_weights += &mixed(encoder.matrix(self.offsets.len()));
        }
        let biases = (&aview1(&self.scorer.biases) + &self.offsets).dot(&self.mixes);
        linear.biases = (biases + aview1(&linear.biases)).to_vec();

        // A block that the borrower's own texts had nothing in must still be read.
        for block in Block::ALL.into_iter().filter(|&block| self.scorer.settings.uses(block)) {
            if !settings.uses(block) {
                *settings = settings.weight(block, self.scorer.settings.weight_of(block));
            }
        }
    }
}
