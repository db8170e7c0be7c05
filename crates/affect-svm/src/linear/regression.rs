use affect_core::limits::MAX_MAGNITUDE;
use affect_core::{Context, Error, Fit, Matrix, ModelFile, Predict, Result, Rows};
use serde::{Deserialize, Serialize};

use super::hyperplanes::Hyperplanes;
use super::objective::{Loss, Task};
use super::route;
use super::solver::{Solver, solver_setters};
use crate::problem::{Problems, Term, check_target, common_length, row_costs};

/// Linear support vector regression, for dense or sparse rows.
///
/// It minimises ½‖w‖² + C·Σ loss(max(0, |error| − ε)), as LIBLINEAR's solvers 12 and 13 do. With a bias, the targets
/// are centred first, so that the penalty draws predictions towards their mean and not towards 0.
///
/// ```
/// use affect_svm::{LinearSvr, ndarray::array, prelude::*};
///
/// let model = LinearSvr::new().c(100.0).fit(&array![[-1.0], [0.0], [1.0]], &[40.0, 50.0, 60.0])?;
/// assert!((model.predict(&array![[2.0]])?[0] - 70.0).abs() < 0.2);
/// # Ok::<(), affect_svm::Error>(())
/// ```
///
/// # Errors
///
/// Beyond [any estimator's causes](Fit::fit), fitting fails if [`epsilon`](Self::epsilon) is negative, a target is NaN
/// or beyond ±[`MAX_MAGNITUDE`], or the model would pass [`MAX_WEIGHTS`](crate::limits::MAX_WEIGHTS).
#[derive(Clone, Debug)]
#[must_use]
pub struct LinearSvr {
    c: f64,
    solver: Solver,
}

impl Default for LinearSvr {
    fn default() -> Self {
        Self { c: 1.0, solver: Solver::new(Task::Regression { epsilon: 0.0 }) }
    }
}

impl LinearSvr {
    /// The squared loss with ε = 0, a bias and C = 1, which is ridge regression.
    pub fn new() -> Self {
        Self::default()
    }

    solver_setters!();

    /// The size of error that costs nothing, in the units of the targets. The default is 0.
    pub fn epsilon(mut self, epsilon: f64) -> Self {
        self.solver.objective.task = Task::Regression { epsilon };
        self
    }

    fn solve<R: AsRef<[f64]> + Sync>(
        &self,
        x: Matrix<'_>,
        targets: &[R],
        context: &Context<'_>,
    ) -> Result<Hyperplanes> {
        let epsilon = self.solver.objective.epsilon();
        if !(0.0..=MAX_MAGNITUDE).contains(&epsilon) {
            return Err(Error::parameter("epsilon", format!("between 0 and {MAX_MAGNITUDE:e}"), epsilon));
        }
        let x = x.check_for_fit()?;
        let problems = TargetProblems::new(targets, row_costs(self.c, x.nrows(), context)?, self.solver.bias)?;
        let mut hyperplanes = route::solve(&self.solver, x, &problems, context)?;
        hyperplanes.shift_biases(&problems.centres);
        Ok(hyperplanes)
    }
}

impl<X: Rows + ?Sized> Fit<X, [f64]> for LinearSvr {
    type Model = LinearSvrModel;

    fn fit_with(&self, x: &X, targets: &[f64], context: &Context<'_>) -> Result<LinearSvrModel> {
        Ok(LinearSvrModel { hyperplanes: self.solve(x.as_matrix(), targets.as_chunks::<1>().0, context)? })
    }
}

/// A [`LinearSvr`] for each of several targets, all trained in shared passes over the rows.
///
/// ```
/// use affect_svm::{LinearSvr, MultiTargetSvr, ndarray::array, prelude::*};
///
/// let joy_and_fear = [[10.0, 80.0], [90.0, 20.0]];
/// let model = MultiTargetSvr::new(LinearSvr::new()).fit(&array![[-1.0], [1.0]], &joy_and_fear)?;
/// let intensities = &model.predict(&array![[1.0]])?[0];
/// assert!(intensities[0] > 80.0 && intensities[1] < 30.0);
/// # Ok::<(), affect_svm::Error>(())
/// ```
///
/// # Errors
///
/// Fitting fails as for [`LinearSvr`], and unless all rows have the same number of targets, from 1 to
/// [`MAX_CLASSES`](crate::limits::MAX_CLASSES).
#[derive(Clone, Debug, Default)]
pub struct MultiTargetSvr {
    svr: LinearSvr,
}

