use std::f64::consts::TAU;

use affect_core::limits::MAX_DENSE_CELLS;
use affect_core::ndarray::Array2;
use affect_core::{Matrix, ModelFile, Predict, Rows, Transform};
use serde::{Deserialize, Serialize};

use crate::glr::Glr;
use crate::scatter::Scatter;
use crate::units::{PRIOR_ROWS, Units};
use crate::{Cluster, Dendrogram, Error, Result, triangle};

/// The clusters that an [`Agglomerative`](crate::Agglomerative) found, each with its Gaussian.
///
/// `predict` assigns a row to its likeliest cluster, given their sizes. `transform` gives the log density of each
/// row under each cluster's Gaussian.
///
/// ```
/// use affect_ahc_glr::{Agglomerative, AgglomerativeModel, Stop, ndarray::array, prelude::*};
///
/// let points = array![[0.0, 0.1], [5.0, 5.2], [0.2, 0.0], [5.1, 4.9]];
/// let model = Agglomerative::new().stop(Stop::Count(2)).fit(&points)?;
/// assert_eq!(model.labels(), [0, 1, 0, 1]);
///
/// let loaded = AgglomerativeModel::from_bytes(&model.to_bytes()?)?;
/// assert_eq!(loaded.predict(&array![[4.0, 4.0], [1.0, 0.0]])?, [1, 0]);
/// # Ok::<(), affect_ahc_glr::Error>(())
/// ```
///
/// # Errors
///
/// Both fail on a matrix of another width or with a number that is not usable, and with [`Error::Row`] for a row so far
/// from the clusters that its density overflows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AgglomerativeModel {
    pub(crate) dendrogram: Dendrogram,
    pub(crate) glr: Glr,
    pub(crate) units: Units,
    /// In `units`.
    pub(crate) clusters: Vec<Cluster>,
}

impl AgglomerativeModel {
    /// The number of clusters.
    pub fn cluster_count(&self) -> usize {
        self.clusters.len()
    }

    /// The cluster that each training row was merged into. Where clusters overlap, `predict` may choose another.
    pub fn labels(&self) -> Vec<usize> {
        self.dendrogram.cut(self.cluster_count()).expect("a valid model has no more clusters than leaves")
    }

    /// The mean of each cluster, one to a row.
    pub fn means(&self) -> Array2<f64> {
        let Units { centre, scale } = &self.units;
        Array2::from_shape_fn((self.cluster_count(), centre.len()), |(cluster, column)| {
            self.clusters[cluster].mean[column] * scale[column] + centre[column]
        })
    }

    /// The whole tree, with the merges past the stop.
    pub fn dendrogram(&self) -> &Dendrogram {
        &self.dendrogram
    }

    /// Calls `visit` with a row's number, a cluster's number and the log density, for one cluster after another.
    fn log_densities(&self, x: Matrix<'_>, visit: &mut dyn FnMut(usize, usize, f64)) -> Result<()> {
        let width = self.units.centre.len();
        let x = self.units.apply(x.check_for_model(width)?.to_dense()?.view());
        let constant = self.units.scale.iter().map(|scale| TAU.ln() + 2.0 * scale.ln()).sum::<f64>();
        let mut gap = Vec::with_capacity(width);
        for (index, cluster) in self.clusters.iter().enumerate() {
            let (lambda, mass) = (self.glr.lambda(cluster.size), self.glr.mass(cluster.size));
            let (inverse, log_determinant) = cluster.scatter.invert(width, lambda);
            let normaliser = constant + self.glr.floor(cluster.size, width) + log_determinant;
            for (row, values) in x.rows().into_iter().enumerate() {
                gap.clear();
                gap.extend(values.iter().zip(&cluster.mean).map(|(value, mean)| value - mean));
                let log_density = -0.5 * (normaliser + inverse.quadratic_form(&gap) * mass / lambda);
                if !log_density.is_finite() || !triangle::dot(&gap, &gap).is_finite() {
                    return Err(Error::row(row, "it is too far from the clusters to have a density"));
                }
                visit(row, index, log_density);
            }
        }
        Ok(())
    }
}

impl<X: Rows + ?Sized> Transform<X> for AgglomerativeModel {
    type Output = Array2<f64>;

    fn transform(&self, x: &X) -> Result<Array2<f64>> {
        let (rows, clusters) = (x.as_matrix().nrows(), self.cluster_count());
        Error::check_at_most("cells for a dense matrix", MAX_DENSE_CELLS, rows.saturating_mul(clusters))?;
        let mut densities = Array2::zeros((rows, clusters));
        self.log_densities(x.as_matrix(), &mut |row, cluster, density| densities[[row, cluster]] = density)?;
        Ok(densities)
    }
}

impl<X: Rows + ?Sized> Predict<X> for AgglomerativeModel {
    type Answer = usize;

    fn predict(&self, x: &X) -> Result<Vec<usize>> {
        let log_sizes: Vec<f64> = self.clusters.iter().map(|cluster| (cluster.size as f64).ln()).collect();
        let mut best = vec![(f64::NEG_INFINITY, 0); x.as_matrix().nrows()];
        self.log_densities(x.as_matrix(), &mut |row, cluster, density| {
            let score = density + log_sizes[cluster];
            if score > best[row].0 {
                best[row] = (score, cluster);
            }
        })?;
        Ok(best.into_iter().map(|(_, cluster)| cluster).collect())
    }
}

impl ModelFile for AgglomerativeModel {
    const KIND: &'static str = "agglomerative";

    fn validate(&self) -> Result<()> {
        let (scale, width) = (&self.units.scale, self.units.centre.len());
        Error::check_at_least("columns", 1, width)?;
        Error::check_count("scales", width, scale.len())?;
        scale.iter().try_for_each(|&scale| Error::check_positive("scale", scale))?;
        if matches!(self.glr, Glr::Prior(rows) if !PRIOR_ROWS.contains(&rows)) {
            return Err(Error::Invalid("the prior is out of range".into()));
        }
        self.dendrogram.validate()?;

        let mut sizes = vec![0; self.cluster_count()];
        self.dendrogram.cut(self.cluster_count())?.into_iter().for_each(|label| sizes[label] += 1);
        for (cluster, size) in self.clusters.iter().zip(sizes) {
            Error::check_count("rows in a cluster", size, cluster.size)?;
            Error::check_count("columns in a mean", width, cluster.width())?;
            let (cells, expected) = match &cluster.scatter {
                Scatter::Factor(cells) => (cells, (cells.len() / width).min(width - 1) * width),
                Scatter::Full(cells) => (cells, triangle::cells(width)),
                Scatter::Diagonal(cells) => (cells, width),
            };
            Error::check_count("cells in a scatter", expected, cells.len())?;
            Error::check_finite("clusters", cluster.mean.iter().chain(cells))?;
        }
        Error::check_finite("means", &self.means())
    }
}
