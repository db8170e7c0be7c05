//! One linear SVM for each block of features.

use affect_core::ndarray::{Array2, s};
use affect_core::{Classify, Context, Error, Fit, Labelled, ModelFile, Result};
use affect_svm::{LinearSvm, LinearSvmModel};
use serde::{Deserialize, Serialize};

use super::Blocks;

#[derive(Serialize, Deserialize)]
pub struct Head(Vec<LinearSvmModel<usize>>);

impl Head {
    /// Rows of weight 0 take no part, which is how folds are made without copies.
    pub fn fit(
        svm: &LinearSvm,
        rows: &Array2<f64>,
        blocks: &Blocks,
        class_of: &[usize],
        weights: &[f64],
    ) -> Result<Self> {
        let context = Context::new().with_weights(weights);
        let fit = |range| svm.fit_with(&rows.slice(s![.., range]), class_of, &context);
        blocks.ranges().map(fit).collect::<Result<_>>().map(Self)
    }

    /// For each block, rows by classes.
    pub fn scores(&self, rows: &Array2<f64>, blocks: &Blocks) -> Result<Vec<Array2<f64>>> {
        self.0.iter().zip(blocks.ranges()).map(|(svm, range)| svm.scores(&rows.slice(s![.., range]))).collect()
    }

    pub fn validate(&self, blocks: &Blocks, classes: usize) -> Result<()> {
        Error::check_count("SVMs", blocks.widths().len(), self.0.len())?;
        self.0.iter().zip(blocks.widths()).try_for_each(|(svm, &width)| {
            svm.validate()?;
            Error::check_count("classes in an SVM", classes, svm.classes().len())?;
            Error::check_count("features in an SVM", width, svm.hyperplanes().weights().ncols())
        })
    }
}
