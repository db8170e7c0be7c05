use affect_core::ndarray::{Array2, ArrayView2, array};
use affect_core::{Classes, Classify, Context, Error, Fit, Label, Labelled, ModelFile, Predict, Result, Rows};
use serde::{Deserialize, Serialize};

use super::hyperplanes::Hyperplanes;
use super::objective::{Loss, Task};
use super::route;
use super::solver::{Solver, solver_setters};
use crate::multiclass::{ClassProblems, ClassWeights, Multiclass};
use crate::problem::row_costs;

/// A linear support vector classifier, for dense or sparse rows.
///
/// It minimises ½‖w‖² + C·Σ loss, as LIBLINEAR's solvers 1 and 3 do. Rows of weight 0 are skipped, so a fold of a
/// large matrix needs no copy.
///
/// ```
/// use affect_svm::{LinearSvm, ndarray::array, prelude::*};
///
/// let x = array![[1.0], [2.0], [4.0], [5.0]];
/// let model = LinearSvm::new().c(100.0).fit(&x, &["calm", "calm", "angry", "angry"])?;
/// assert_eq!(model.predict(&array![[1.5], [4.5]])?, ["calm", "angry"]);
/// assert!(model.converged());
/// # Ok::<(), affect_svm::Error>(())
/// ```
///
/// # Errors
///
/// Beyond [any estimator's causes](Fit::fit), fitting fails if fewer than two classes have a row of some weight, or the
/// model would pass [`MAX_WEIGHTS`](crate::limits::MAX_WEIGHTS). Not reaching the tolerance is no error: see
/// [`LinearSvmModel::converged`].
#[derive(Clone, Debug)]
#[must_use]
pub struct LinearSvm {
    pub(super) c: f64,
    pub(super) class_weights: ClassWeights,
    pub(super) solver: Solver,
    multiclass: Multiclass,
}

impl Default for LinearSvm {
    fn default() -> Self {
        Self {
            c: 1.0,
            class_weights: ClassWeights::default(),
            solver: Solver::new(Task::Classification),
            multiclass: Multiclass::default(),
        }
    }
}

impl LinearSvm {
    /// One-vs-rest with the squared hinge loss, a bias and C = 1.
    pub fn new() -> Self {
        Self::default()
    }

    solver_setters!();

    /// How much each class counts. The default is [`ClassWeights::Uniform`].
    pub fn class_weights(self, class_weights: ClassWeights) -> Self {
        Self { class_weights, ..self }
    }

    /// How classes are split into binary problems. The default is [`Multiclass::OneVsRest`].
    pub fn multiclass(self, multiclass: Multiclass) -> Self {
        Self { multiclass, ..self }
    }
}

impl<X: Rows + ?Sized, L: Label> Fit<X, [L]> for LinearSvm {
    type Model = LinearSvmModel<L>;

    fn fit_with(&self, x: &X, labels: &[L], context: &Context<'_>) -> Result<Self::Model> {
        let x = x.as_matrix().check_for_fit()?;
        let costs = row_costs(self.c, x.nrows(), context)?;
        let (classes, problems) = ClassProblems::new(labels, costs, &self.class_weights, self.multiclass)?;
        let hyperplanes = route::solve(&self.solver, x, &problems, context)?;
        Ok(LinearSvmModel { classes, multiclass: self.multiclass, hyperplanes })
    }
}

/// A fitted [`LinearSvm`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LinearSvmModel<L> {
    classes: Classes<L>,
    multiclass: Multiclass,
    hyperplanes: Hyperplanes,
}

impl<L: Label> LinearSvmModel<L> {
    /// The model whose scores come from `weights` of classes by columns and their `biases`, however those were found.
    ///
    /// Two classes share one hyperplane, so their scores keep only their difference.
    ///
    /// # Errors
    ///
    /// Unless each of two or more `classes` has weights and a bias that fit in single precision.
    pub fn new(classes: Classes<L>, weights: ArrayView2<'_, f64>, biases: &[f64]) -> Result<Self> {
        Error::check_count("rows of weights", classes.len(), weights.nrows())?;
        let hyperplanes = match biases {
            [first, second] if classes.len() == 2 => {
                Hyperplanes::new(array![[-0.5, 0.5]].dot(&weights).view(), &[(second - first) / 2.0])?
            }
            _ => Hyperplanes::new(weights, biases)?,
        };
        let multiclass = Multiclass::OneVsRest;
        multiclass.validate(&classes, hyperplanes.count())?;
        Ok(Self { classes, multiclass, hyperplanes })
    }
}

impl<L> LinearSvmModel<L> {
    /// The weights and biases, in the order of the problems that [`Multiclass`] describes.
    pub fn hyperplanes(&self) -> &Hyperplanes {
        &self.hyperplanes
    }

    /// w·x + b, rows by binary problems.
    ///
    /// # Errors
    ///
    /// As [`Hyperplanes::decision_values`].
    pub fn decision_values(&self, x: &(impl Rows + ?Sized)) -> Result<Array2<f64>> {
        self.hyperplanes.decision_values(x)
    }

    /// The signed distance of each row from each problem's hyperplane.
    ///
    /// # Errors
    ///
    /// As [`Hyperplanes::decision_values`].
    pub fn distances(&self, x: &(impl Rows + ?Sized)) -> Result<Array2<f64>> {
        self.hyperplanes.distances(x)
    }

    /// Whether every problem reached the tolerance. If not, scale the columns, lower C or allow more passes.
    pub fn converged(&self) -> bool {
        self.hyperplanes.converged()
    }
}

impl<L: Label> Labelled for LinearSvmModel<L> {
    type Label = L;

    fn classes(&self) -> &Classes<L> {
        &self.classes
    }
}

impl<X: Rows + ?Sized, L: Label> Classify<X> for LinearSvmModel<L> {
    fn scores(&self, x: &X) -> Result<Array2<f64>> {
        Ok(self.multiclass.scores(self.classes.len(), self.decision_values(x)?))
    }

    fn margins(&self, x: &X) -> Result<Array2<f64>> {
        Ok(self.multiclass.margins(self.classes.len(), self.decision_values(x)?))
    }
}

impl<X: Rows + ?Sized, L: Label> Predict<X> for LinearSvmModel<L> {
    type Answer = L;

    fn predict(&self, x: &X) -> Result<Vec<L>> {
        Ok(self.classes.decide(&self.scores(x)?))
    }
}

impl<L: Label + Serialize> ModelFile for LinearSvmModel<L> {
    const KIND: &'static str = "linear-svm";

    fn class_names(&self) -> Vec<String> {
        self.classes.names()
    }

    fn validate(&self) -> Result<()> {
        self.hyperplanes.validate()?;
        self.multiclass.validate(&self.classes, self.hyperplanes.count())
    }
}
