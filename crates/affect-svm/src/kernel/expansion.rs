//! Decision functions as weighted sums of kernels at the support vectors.

use affect_core::ndarray::{Array1, Array2, Axis};
use affect_core::{Error, Matrix, Result};
use serde::{Deserialize, Serialize};

use super::function::Function;
use super::points::{kernel_matrix, points};
use super::smo;
use crate::problem::Problems;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Expansion {
    function: Function,
    support: Array2<f64>,
    duals: Array2<f64>,
    pub biases: Array1<f64>,
    pub norms: Vec<f64>,
}

impl Expansion {
    pub fn fit(function: Function, x: Matrix<'_>, problems: &dyn Problems, tolerance: f64) -> Result<Self> {
        let support = points(x)?;
        let kernel = kernel_matrix(function, &support, &support);
        let (mut duals, mut biases) = (Array2::zeros((x.nrows(), problems.count())), Array1::zeros(problems.count()));
        for problem in 0..problems.count() {
            let terms = problems.terms(problem);
            let (solution, bias) = smo::solve(&kernel, &terms, tolerance);
            terms.iter().zip(solution).for_each(|(term, dual)| duals[[term.row, problem]] = dual);
            biases[problem] = bias;
        }
        let norms = (kernel.dot(&duals) * &duals).sum_axis(Axis(0)).sqrt().to_vec();
        Ok(Self { function, support, duals, biases, norms })
    }

    pub fn decision_values(&self, x: Matrix<'_>) -> Result<Array2<f64>> {
        let x = points(x.check_for_model(self.support.ncols())?)?;
        Ok(kernel_matrix(self.function, &x, &self.support).dot(&self.duals) + &self.biases)
    }

    pub fn validate(&self) -> Result<()> {
        self.function.validate()?;
        Error::check_count("support vectors", self.support.nrows(), self.duals.nrows())?;
        Error::check_count("biases", self.duals.ncols(), self.biases.len())
    }
}
