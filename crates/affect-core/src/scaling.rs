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
    pub fn fit(&self, x: &(impl Rows + ?Sized)) -> Result<ScalerModel> {
        Ok(ScalerModel::measure(x.as_matrix().check_for_fit()?.to_dense()?.view()))
    }
}

impl<X: Rows + ?Sized> Fit<X> for Scaler {
    type Model = ScalerModel;

    fn fit_with(&self, x: &X, (): &(), _: &Context<'_>) -> Result<ScalerModel> {
        self.fit(x)
    }
}

impl ScalerModel {
    /// The mean of each column.
    pub fn means(&self) -> ArrayView1<'_, f64> {
        self.means.view()
    }

    /// The population deviation of each column; exactly 0 for a constant one.
    pub fn deviations(&self) -> ArrayView1<'_, f64> {
        self.deviations.view()
    }

    fn measure(x: ArrayView2<'_, f64>) -> Self {
        // Summing differences from the first row makes the mean of a constant column exact.
        let (rows, first) = (x.nrows() as f64, x.row(0));
        let mut shifts = Array1::<f64>::zeros(x.ncols());
        for row in x.rows() {
            Zip::from(&mut shifts).and(row).and(first).for_each(|sum, value, first| *sum += value - first);
        }
        let means = shifts / rows + first;
        let mut squares = Array1::<f64>::zeros(x.ncols());
        for row in x.rows() {
            Zip::from(&mut squares).and(row).and(&means).for_each(|sum, value, mean| *sum += (value - mean).powi(2));
        }
        // A spread of a few units in the last place is rounding, which scaling would blow up into a signal.
        let deviations = Zip::from(&squares).and(&means).map_collect(|squares, mean| {
            let deviation = (squares / rows).sqrt();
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
pub fn scale_within_groups(x: &(impl Rows + ?Sized), groups: &Groups) -> Result<Array2<f64>> {
    let mut x = x.as_matrix().check_for_fit()?.to_dense()?.into_owned();
    Error::check_count("rows with a group", x.nrows(), groups.ids().len())?;
    for rows in groups.members() {
        let group = x.select(Axis(0), &rows);
        let scaled = ScalerModel::measure(group.view()).apply(group);
        for (&row, values) in rows.iter().zip(scaled.rows()) {
            x.row_mut(row).assign(&values);
        }
    }
    Ok(x)
}
