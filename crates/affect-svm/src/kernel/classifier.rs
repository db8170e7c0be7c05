use affect_core::ndarray::Array2;
use affect_core::{Classes, Classify, Context, Fit, InstructionSet, Label, Labelled, ModelFile, Predict, Result, Rows};
use serde::{Deserialize, Serialize};

use super::expansion::Expansion;
use super::function::Kernel;
use super::training::Training;
use crate::multiclass::{ClassProblems, ClassWeights, Multiclass};
use crate::problem::{distances, row_costs};
use crate::rows::in_row_order;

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
///
/// # Errors
///
/// Beyond [any estimator's causes](Fit::fit), fitting fails if fewer than two classes have a row of some weight, there
/// are more than [`MAX_KERNEL_ROWS`](crate::limits::MAX_KERNEL_ROWS) rows, or a row is so long that its kernel
/// overflows, which scaling the columns mends.
#[derive(Clone, Debug)]
#[must_use]
pub struct KernelSvm {
    c: f64,
    class_weights: ClassWeights,
    multiclass: Multiclass,
    training: Training,
}

impl Default for KernelSvm {
    fn default() -> Self {
        Self {
            c: 1.0,
            class_weights: ClassWeights::default(),
            multiclass: Multiclass::default(),
            training: Training::default(),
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
        Self { training: Training { kernel, ..self.training }, ..self }
    }

    /// The kernel's γ. The default is 1 over the sum of the columns' variances: 1/d for d standardised columns.
    ///
    /// Those variances leave out stray rows: any that lie 30 times further from the middle than nine tenths of all do.
    pub fn gamma(self, gamma: f64) -> Self {
        Self { training: Training { gamma: Some(gamma), ..self.training }, ..self }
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
        Self { training: Training { tolerance, ..self.training }, ..self }
    }

    /// The most memory that one fit spends on kernel values, in bytes. The default is 512 MiB.
    ///
    /// All problems and threads share it. It changes the speed and never the result; four bytes for each pair of
    /// rows, twice over, is the most that can help.
    pub fn cache_bytes(self, cache_bytes: usize) -> Self {
        Self { training: Training { cache_bytes, ..self.training }, ..self }
    }

    /// The widest vector instructions to train with, and to score with until the model is saved. The default is the best that the CPU has.
    pub fn instruction_set(self, instruction_set: InstructionSet) -> Self {
        Self { training: Training { instruction_set, ..self.training }, ..self }
    }
}

impl<X: Rows + ?Sized, L: Label> Fit<X, [L]> for KernelSvm {
    type Model = KernelSvmModel<L>;

    fn fit_with(&self, x: &X, labels: &[L], context: &Context<'_>) -> Result<Self::Model> {
        let x = x.as_matrix().check_for_fit()?;
        let costs = row_costs(self.c, x.nrows(), context)?;
        let (classes, problems) = ClassProblems::new(labels, costs.clone(), &self.class_weights, self.multiclass)?;
        let expansion = in_row_order(x, |x| self.training.run(x, &costs, &problems, context))?;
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
    ///
    /// # Errors
    ///
    /// If `x` has another width than in training or a number that is not usable, a row lies so far out that the kernel
    /// overflows, or the result would pass [`MAX_DENSE_CELLS`](crate::limits::MAX_DENSE_CELLS).
    pub fn decision_values(&self, x: &(impl Rows + ?Sized)) -> Result<Array2<f64>> {
        self.expansion.decision_values(x.as_matrix())
    }

    /// The signed distance of each row from each problem's hyperplane, in the kernel's feature space.
    ///
    /// # Errors
    ///
    /// As [`decision_values`](Self::decision_values).
    pub fn distances(&self, x: &(impl Rows + ?Sized)) -> Result<Array2<f64>> {
        Ok(distances(self.decision_values(x)?, &self.expansion.norms))
    }

    /// Whether every problem reached the tolerance, on kernels that rounding did not blur. If not, scale the columns or lower C.
    pub fn converged(&self) -> bool {
        self.expansion.converged
    }

    /// The number of training rows that any problem rests on. Scoring takes time in proportion.
    pub fn support_vector_count(&self) -> usize {
        self.expansion.vectors.len()
    }

    /// The kernel's γ, whether given or taken from the data.
    pub fn gamma(&self) -> f64 {
        self.expansion.function.gamma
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

    fn margins(&self, x: &X) -> Result<Array2<f64>> {
        Ok(self.multiclass.margins(self.classes.len(), self.decision_values(x)?))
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
    /// It added two ways to hold the support vectors, so version 1 reads as it is.
    const VERSION: u32 = 2;

    fn class_names(&self) -> Vec<String> {
        self.classes.names()
    }

    fn validate(&self) -> Result<()> {
        self.expansion.validate()?;
        self.multiclass.validate(&self.classes, self.expansion.biases.len())
    }
}
