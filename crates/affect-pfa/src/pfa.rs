use affect_core::ndarray::{Array2, Axis, ShapeBuilder};
use affect_core::prelude::*;
use affect_core::{Context, Error, Matrix, Result, Rows, Scaler};
use fastrand::Rng;
use serde::{Deserialize, Serialize};

use crate::Pca;
use crate::k_means::Partition;

/// Principal feature analysis: picks columns that together hold what the principal components do.
///
/// Each column is described by its absolute loadings on the leading components. K-means groups the columns that
/// load alike, and the one nearest each group's centre is kept. No label is read, and no constant column is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Pfa {
    components: usize,
    features: usize,
    restarts: usize,
    seed: u64,
}

/// The columns that [`Pfa`] picked. It transforms a matrix by keeping only those.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PfaModel {
    width: usize,
    selected: Vec<usize>,
}

impl Default for Pfa {
    fn default() -> Self {
        Self { components: 15, features: 20, restarts: 10, seed: 0 }
    }
}

impl Pfa {
    /// Picks 20 columns from their loadings on 15 components, by the best of 10 k-means runs.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets how many leading components describe a column.
    pub fn components(self, components: usize) -> Self {
        Self { components, ..self }
    }

    /// Sets how many columns to keep. If no more than that vary, all of those are kept.
    pub fn features(self, features: usize) -> Self {
        Self { features, ..self }
    }

    /// Sets how many k-means runs to take the best of.
    pub fn restarts(self, restarts: usize) -> Self {
        Self { restarts, ..self }
    }

    /// Sets the seed of k-means.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Picks columns of `x`.
    ///
    /// # Errors
    ///
    /// If [`components`](Self::components), [`features`](Self::features) or [`restarts`](Self::restarts) is 0, `x` is
    /// empty or holds a number that is not usable, no column varies, or [`Pca::fit`] fails on it.
    pub fn fit(&self, x: &(impl Rows + ?Sized)) -> Result<PfaModel> {
        self.fit_matrix(x.as_matrix(), &Context::new())
    }

    fn fit_matrix(&self, x: Matrix<'_>, context: &Context<'_>) -> Result<PfaModel> {
        for (name, value) in [("components", self.components), ("features", self.features), ("restarts", self.restarts)]
        {
            if value == 0 {
                return Err(Error::parameter(name, "at least 1", value));
            }
        }
        let (x, width) = (x.to_dense()?, x.ncols());
        let scaler = Scaler::new().fit(&x)?;
        let varying: Vec<usize> = (0..width).filter(|&column| scaler.deviations()[column] > 0.0).collect();
        Error::check_at_least("columns that vary", 1, varying.len())?;
        if varying.len() <= self.features {
            return Ok(PfaModel { width, selected: varying });
        }

        let pca = Pca::new().components(self.components).fit(&x)?;
        // A component without variance has an arbitrary direction, which says nothing about the columns.
        // The yardstick is the median column, because one huge cell can be nearly all of the total.
        let mut deviations: Vec<f64> = varying.iter().map(|&column| scaler.deviations()[column]).collect();
        deviations.sort_by(f64::total_cmp);
        let least = 1e-10 * deviations[deviations.len() / 2].powi(2);
        let real = pca.explained_variance().iter().filter(|&&variance| variance > least).count();
        let loadings = Array2::from_shape_fn((varying.len(), real).f(), |(column, component)| {
            pca.components()[[component, varying[column]]].abs()
        });

        let mut rng = Rng::with_seed(self.seed);
        let mut best = Partition::find(loadings.view(), self.features, &mut rng);
        for done in 1..self.restarts {
            context.report("selecting features", done, self.restarts)?;
            let next = Partition::find(loadings.view(), self.features, &mut rng);
            if next.inertia() < best.inertia() {
                best = next;
            }
        }
        let central = (0..self.features).filter_map(|cluster| best.most_central(cluster));
        let mut selected: Vec<usize> = central.map(|column| varying[column]).collect();
        selected.sort_unstable();
        Ok(PfaModel { width, selected })
    }
}

impl<X: Rows + ?Sized> Fit<X> for Pfa {
    type Model = PfaModel;

    fn fit_with(&self, x: &X, (): &(), context: &Context<'_>) -> Result<PfaModel> {
        self.fit_matrix(x.as_matrix(), context)
    }
}

impl PfaModel {
    /// The columns kept, in increasing order.
    pub fn selected(&self) -> &[usize] {
        &self.selected
    }
}

impl<X: Rows + ?Sized> Transform<X> for PfaModel {
    type Output = Array2<f64>;

    fn transform(&self, x: &X) -> Result<Array2<f64>> {
        Ok(x.as_matrix().check_for_model(self.width)?.to_dense()?.select(Axis(1), &self.selected))
    }
}

impl ModelFile for PfaModel {
    const KIND: &'static str = "pfa";

    fn validate(&self) -> Result<()> {
        if self.selected.is_sorted_by(|a, b| a < b) && self.selected.last().is_some_and(|&last| last < self.width) {
            Ok(())
        } else {
            Err(Error::Invalid("the selected columns are not increasing and within the width".into()))
        }
    }
}
