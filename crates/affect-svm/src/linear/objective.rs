//! The objective that classification and regression share, and the exact step along one dual variable.
//!
//! The primal is ½‖w‖² + Σ cost · loss(slack). With w = Σ β·x, where β carries the row's sign, the dual is
//! Σ (target·β − ε|β| − ½·ridge·β²) − ½‖w‖², with each β in a box.

use crate::problem::Term;

/// What a row pays for its slack: how far it falls short of the margin, or in regression misses its target.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Loss {
    /// The slack squared, as in LIBLINEAR's default. It converges in fewer passes.
    #[default]
    SquaredHinge,
    /// The slack itself, as in the classical SVM. Outliers pull less.
    Hinge,
}

/// What the targets mean.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Task {
    /// A row should reach its target of 1 or -1, and may overshoot it.
    Classification,
    /// A row should come within `epsilon` of its target.
    Regression { epsilon: f64 },
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Objective {
    pub task: Task,
    pub loss: Loss,
}

/// The outcome of optimising one dual variable.
pub(super) struct Step {
    /// Its new value.
    pub dual: f64,
    /// How much the dual objective rose.
    pub gain: f64,
    /// The row's share of the duality gap before the step. It is 0 exactly when the row was optimal.
    pub gap: f64,
    /// How far the residual must move before the variable leaves its bound. Not above 0 if it is free.
    pub clearance: f64,
}

impl Objective {
    /// The row's slack, or where negative its distance from having any. The residual is target less decision value.
    #[inline(always)]
    pub fn excess(self, term: &Term, residual: f64) -> f64 {
        match self.task {
            Task::Classification => term.target * residual,
            Task::Regression { epsilon } => residual.abs() - epsilon,
        }
    }

    pub fn epsilon(self) -> f64 {
        match self.task {
            Task::Classification => 0.0,
            Task::Regression { epsilon } => epsilon,
        }
    }

    /// The step for a row of squared length `norm` whose decision value falls `residual` short of its target.
    #[inline(always)]
    pub fn step(self, term: &Term, norm: f64, dual: f64, residual: f64) -> Step {
        let (epsilon, excess) = (self.epsilon(), self.excess(term, residual));
        let slack = excess.max(0.0);
        let (ridge, bound, loss) = match self.loss {
            Loss::SquaredHinge => (0.5 / term.cost, f64::INFINITY, slack * slack),
            Loss::Hinge => (0.0, term.cost, slack),
        };
        let pull = norm * dual + residual;
        let side = if self.task == Task::Classification { term.target } else { pull.signum() };
        // An empty row under the hinge loss has no curvature, and goes straight to its bound.
        let size = ((side * pull - epsilon).max(0.0) / (norm + ridge).max(f64::MIN_POSITIVE)).min(bound);
        let penalty = |size: f64| size * (epsilon + 0.5 * ridge * size);
        let change = side * size - dual;
        Step {
            dual: side * size,
            gain: change * (residual - 0.5 * norm * change) + penalty(dual.abs()) - penalty(size),
            gap: term.cost * loss + penalty(dual.abs()) - dual * residual,
            clearance: match size {
                _ if change != 0.0 => 0.0,
                0.0 => -excess,
                _ if size == bound => excess,
                _ => 0.0,
            },
        }
    }
}
