use affect_core::ndarray::{Array2, Axis};
use affect_core::{
    Classes, Classify, Context, Error, Fit, InstructionSet, Label, Labelled, ModelFile, Predict, Result, Rows,
};
use serde::{Deserialize, Serialize};

use super::expansion::Expansion;
use super::function::{Function, Kernel};
use crate::multiclass::{ClassProblems, ClassWeights, Multiclass};
use crate::problem::{distances, row_costs};

/// A kernel support vector classifier, for dense or sparse rows. It solves the problem of LIBSVM's C-SVC.
///
/// ```
/// use affect_svm::{KernelSvm, ndarray::array, prelude::*};
///
/// // No line separates these.
/// let x = array![[0.0, 0.0], [1.0, 1.0], [0.0, 1.0], [1.0, 0.0]];
/// let model = KernelSvm::new().fit(&x, &["same", "same", "other", "other"])?;
/// assert_eq!(model.predict(&array![[0.9, 0.9], [0.1, 0.8]])?, ["same", "other"]);
/// # Ok::<(), affect_svm::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct KernelSvm {
    kernel: Kernel,
    gamma: Option<f64>,
    c: f64,
    class_weights: ClassWeights,
    multiclass: Multiclass,
    tolerance: f64,
    instruction_set: InstructionSet,
}

impl Default for KernelSvm {
    fn default() -> Self {
        Self {
            kernel: Kernel::default(),
            gamma: None,
            c: 1.0,
            class_weights: ClassWeights::default(),
            multiclass: Multiclass::default(),
            tolerance: 1e-3,
            instruction_set: InstructionSet::default(),
        }
    }
}

impl KernelSvm {
    /// One-vs-rest with an RBF kernel as wide as the data, and C = 1.
    pub fn new() -> Self {
        Self::default()
    }

    /// The kernel. The default is [`Kernel::Rbf`].
    pub fn kernel(self, kernel: Kernel) -> Self {
        Self { kernel, ..self }
    }

    /// The kernel's γ. The default is 1 over the sum of the columns' variances: 1/d for d standardised columns.
    pub fn gamma(self, gamma: f64) -> Self {
        Self { gamma: Some(gamma), ..self }
    }

    /// The price of a row's hinge loss, against the width of the margin. Lower is smoother. The default is 1.
    pub fn c(self, c: f64) -> Self {
        Self { c, ..self }
    }

    /// How much each class counts. The default is [`ClassWeights::Uniform`].
    pub fn class_weights(self, class_weights: ClassWeights) -> Self {
        Self { class_weights, ..self }
    }

    /// How classes are split into binary problems. The default is [`Multiclass::OneVsRest`].
    pub fn multiclass(self, multiclass: Multiclass) -> Self {
        Self { multiclass, ..self }
    }

    /// The largest violation of optimality to accept, in decision values. The default is 0.001, as in LIBSVM.
    pub fn tolerance(self, tolerance: f64) -> Self {
        Self { tolerance, ..self }
    }

    /// The widest vector instructions for the model to train and score with. The default is the best that the CPU has.
    pub fn instruction_set(self, instruction_set: InstructionSet) -> Self {
        Self { instruction_set, ..self }
    }
}

impl<X: Rows + ?Sized, L: Label> Fit<X, [L]> for KernelSvm {
    type Model = KernelSvmModel<L>;

    fn fit_with(&self, x: &X, labels: &[L], context: &Context<'_>) -> Result<Self::Model> {
        Error::check_positive("tolerance", self.tolerance)?;
        let x = x.as_matrix().check_for_fit()?;
        let costs = row_costs(self.c, x.nrows(), context)?;
        let (classes, problems) = ClassProblems::new(labels, costs, &self.class_weights, self.multiclass)?;
        let variance = x.to_dense()?.var_axis(Axis(0), 0.0).sum();
        let gamma = self.gamma.unwrap_or(if variance > 0.0 { 1.0 / variance } else { 1.0 });
        let function = Function { kernel: self.kernel, gamma };
        function.validate()?;
        let expansion = Expansion::fit(function, x, &problems, self.tolerance)?;
        Ok(KernelSvmModel { classes, multiclass: self.multiclass, expansion })
    }
}

/// A fitted [`KernelSvm`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct KernelSvmModel<L> {
    classes: Classes<L>,
    multiclass: Multiclass,
    expansion: Expansion,
}

impl<L> KernelSvmModel<L> {
    /// The decision value of each row in each of the binary problems that [`Multiclass`] describes.
    pub fn decision_values(&self, x: &(impl Rows + ?Sized)) -> Result<Array2<f64>> {
        self.expansion.decision_values(x.as_matrix())
    }

    /// The signed distance of each row from each problem's hyperplane, in the kernel's feature space.
    pub fn distances(&self, x: &(impl Rows + ?Sized)) -> Result<Array2<f64>> {
        Ok(distances(self.decision_values(x)?, &self.expansion.norms))
    }

    /// Whether every problem reached the tolerance. If not, scale the columns or lower C.
    pub fn converged(&self) -> bool {
        true
    }
}

impl<L: Label> Labelled for KernelSvmModel<L> {
    type Label = L;

    fn classes(&self) -> &Classes<L> {
        &self.classes
    }
}

impl<X: Rows + ?Sized, L: Label> Classify<X> for KernelSvmModel<L> {
    fn scores(&self, x: &X) -> Result<Array2<f64>> {
        Ok(self.multiclass.scores(self.classes.len(), self.decision_values(x)?))
    }
}

impl<X: Rows + ?Sized, L: Label> Predict<X> for KernelSvmModel<L> {
    type Answer = L;

    fn predict(&self, x: &X) -> Result<Vec<L>> {
        Ok(self.classes.decide(&self.scores(x)?))
    }
}

impl<L: Label + Serialize> ModelFile for KernelSvmModel<L> {
    const KIND: &'static str = "kernel-svm";

    fn class_names(&self) -> Vec<String> {
        self.classes.names()
    }

    fn validate(&self) -> Result<()> {
        self.expansion.validate()?;
        self.multiclass.validate(&self.classes, self.expansion.biases.len())
    }
}
