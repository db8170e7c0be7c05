use affect_core::limits::MAX_MAGNITUDE;
use affect_core::ndarray::{Array1, Array2, ArrayView1, ArrayView2, Axis, concatenate, s};
use affect_core::prelude::*;
use affect_core::{Context, Error, Matrix, Result, Rows, Scaler};
use serde::{Deserialize, Serialize};

use crate::eigen::{self, Eigenpairs};
use crate::limits::MAX_RANK;
use crate::scatter;

/// The share of the largest eigenvalue below which rounding leaves an eigenpair with few digits.
const RESOLUTION: f64 = 1e-9;

/// The share of the cells' sum of squares that is no more than their rounding: some tens of units in the last place.
const NOISE: f64 = 1e-28;

/// Principal component analysis: the orthogonal directions along which the rows vary most.
///
/// ```
/// use affect_pfa::{Pca, ndarray::array, prelude::*};
///
/// let x = array![[0.0, 0.0], [3.0, 4.0], [6.0, 8.0]];
/// let model = Pca::new().components(1).fit(&x)?;
/// assert!((model.explained_variance_ratio()[0] - 1.0).abs() < 1e-12);
/// assert!((model.transform(&x)?[[2, 0]] - 5.0).abs() < 1e-12);
/// # Ok::<(), affect_pfa::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Pca {
    components: Option<usize>,
}

/// The directions that [`Pca`] found. It transforms a row into its coordinates along them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PcaModel {
    means: Array1<f64>,
    components: Array2<f64>,
    variances: Array1<f64>,
    total_variance: f64,
}

impl Pca {
    /// Keeps every component: as many as the rows or the columns, whichever are fewer.
    pub fn new() -> Self {
        Self::default()
    }

    /// Keeps at most that many components.
    pub fn components(self, components: usize) -> Self {
        Self { components: Some(components) }
    }

    /// Finds the components of `x`.
    ///
    /// # Errors
    ///
    /// If [`components`](Self::components) is 0, or `x` has fewer than two rows, no column, a number that is not
    /// usable, or more than [`MAX_RANK`] of both rows and columns. [`Error::Invalid`] if the eigenvalues do not
    /// converge.
    pub fn fit(&self, x: &(impl Rows + ?Sized)) -> Result<PcaModel> {
        self.fit_matrix(x.as_matrix())
    }

    fn fit_matrix(&self, x: Matrix<'_>) -> Result<PcaModel> {
        if self.components == Some(0) {
            return Err(Error::parameter("components", "at least 1", 0));
        }
        let rank = x.nrows().min(x.ncols());
        Error::check_at_least("rows", 2, x.nrows())?;
        Error::check_at_most("rows and columns for principal components", MAX_RANK, rank)?;
        let x = x.to_dense()?;
        let scaler = Scaler::new().fit(&x)?;
        let means = scaler.means().to_owned();
        let count = self.components.map_or(rank, |count| count.min(rank));

        let total = x.nrows() as f64 * scaler.deviations().pow2().sum();
        let noise = NOISE * (total + x.nrows() as f64 * means.dot(&means));
        let varying = scaler.deviations().iter().filter(|&&deviation| deviation > 0.0).count();
        let Eigenpairs { values: squares, vectors: axes } =
            axes(x.view(), &means, count, varying.min(x.nrows() - 1), noise)?;
        let mut components = axes.t().as_standard_layout().into_owned();
        for mut component in components.rows_mut() {
            let largest =
                component.fold(0.0, |largest: f64, &value| if value.abs() > largest.abs() { value } else { largest });
            component *= largest.signum();
        }
        let freedom = (x.nrows() - 1) as f64;
        let variances = squares / freedom;
        Ok(PcaModel { means, components, variances, total_variance: total / freedom })
    }
}

