use std::fmt;
use std::sync::Arc;

use affect_core::{Fit, Matrix, Rows};

use crate::limits::MAX_LEAVES;
use crate::screen::Forest;
use crate::search;
use crate::units::Regulariser;
use crate::{
    AgglomerativeModel, Cluster, Context, Covariance, Dendrogram, Error, Groups, InstructionSet, Linkage, Result, Stop,
};

/// Agglomerative clustering: merge the cheapest pair of clusters until one is left.
///
/// [`dendrogram`](Self::dendrogram) gives every merge. [`fit`](Self::fit) also chooses where to stop, and gives a
/// model that assigns new rows.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Agglomerative {
    regulariser: Regulariser,
    covariance: Covariance,
    linkage: Option<Arc<dyn Linkage>>,
    start: Option<Groups>,
    stop: Stop,
    instruction_set: InstructionSet,
}

impl Agglomerative {
    /// The likelihood ratio with full covariances and a ridge of a tenth of each column's variance, from single rows.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds `ridge` to every variance, in the units of the data. This replaces the default ridge, or a prior.
    ///
    /// It should be of the order of the data's variance: 0.1 to 1 on standardised columns. Far below that, one
    /// cluster takes most of the rows; far above, the order of merges becomes Ward's.
    ///
    /// ```
    /// use affect_ahc_glr::{Agglomerative, ndarray::array};
    ///
    /// // Together these points have a variance of 1, and each alone has none.
    /// let dendrogram = Agglomerative::new().ridge(0.5).dendrogram(&array![[-1.0], [1.0]])?;
    /// assert!((dendrogram.merges()[0].cost - f64::ln(1.5 / 0.5)).abs() < 1e-12);
    /// # Ok::<(), affect_ahc_glr::Error>(())
    /// ```
    pub fn ridge(self, ridge: f64) -> Self {
        Self { regulariser: Regulariser::Ridge(ridge), ..self }
    }

    /// Replaces the ridge by a prior that is worth this many `rows`. Two more than the columns is a good choice.
    ///
    /// With ν rows, and the variances of the columns on the diagonal of V, a cluster has the covariance
    /// Σ = (S + νV)/(n + ν) and the score (n + ν)·ln(|Σ|/|V|). Unlike a ridge, the prior fades as a cluster grows.
    /// Costs can be negative. `rows` must be between 0.001 and a million.
    ///
    /// ```
    /// use affect_ahc_glr::{Agglomerative, ndarray::array};
    ///
    /// let dendrogram = Agglomerative::new().prior(3.0).dendrogram(&array![[0.0], [1.0], [8.0], [9.5]])?;
    /// assert_eq!(dendrogram.cut(2)?, [0, 0, 1, 1]);
    /// assert!(dendrogram.merges()[0].cost < 0.0);
    /// # Ok::<(), affect_ahc_glr::Error>(())
    /// ```
    pub fn prior(self, rows: f64) -> Self {
        Self { regulariser: Regulariser::Prior(rows), ..self }
    }

    /// Sets the shape of the Gaussians.
    ///
    /// ```
    /// use affect_ahc_glr::{Agglomerative, Covariance, Groups, ndarray::array};
    ///
    /// // Two strokes of an X differ only in their correlation.
    /// let cross = array![[-1.0, -1.0], [1.0, 1.0], [-1.0, 1.0], [1.0, -1.0]];
    /// let strokes = Agglomerative::new().start_from(Groups::new(&[0, 0, 1, 1]));
    /// assert!(strokes.dendrogram(&cross)?.merges()[0].cost > 1.0);
    /// assert!(strokes.covariance(Covariance::Diagonal).dendrogram(&cross)?.merges()[0].cost < 1e-9);
    /// # Ok::<(), affect_ahc_glr::Error>(())
    /// ```
    pub fn covariance(self, covariance: Covariance) -> Self {
        Self { covariance, ..self }
    }

    /// Merges by another cost than the likelihood ratio. It sees the data in its own units.
    ///
    /// The ridge or prior then shapes only the Gaussians that assign new rows, and [`Stop::Bic`] does not apply.
    pub fn linkage(self, linkage: impl Linkage + 'static) -> Self {
        Self { linkage: Some(Arc::new(linkage)), ..self }
    }

    /// Starts with one cluster for each group of rows, such as the frames of one segment of speech.
    ///
    /// The groups of a [`Context`] are not used for this, as they serve to make folds.
    ///
    /// ```
    /// use affect_ahc_glr::{Agglomerative, Groups, ndarray::array};
    ///
    /// // All three segments have a mean of 0, but the second varies far more.
    /// let frames = array![[-1.0], [1.0], [-9.0], [9.0], [1.2], [-1.2]];
    /// let segments = Groups::new(&["first", "first", "second", "second", "third", "third"]);
    /// let dendrogram = Agglomerative::new().start_from(segments).dendrogram(&frames)?;
    /// assert_eq!(dendrogram.cut(2)?, [0, 0, 1, 1, 0, 0]);
    /// # Ok::<(), affect_ahc_glr::Error>(())
    /// ```
    pub fn start_from(self, groups: Groups) -> Self {
        Self { start: Some(groups), ..self }
    }

