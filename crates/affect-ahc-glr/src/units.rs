use affect_core::Scaler;
use affect_core::ndarray::{Array1, Array2, ArrayView2};
use serde::{Deserialize, Serialize};

use crate::glr::Glr;
use crate::limits::MAX_SPREAD;
use crate::{Error, Result};

/// The default ridge, as a share of each column's variance.
const RELATIVE_RIDGE: f64 = 0.1;

/// The range of a prior's strength, in rows.
pub(crate) const PRIOR_ROWS: std::ops::RangeInclusive<f64> = 1e-3..=1e6;

/// What keeps the covariance of a small cluster from being singular.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) enum Regulariser {
    #[default]
    RelativeRidge,
    Ridge(f64),
    Prior(f64),
}

/// A shift and a scale for each column, which centre the data and turn the regularising matrix into I.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Units {
    pub(crate) centre: Array1<f64>,
    pub(crate) scale: Array1<f64>,
}

impl Regulariser {
    /// The cost, the units that it works in, and `x` in those units.
    pub(crate) fn prepare(self, x: ArrayView2<'_, f64>) -> Result<(Glr, Units, Array2<f64>)> {
        let columns = Scaler::new().fit(&x)?;
        let deviations = columns.deviations().mapv(|deviation| if deviation > 0.0 { deviation } else { 1.0 });
        let (glr, scale) = match self {
            Self::RelativeRidge => (Glr::Ridge, deviations * RELATIVE_RIDGE.sqrt()),
            Self::Ridge(ridge) => {
                Error::check_positive("ridge", ridge)?;
                (Glr::Ridge, Array1::from_elem(x.ncols(), ridge.sqrt()))
            }
            Self::Prior(rows) if PRIOR_ROWS.contains(&rows) => (Glr::Prior(rows), deviations),
            Self::Prior(rows) => {
                let expected = format!("between {} and {:e} rows", PRIOR_ROWS.start(), PRIOR_ROWS.end());
                return Err(Error::parameter("prior", expected, rows));
            }
        };
        let units = Units { centre: columns.means().to_owned(), scale };
        let scaled = units.apply(x);
        if let Self::Ridge(ridge) = self
            && let Some(((row, column), _)) = scaled.indexed_iter().find(|(_, value)| value.abs() > MAX_SPREAD)
        {
            let least = ((x[[row, column]] - units.centre[column]) / MAX_SPREAD).powi(2);
            let expected = format!("above {least:.1e} not to vanish beside the value in row {row}, column {column}");
            return Err(Error::parameter("ridge", expected, ridge));
        }
        Ok((glr, units, scaled))
    }
}

impl Units {
    pub(crate) fn apply(&self, x: ArrayView2<'_, f64>) -> Array2<f64> {
        (&x - &self.centre) / &self.scale
    }
}