/// The `count` directions along which `x` varies most about its `means`, with their sums of squares. At most `rank` vary at all.
///
/// Beside a huge column or cell, the other directions are lost in the rounding of X'X. They are then sought again in
/// what is left of the rows without the directions found, unless its sum of squares is within `noise`.
fn axes(x: ArrayView2<'_, f64>, means: &Array1<f64>, count: usize, rank: usize, noise: f64) -> Result<Eigenpairs> {
    // X'X and XX' share their eigenvalues, so the smaller one serves.
    let mut pairs = if x.ncols() <= x.nrows() {
        eigen::largest(&scatter::of_columns(x, means), count)?
    } else {
        let centered = &x - means;
        let products = scatter::of_columns(centered.t(), &Array1::zeros(x.nrows()));
        let Eigenpairs { values, vectors } = eigen::largest(&products, count)?;
        Eigenpairs { values, vectors: eigen::orthonormalize(&centered.t().dot(&vectors)) }
    };
    let found = pairs.values.iter().take_while(|&&value| value > RESOLUTION * pairs.values[0]).count();
    pairs.values.slice_mut(s![found..]).fill(0.0);
    if !(1..count.min(rank)).contains(&found) {
        return Ok(pairs);
    }
    let known = pairs.vectors.slice(s![.., ..found]);
    let centered = &x - means;
    let rest = &centered - centered.dot(&known).dot(&known.t());
    if rest.fold(0.0, |sum, value| sum + value * value) > noise {
        let more = axes(rest.view(), &Array1::zeros(x.ncols()), count - found, rank - found, noise)?;
        pairs.vectors = eigen::orthonormalize(&concatenate![Axis(1), known, more.vectors]);
        pairs.values.slice_mut(s![found..]).assign(&more.values);
    }
    Ok(pairs)
}

impl<X: Rows + ?Sized> Fit<X> for Pca {
    type Model = PcaModel;

    fn fit_with(&self, x: &X, (): &(), _: &Context<'_>) -> Result<PcaModel> {
        self.fit(x)
    }
}

impl PcaModel {
    /// One unit vector a row, by falling variance. Each has its largest entry positive.
    pub fn components(&self) -> ArrayView2<'_, f64> {
        self.components.view()
    }

    /// The training mean of each column.
    pub fn means(&self) -> ArrayView1<'_, f64> {
        self.means.view()
    }

    /// The sample variance along each component.
    pub fn explained_variance(&self) -> ArrayView1<'_, f64> {
        self.variances.view()
    }

    /// Each component's share of the total variance; 0 if the rows did not vary.
    pub fn explained_variance_ratio(&self) -> Array1<f64> {
        self.variances.mapv(|variance| if self.total_variance > 0.0 { variance / self.total_variance } else { 0.0 })
    }

    /// The rows that have these coordinates: the inverse of `transform`, less what the dropped components held.
    ///
    /// # Errors
    ///
    /// Unless `coordinates` has a column for each component, and all its numbers are usable.
    pub fn reconstruct(&self, coordinates: &(impl Rows + ?Sized)) -> Result<Array2<f64>> {
        let coordinates = coordinates.as_matrix().check_for_model(self.components.nrows())?.to_dense()?;
        Ok(coordinates.dot(&self.components) + &self.means)
    }
}

impl<X: Rows + ?Sized> Transform<X> for PcaModel {
    type Output = Array2<f64>;

    fn transform(&self, x: &X) -> Result<Array2<f64>> {
        let x = x.as_matrix().check_for_model(self.means.len())?.to_dense()?;
        let mut coordinates = Array2::zeros((x.nrows(), self.components.nrows()));
        let blocks = coordinates.axis_chunks_iter_mut(Axis(0), scatter::BLOCK_ROWS);
        for (mut block, centered) in blocks.zip(scatter::centered_blocks(x.view(), &self.means)) {
            block.assign(&centered.dot(&self.components.t()));
        }
        Ok(coordinates)
    }
}

impl ModelFile for PcaModel {
    const KIND: &'static str = "pca";

    fn validate(&self) -> Result<()> {
        Error::check_count("means", self.components.ncols(), self.means.len())?;
        Error::check_count("variances", self.components.nrows(), self.variances.len())?;
        self.components.as_matrix().check_for_fit()?;
        Error::check_within("means", -MAX_MAGNITUDE..=MAX_MAGNITUDE, &self.means)?;
        Error::check_within("variances", 0.0..=f64::MAX, self.variances.iter().chain([&self.total_variance]))
    }
}
