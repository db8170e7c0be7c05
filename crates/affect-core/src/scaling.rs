use ndarray::{Array1, Array2, ArrayView1, ArrayView2, Axis, Zip};
use serde::{Deserialize, Serialize};

use crate::limits::MAX_MAGNITUDE;
use crate::{Context, Error, Fit, Groups, ModelFile, Result, Rows, Transform};

/// Dividing by less than this could overflow.
const MIN_DEVIATION: f64 = 1e-150;

/// Z-normalisation: each column less its training mean, over its population deviation.
///
/// A column that was constant in training is only centred.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Scaler;

/// The column means and deviations that a [`Scaler`] found.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ScalerModel {
    means: Array1<f64>,
    deviations: Array1<f64>,
}

impl Scaler {
    /// A scaler. It has no parameters.
    pub fn new() -> Self {
        Self
    }

    /// Measures each column of `x`.
    ///
    /// # Errors
    ///
    /// If `x` is empty, or holds a number that is not usable.
    pub fn fit(&self, x: &(impl Rows + ?Sized)) -> Result<ScalerModel> {
        let x = x.as_matrix().check_for_fit()?.to_dense()?;
        Ok(ScalerModel::measure(x.view(), &vec![1.0; x.nrows()]))
    }

    /// Measures each column of `x`, where NaN is a missing value and each row counts as much as its weight.
    ///
    /// # Errors
    ///
    /// Unless there is a usable weight for each row, and all values that are there are usable.
    pub fn fit_with_gaps(&self, x: ArrayView2<'_, f64>, weights: &[f64]) -> Result<ScalerModel> {
        Context::new().with_weights(weights).weights(x.nrows())?;
        let model = ScalerModel::measure(x, weights);
        model.validate()?;
        Ok(model)
    }
}

impl<X: Rows + ?Sized> Fit<X> for Scaler {
    type Model = ScalerModel;

    fn fit_with(&self, x: &X, (): &(), _: &Context<'_>) -> Result<ScalerModel> {
        self.fit(x)
    }
}

impl ScalerModel {
    /// The scaler with these means and deviations.
    ///
    /// # Errors
    ///
    /// Unless there are as many of each, all usable, and no deviation is negative.
    pub fn new(means: Array1<f64>, deviations: Array1<f64>) -> Result<Self> {
        let model = Self { means, deviations };
        model.validate()?;
        Ok(model)
    }

    /// The mean of each column.
    pub fn means(&self) -> ArrayView1<'_, f64> {
        self.means.view()
    }

    /// The population deviation of each column; exactly 0 for a constant one.
    pub fn deviations(&self) -> ArrayView1<'_, f64> {
        self.deviations.view()
    }

    /// How many deviations each value lies from its mean, up to `limit` either way, so that no one column can
    /// outweigh the rest. A missing value (NaN), and any in a column that was constant, becomes 0.
    ///
    /// # Errors
    ///
    /// If `x` has another number of columns.
    pub fn clipped(&self, mut x: Array2<f64>, limit: f64) -> Result<Array2<f64>> {
        Error::check_count("columns", self.means.len(), x.ncols())?;
        for row in x.rows_mut() {
            Zip::from(row).and(&self.means).and(&self.deviations).for_each(|value, mean, deviation| {
                let standard = (*value - mean) / deviation;
                *value = if standard.is_finite() { standard.min(limit).max(-limit) } else { 0.0 };
            });
        }
        Ok(x)
    }

    fn measure(x: ArrayView2<'_, f64>, weights: &[f64]) -> Self {
        // The second pass takes out the rounding of the first, which makes the mean of a constant column exact.
        let rough = weighted_means(x, weights, &Array1::zeros(x.ncols()), |difference| difference);
        let means = weighted_means(x, weights, &rough, |difference| difference) + rough;
        let variances = weighted_means(x, weights, &means, |difference| difference * difference);
        // A spread of a few units in the last place is rounding, which scaling would blow up into a signal.
        let deviations = Zip::from(&variances).and(&means).map_collect(|variance, mean| {
            let deviation = variance.sqrt();
            if deviation > MIN_DEVIATION.max(4.0 * f64::EPSILON * mean.abs()) { deviation } else { 0.0 }
        });
        Self { means, deviations }
    }

    fn apply(&self, mut x: Array2<f64>) -> Array2<f64> {
        Zip::from(&mut x).and_broadcast(&self.means).and_broadcast(&self.deviations).for_each(
            |value, mean, &deviation| {
                *value = (*value - mean) / if deviation > 0.0 { deviation } else { 1.0 };
            },
        );
        x
    }
}

