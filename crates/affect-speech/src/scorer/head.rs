//! What is fitted to the training rows themselves.

use affect_core::ndarray::{Array1, Array2, Axis, concatenate, s};
use affect_core::{Classes, Classify, Context, Error, Fit, Labelled, ModelFile, Result};
use affect_svm::{LinearSvm, LinearSvmModel};
use serde::{Deserialize, Serialize};

use super::novelty::Familiar;
use super::standard::{Standard, ranges};

#[derive(Serialize, Deserialize)]
pub struct Heads {
    pub alone: Head,
    /// `None` if training had too few speakers with varied emotions; `alone` then takes the relative rows too.
    pub relative: Option<Head>,
    pub familiar: Familiar,
}

/// One linear SVM for each block of features, or one model of them all.
#[derive(Serialize, Deserialize)]
pub struct Head(Vec<LinearSvmModel<usize>>);

impl Heads {
    /// The scores of `relative` rows. With a head of their own, they follow the scores of the same rows heard `alone`.
    pub fn pooled_scores(&self, alone: &Array2<f64>, relative: &Array2<f64>) -> Result<Array2<f64>> {
        match &self.relative {
            Some(head) => Ok(concatenate![Axis(1), *alone, head.scores(relative)?]),
            None => self.alone.scores(relative),
        }
    }

    /// The number of SVMs behind the [`pooled_scores`](Self::pooled_scores).
    pub fn pooled_sources(&self) -> usize {
        self.alone.sources() + self.relative.as_ref().map_or(0, Head::sources)
    }

    pub fn validate(&self, standard: &Standard, classes: usize) -> Result<()> {
        self.alone.validate(&standard.widths, classes)?;
        self.relative.iter().try_for_each(|head| head.validate(&standard.relative_widths(), classes))?;
        self.familiar.validate(standard)
    }
}

impl Head {
    pub fn fit(
        svm: &LinearSvm,
        rows: &Array2<f64>,
        widths: &[usize],
        class_of: &[usize],
        context: &Context<'_>,
    ) -> Result<Self> {
        let fit = |block| svm.fit_with(&rows.slice(s![.., block]), class_of, context);
        ranges(widths).map(fit).collect::<Result<_>>().map(Self)
    }

    /// The head with these `weights` of classes by columns, and `biases`.
    pub fn whole(weights: &Array2<f64>, biases: &Array1<f64>) -> Result<Self> {
        let (classes, _) = Classes::encode(&Vec::from_iter(0..biases.len()))?;
        Ok(Self(vec![LinearSvmModel::new(classes, weights.view(), &biases.to_vec())?]))
    }

    /// The number of its models, each a source of scores.
    pub fn sources(&self) -> usize {
        self.0.len()
    }

    /// Columns by classes, which must be over two: the weights of the sum of the scores, each times its `factors`.
    pub fn fused_weights(&self, factors: &[f64]) -> Array2<f64> {
        let mut fused = Array2::zeros((0, self.0[0].classes().len()));
        for (svm, factor) in self.0.iter().zip(factors) {
            fused = concatenate![Axis(0), fused, svm.hyperplanes().weights().t().mapv(f64::from) * *factor];
        }
        fused
    }

    /// The scores of each block side by side, each with a column for every class.
    pub fn scores(&self, rows: &Array2<f64>) -> Result<Array2<f64>> {
        let widths = Vec::from_iter(self.0.iter().map(|svm| svm.hyperplanes().weights().ncols()));
        let mut scores = Array2::zeros((rows.nrows(), 0));
        for (svm, block) in self.0.iter().zip(ranges(&widths)) {
            scores.append(Axis(1), svm.scores(&rows.slice(s![.., block]))?.view()).map_err(Error::stage)?;
        }
        Ok(scores)
    }

    fn validate(&self, widths: &[usize], classes: usize) -> Result<()> {
        let whole = [widths.iter().sum()];
        let widths = if self.sources() == 1 { &whole } else { widths };
        Error::check_count("SVMs", widths.len(), self.0.len())?;
        self.0.iter().zip(widths).try_for_each(|(svm, &width)| {
            svm.validate()?;
            Error::check_count("classes in an SVM", classes, svm.classes().len())?;
            Error::check_count("features in an SVM", width, svm.hyperplanes().weights().ncols())
        })
    }
}
