use std::path::PathBuf;
use std::time::Duration;

use affect_benches::npy;
use affect_core::Dense;
use affect_core::ndarray::{Axis, aview1, concatenate, s};
use affect_pfa::Pca;
use affect_svm::prelude::*;
use affect_svm::{Hyperplanes, LinearSvm, LinearSvr};
use anyhow::{Context, Result, ensure};

use crate::report::{timed, warn_unless};

/// Fits a linear model to dense rows at its defaults, and writes its weights, one function to a row
#[derive(clap::Args)]
pub struct Arguments {
    model: Model,
    /// A .npy matrix of float64, one point to a row, with its class or target in the last column
    points: PathBuf,
    /// The .npy file to write
    out: PathBuf,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Model {
    /// A linear SVM; the last weight is the bias
    Svm,
    /// A linear SVR; the last weight is the bias
    Svr,
    /// Ten principal components
    Pca,
}

impl Arguments {
    pub fn run(self) -> Result<Duration> {
        let table: Dense = npy::read(&self.points)?;
        ensure!(table.ncols() > 1, "{} needs a column of points and one of targets", self.points.display());
        let points = table.slice(s![.., ..-1]).as_standard_layout().into_owned();
        let targets = table.slice(s![.., -1]).to_vec();
        let classes = Vec::from_iter(targets.iter().map(|&target| target as i64));
        let (weights, elapsed) = timed(|| match self.model {
            Model::Svm => LinearSvm::new().fit(&points, &classes).map(|model| with_biases(model.hyperplanes())),
            Model::Svr => LinearSvr::new().fit(&points, &targets).map(|model| with_biases(model.hyperplanes())),
            Model::Pca => Pca::new().components(10).fit(&points).map(|model| model.components().to_owned()),
        });
        npy::write(&self.out, &weights.with_context(|| format!("cannot fit to {}", self.points.display()))?)?;
        Ok(elapsed)
    }
}

fn with_biases(hyperplanes: &Hyperplanes) -> Dense {
    warn_unless(hyperplanes.converged());
    concatenate![Axis(1), hyperplanes.weights().mapv(f64::from), aview1(hyperplanes.biases()).insert_axis(Axis(1))]
}