/// For each column, the mean of `term` of its values' differences from its centre. It is 0 where all are missing.
fn weighted_means(
    x: ArrayView2<'_, f64>,
    weights: &[f64],
    centres: &Array1<f64>,
    term: impl Fn(f64) -> f64,
) -> Array1<f64> {
    let mut sums = Array1::<f64>::zeros(x.ncols());
    let mut totals = Array1::<f64>::zeros(x.ncols());
    for (row, &weight) in x.outer_iter().zip(weights) {
        Zip::from(&mut sums).and(&mut totals).and(row).and(centres).for_each(|sum, total, value, centre| {
            *sum += if value.is_nan() { 0.0 } else { weight * term(value - centre) };
            *total += if value.is_nan() { 0.0 } else { weight };
        });
    }
    Zip::from(&sums).and(&totals).map_collect(|sum, &total| if total > 0.0 { sum / total } else { 0.0 })
}

impl<X: Rows + ?Sized> Transform<X> for ScalerModel {
    type Output = Array2<f64>;

    fn transform(&self, x: &X) -> Result<Array2<f64>> {
        Ok(self.apply(x.as_matrix().check_for_model(self.means.len())?.to_dense()?.into_owned()))
    }
}

impl ModelFile for ScalerModel {
    const KIND: &'static str = "scaler";

    fn validate(&self) -> Result<()> {
        Error::check_at_least("columns", 1, self.means.len())?;
        Error::check_count("deviations", self.means.len(), self.deviations.len())?;
        Error::check_within("means", -MAX_MAGNITUDE..=MAX_MAGNITUDE, &self.means)?;
        Error::check_within("deviations", MIN_DEVIATION..=f64::MAX, self.deviations.iter().filter(|&&d| d != 0.0))
    }
}

/// Z-normalises the rows of each group, such as a speaker, by that group's own means and deviations.
///
/// No label is read, so this may precede cross-validation over groups. A group of one row becomes zeros.
///
/// ```
/// use affect_core::{Groups, ndarray::array, scale_within_groups};
///
/// let pitch = array![[100.0], [120.0], [200.0], [260.0]];
/// let scaled = scale_within_groups(&pitch, &Groups::new(&["abe", "abe", "mia", "mia"]))?;
/// assert_eq!(scaled, array![[-1.0], [1.0], [-1.0], [1.0]]);
/// # Ok::<(), affect_core::Error>(())
/// ```
///
/// # Errors
///
/// If `x` is empty, holds a number that is not usable or is too large to [make dense](crate::Matrix::to_dense), or
/// `groups` covers another number of rows.
pub fn scale_within_groups(x: &(impl Rows + ?Sized), groups: &Groups) -> Result<Array2<f64>> {
    let mut x = x.as_matrix().check_for_fit()?.to_dense()?.into_owned();
    Error::check_count("rows with a group", x.nrows(), groups.ids().len())?;
    for rows in groups.members() {
        let group = x.select(Axis(0), &rows);
        let scaled = ScalerModel::measure(group.view(), &vec![1.0; rows.len()]).apply(group);
        for (&row, values) in rows.iter().zip(scaled.rows()) {
            x.row_mut(row).assign(&values);
        }
    }
    Ok(x)
}