    /// Sets where [`fit`](Self::fit) stops.
    pub fn stop(self, stop: Stop) -> Self {
        Self { stop, ..self }
    }

    /// Limits the vector instructions, for tests and benchmarks.
    pub fn instruction_set(self, instruction_set: InstructionSet) -> Self {
        Self { instruction_set, ..self }
    }

    /// Merges the rows of `x` until one cluster is left.
    ///
    /// # Errors
    ///
    /// If `x` is empty, holds a number that is not usable, or makes more than [`MAX_LEAVES`] leaves; the [starting
    /// groups](Self::start_from) cover another number of rows; the [`ridge`](Self::ridge) or [`prior`](Self::prior) is
    /// out of range, or the ridge is [too small](crate::limits::MAX_SPREAD) for the data; or a
    /// [`linkage`](Self::linkage) gives a cost that is not finite.
    pub fn dendrogram(&self, x: &(impl Rows + ?Sized)) -> Result<Dendrogram> {
        self.dendrogram_with(x, &Context::new())
    }

    /// As [`dendrogram`](Self::dendrogram), reporting to the callback of `context`, which may cancel.
    ///
    /// # Errors
    ///
    /// As [`dendrogram`](Self::dendrogram), and [`Error::Cancelled`] if the callback breaks.
    pub fn dendrogram_with(&self, x: &(impl Rows + ?Sized), context: &Context<'_>) -> Result<Dendrogram> {
        self.agglomerate(x.as_matrix(), &self.leaves(x.as_matrix())?, context)
    }

    /// Clusters the rows of `x` as far as the [`stop`](Self::stop).
    ///
    /// # Errors
    ///
    /// As [`dendrogram`](Self::dendrogram), and [`Error::Parameter`] for a [`Stop`] that cannot be used: a count that
    /// is not from 1 to the number of leaves, a cost that is NaN, or BIC with a linkage or with a weight that is not
    /// above 0.
    pub fn fit(&self, x: &(impl Rows + ?Sized)) -> Result<AgglomerativeModel> {
        self.fit_matrix(x.as_matrix(), &Context::new())
    }

    /// The leaf of each row.
    fn leaves(&self, x: Matrix<'_>) -> Result<Groups> {
        Error::check_at_most("leaves to cluster", MAX_LEAVES, self.start.as_ref().map_or(x.nrows(), Groups::count))?;
        let leaves = self.start.clone().unwrap_or_else(|| Groups::new(&Vec::from_iter(0..x.nrows())));
        Error::check_count("rows with a group", x.check_for_fit()?.nrows(), leaves.ids().len())?;
        Ok(leaves)
    }

    fn agglomerate(&self, x: Matrix<'_>, leaves: &Groups, context: &Context<'_>) -> Result<Dendrogram> {
        let x = x.to_dense()?;
        let forest = match &self.linkage {
            Some(linkage) => {
                let forest = Forest::new(Cluster::of_groups(x.view(), leaves, self.covariance));
                search::by_linkage(forest, &**linkage, context)?
            }
            None => {
                let (glr, _, scaled) = self.regulariser.prepare(x.view())?;
                let forest = Forest::new(Cluster::of_groups(scaled.view(), leaves, self.covariance));
                drop(scaled);
                search::by_glr(forest, glr, self.instruction_set, context)?
            }
        };
        Ok(Dendrogram { merges: forest.merges, leaf_of_row: leaves.ids().to_vec() })
    }

    fn fit_matrix(&self, x: Matrix<'_>, context: &Context<'_>) -> Result<AgglomerativeModel> {
        let leaves = self.leaves(x)?;
        self.stop.check(leaves.count())?;
        if self.linkage.is_some() && matches!(self.stop, Stop::Bic(_)) {
            return Err(Error::parameter("stop", "a count or a cost when a linkage is set", "BIC"));
        }
        let (glr, units, scaled) = self.regulariser.prepare(x.to_dense()?.view())?;
        let dendrogram = self.agglomerate(x, &leaves, context)?;
        let labels = dendrogram.cut(self.stop.count(&dendrogram, self.covariance, x.ncols()))?;
        let clusters = Cluster::of_groups(scaled.view(), &Groups::new(&labels), self.covariance);
        Ok(AgglomerativeModel { dendrogram, glr, units, clusters })
    }
}

impl<X: Rows + ?Sized> Fit<X> for Agglomerative {
    type Model = AgglomerativeModel;

    fn fit_with(&self, x: &X, (): &(), context: &Context<'_>) -> Result<AgglomerativeModel> {
        self.fit_matrix(x.as_matrix(), context)
    }
}

impl fmt::Debug for dyn Linkage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Linkage")
    }
}