impl MultiTargetSvr {
    /// Trains each target with the settings of `svr`.
    pub fn new(svr: LinearSvr) -> Self {
        Self { svr }
    }
}

impl<X: Rows + ?Sized, R: AsRef<[f64]> + Sync> Fit<X, [R]> for MultiTargetSvr {
    type Model = MultiTargetSvrModel;

    fn fit_with(&self, x: &X, targets: &[R], context: &Context<'_>) -> Result<MultiTargetSvrModel> {
        Ok(MultiTargetSvrModel { hyperplanes: self.svr.solve(x.as_matrix(), targets, context)? })
    }
}

struct TargetProblems<'a, R> {
    targets: &'a [R],
    row_costs: Vec<f64>,
    centres: Vec<f64>,
}

impl<'a, R: AsRef<[f64]>> TargetProblems<'a, R> {
    fn new(targets: &'a [R], row_costs: Vec<f64>, centre: bool) -> Result<Self> {
        Error::check_count("rows of targets", row_costs.len(), targets.len())?;
        let mut centres = vec![0.0; common_length("targets in a row", targets)?];
        let total: f64 = row_costs.iter().sum();
        for (row, (targets, cost)) in targets.iter().zip(&row_costs).enumerate() {
            for (mean, &target) in centres.iter_mut().zip(targets.as_ref()) {
                check_target(row, target)?;
                if centre && *cost > 0.0 {
                    *mean += target * cost / total;
                }
            }
        }
        Ok(Self { targets, row_costs, centres })
    }
}

impl<R: AsRef<[f64]> + Sync> Problems for TargetProblems<'_, R> {
    fn count(&self) -> usize {
        self.centres.len()
    }

    fn row_count(&self) -> usize {
        self.row_costs.len()
    }

    fn term(&self, problem: usize, row: usize) -> Option<Term> {
        Term::new(row, self.targets[row].as_ref()[problem] - self.centres[problem], self.row_costs[row])
    }
}

/// A fitted [`LinearSvr`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LinearSvrModel {
    hyperplanes: Hyperplanes,
}

impl LinearSvrModel {
    /// The one row of weights, and the bias.
    pub fn hyperplanes(&self) -> &Hyperplanes {
        &self.hyperplanes
    }
}

impl<X: Rows + ?Sized> Predict<X> for LinearSvrModel {
    type Answer = f64;

    fn predict(&self, x: &X) -> Result<Vec<f64>> {
        Ok(self.hyperplanes.decision_values(x)?.into_iter().collect())
    }
}

impl ModelFile for LinearSvrModel {
    const KIND: &'static str = "linear-svr";

    fn validate(&self) -> Result<()> {
        self.hyperplanes.validate()?;
        Error::check_count("hyperplanes", 1, self.hyperplanes.count())
    }
}

/// A fitted [`MultiTargetSvr`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MultiTargetSvrModel {
    hyperplanes: Hyperplanes,
}

impl MultiTargetSvrModel {
    /// The weights and bias of each target. Their decision values are the predictions, as a matrix.
    pub fn hyperplanes(&self) -> &Hyperplanes {
        &self.hyperplanes
    }
}

impl<X: Rows + ?Sized> Predict<X> for MultiTargetSvrModel {
    type Answer = Vec<f64>;

    fn predict(&self, x: &X) -> Result<Vec<Vec<f64>>> {
        Ok(self.hyperplanes.decision_values(x)?.outer_iter().map(|row| row.to_vec()).collect())
    }
}

impl ModelFile for MultiTargetSvrModel {
    const KIND: &'static str = "multi-target-svr";

    fn validate(&self) -> Result<()> {
        self.hyperplanes.validate()
    }
}
