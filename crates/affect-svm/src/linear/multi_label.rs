use affect_core::ndarray::Array2;
use affect_core::{Context, Error, Fit, ModelFile, Predict, Result, Rows};
use serde::{Deserialize, Serialize};

use super::classifier::LinearSvm;
use super::hyperplanes::Hyperplanes;
use super::route;
use crate::multiclass::ClassWeights;
use crate::problem::{Problems, Term, common_length, row_costs};

/// A linear SVM for each of several labels that a row may have at once, all trained in shared passes over the rows.
///
/// Each row's target is one flag for each label. [`ClassWeights::Balanced`] balances the rows with each label
/// against those without it, and [`ClassWeights::Custom`] gives the weight of the rows with each label.
///
/// ```
/// use affect_svm::{LinearSvm, MultiLabelSvm, ndarray::array, prelude::*};
///
/// let x = array![[1.0, -1.0], [-1.0, 1.0], [1.0, 1.0], [-1.0, -1.0]];
/// let joy_and_surprise = [[true, false], [false, true], [true, true], [false, false]];
/// let model = MultiLabelSvm::new(LinearSvm::new()).fit(&x, &joy_and_surprise)?;
/// assert_eq!(model.predict(&array![[0.9, 0.7]])?, [[true, true]]);
/// # Ok::<(), affect_svm::Error>(())
/// ```
///
/// # Errors
///
/// Beyond [any estimator's causes](Fit::fit), fitting fails unless all rows have the same number of flags, from 1 to
/// [`MAX_CLASSES`](crate::limits::MAX_CLASSES), and the model stays within [`MAX_WEIGHTS`](crate::limits::MAX_WEIGHTS).
#[derive(Clone, Debug, Default)]
pub struct MultiLabelSvm {
    svm: LinearSvm,
}

impl MultiLabelSvm {
    /// Trains each label with the settings of `svm`.
    pub fn new(svm: LinearSvm) -> Self {
        Self { svm }
    }

    /// The decision values, rows by labels, that the model of [`fit_with`](Fit::fit_with) would give `rows` of `x`.
    ///
    /// It never holds all the weights, which with hundreds of labels take longer to write than to find. That suits
    /// cross-validation: give the rows to be scored a weight of 0.
    ///
    /// ```
    /// use affect_svm::{Context, MultiLabelSvm, ndarray::array};
    ///
    /// let x = array![[-1.0], [1.0], [2.0]];
    /// let context = Context::new().with_weights(&[1.0, 1.0, 0.0]);
    /// let held_out = MultiLabelSvm::default().fit_and_score(&x, &[[false], [true], [true]], &[2], &context)?;
    /// assert!((held_out[[0, 0]] - 1.6).abs() < 1e-3);
    /// # Ok::<(), affect_svm::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If fitting fails, or one of `rows` is not in `x`.
    pub fn fit_and_score<R: AsRef<[bool]> + Sync>(
        &self,
        x: &(impl Rows + ?Sized),
        flags: &[R],
        rows: &[usize],
        context: &Context<'_>,
    ) -> Result<Array2<f64>> {
        let x = x.as_matrix().check_for_fit()?;
        let problems = LabelProblems::new(flags, row_costs(self.svm.c, x.nrows(), context)?, &self.svm.class_weights)?;
        route::score(&self.svm.solver, x, &problems, rows, context)
    }
}

impl<X: Rows + ?Sized, R: AsRef<[bool]> + Sync> Fit<X, [R]> for MultiLabelSvm {
    type Model = MultiLabelSvmModel;

    fn fit_with(&self, x: &X, flags: &[R], context: &Context<'_>) -> Result<MultiLabelSvmModel> {
        let x = x.as_matrix().check_for_fit()?;
        let problems = LabelProblems::new(flags, row_costs(self.svm.c, x.nrows(), context)?, &self.svm.class_weights)?;
        Ok(MultiLabelSvmModel { hyperplanes: route::solve(&self.svm.solver, x, &problems, context)? })
    }
}

struct LabelProblems<'a, R> {
    flags: &'a [R],
    row_costs: Vec<f64>,
    /// For each label, the weights of the rows without it and with it.
    side_weights: Vec<Vec<f64>>,
}

impl<'a, R: AsRef<[bool]>> LabelProblems<'a, R> {
    fn new(flags: &'a [R], row_costs: Vec<f64>, class_weights: &ClassWeights) -> Result<Self> {
        Error::check_count("rows of labels", row_costs.len(), flags.len())?;
        let mut sizes = vec![[0.0; 2]; common_length("labels in a row", flags)?];
        for (flags, cost) in flags.iter().zip(&row_costs) {
            sizes.iter_mut().zip(flags.as_ref()).for_each(|(sizes, &flag)| sizes[usize::from(flag)] += cost);
        }
        let side_weights = if let ClassWeights::Custom(_) = class_weights {
            let with_label: Vec<f64> = sizes.iter().map(|sizes| sizes[1]).collect();
            class_weights.resolve(&with_label)?.into_iter().map(|weight| vec![1.0, weight]).collect()
        } else {
            sizes.iter().map(|sizes| class_weights.resolve(sizes)).collect::<Result<_>>()?
        };
        Ok(Self { flags, row_costs, side_weights })
    }
}

impl<R: AsRef<[bool]> + Sync> Problems for LabelProblems<'_, R> {
    fn count(&self) -> usize {
        self.side_weights.len()
    }

    fn row_count(&self) -> usize {
        self.row_costs.len()
    }

    fn term(&self, label: usize, row: usize) -> Option<Term> {
        let side = usize::from(self.flags[row].as_ref()[label]);
        Term::new(row, [-1.0, 1.0][side], self.row_costs[row] * self.side_weights[label][side])
    }
}

/// A fitted [`MultiLabelSvm`]. It predicts the labels whose decision value is above 0.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MultiLabelSvmModel {
    hyperplanes: Hyperplanes,
}

impl MultiLabelSvmModel {
    /// The weights and bias of each label.
    pub fn hyperplanes(&self) -> &Hyperplanes {
        &self.hyperplanes
    }

    /// w·x + b, rows by labels.
    ///
    /// # Errors
    ///
    /// As [`Hyperplanes::decision_values`].
    pub fn decision_values(&self, x: &(impl Rows + ?Sized)) -> Result<Array2<f64>> {
        self.hyperplanes.decision_values(x)
    }
}

impl<X: Rows + ?Sized> Predict<X> for MultiLabelSvmModel {
    type Answer = Vec<bool>;

    fn predict(&self, x: &X) -> Result<Vec<Vec<bool>>> {
        Ok(self.decision_values(x)?.outer_iter().map(|row| row.iter().map(|&value| value > 0.0).collect()).collect())
    }
}

impl ModelFile for MultiLabelSvmModel {
    const KIND: &'static str = "multi-label-svm";

    fn validate(&self) -> Result<()> {
        self.hyperplanes.validate()
    }
}
