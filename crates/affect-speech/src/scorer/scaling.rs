//! Z-normalisation that bears with outliers, missing bands and few rows.

use affect_core::ndarray::{Array1, Array2, Axis, Zip};
use affect_core::{Error, Result};
use serde::{Deserialize, Serialize};

use super::Blocks;

/// The most deviations that a value may lie from the mean, so that no one feature can decide an answer.
const CLIP: f64 = 4.0;

/// How many utterances the population's variance is worth beside a speaker's own.
const PRIOR_UTTERANCES: f64 = 10.0;

/// A spread under this share of the mean is the rounding of single precision.
const ROUNDING: f64 = 1e-6;

#[derive(Serialize, Deserialize)]
pub struct Scaling {
    pub means: Array1<f32>,
    /// One over each deviation; 0 for a column that says nothing.
    scales: Array1<f32>,
}

impl Scaling {
    /// By the weighted statistics of `rows`, in which NaN is a missing value.
    pub fn of_population(rows: &Array2<f64>, weights: &[f64]) -> Self {
        let mean_of = |term: &dyn Fn(usize, f64) -> f64| {
            let mut sums = vec![(0.0, 0.0); rows.ncols()];
            for (row, &weight) in rows.outer_iter().zip(weights) {
                for (column, &value) in row.iter().enumerate().filter(|(_, value)| !value.is_nan()) {
                    sums[column] = (sums[column].0 + weight * term(column, value), sums[column].1 + weight);
                }
            }
            Array1::from_iter(sums.into_iter().map(|(sum, total)| if total > 0.0 { sum / total } else { 0.0 }))
        };
        let means = mean_of(&|_, value| value);
        let deviations = mean_of(&|column, value| (value - means[column]).powi(2)).mapv_into(f64::sqrt);
        let scales = Zip::from(&means).and(&deviations).map_collect(|mean, &deviation| {
            let scale = deviation.recip() as f32;
            if deviation > ROUNDING * mean.abs() && scale.is_finite() { scale } else { 0.0 }
        });
        Self { means: means.mapv(|mean| mean as f32), scales }
    }

    /// By one speaker's standard `rows`, with variances shrunk towards the population's.
    pub fn of_speaker(rows: &Array2<f64>, blocks: &Blocks) -> Self {
        let count = rows.nrows() as f64;
        let means = rows.sum_axis(Axis(0)) / count;
        let mut squares = blocks.deviations().mapv_into(|deviation| PRIOR_UTTERANCES * deviation * deviation);
        for row in rows.outer_iter() {
            Zip::from(&mut squares).and(row).and(&means).for_each(|sum, value, mean| *sum += (value - mean).powi(2));
        }
        let scales = squares.mapv(|squares| ((count - 1.0 + PRIOR_UTTERANCES) / squares).sqrt() as f32);
        Self { means: means.mapv(|mean| mean as f32), scales }
    }

    /// Centres each column and gives it its deviation among `blocks`. A missing value becomes the mean.
    pub fn apply(&self, mut rows: Array2<f64>, blocks: &Blocks) -> Array2<f64> {
        let deviations = blocks.deviations();
        for row in rows.outer_iter_mut() {
            Zip::from(row).and(&self.means).and(&self.scales).and(&deviations).for_each(|value, &mean, &scale, to| {
                let standard = (*value - f64::from(mean)) * f64::from(scale);
                *value = if standard.is_nan() { 0.0 } else { standard.clamp(-CLIP, CLIP) * to };
            });
        }
        rows
    }

    pub fn validate(&self, width: usize) -> Result<()> {
        Error::check_count("means", width, self.means.len())?;
        Error::check_count("scales", width, self.scales.len())?;
        Error::check_finite("means and scales", self.means.iter().chain(&self.scales))
    }
}
