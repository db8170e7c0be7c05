//! From classes to binary problems, and from their decision values back to class scores.

use affect_core::ndarray::Array2;
use affect_core::{Classes, Error, Label, Result};
use serde::{Deserialize, Serialize};

use crate::problem::{Problems, Term, check_scale};

/// How three or more classes are split into binary problems.
///
/// Two classes always make one problem, whose positive side is the second class. Its decision value `f` gives the
/// scores `[-f, f]`.
///
/// ```
/// use affect_svm::{LinearSvm, Multiclass, ndarray::array, prelude::*};
///
/// let x = array![[0.0, 2.0], [2.0, 0.0], [0.0, -2.0], [-2.0, 0.0]];
/// let model = LinearSvm::new().multiclass(Multiclass::OneVsOne).fit(&x, &['n', 'e', 's', 'w'])?;
/// assert_eq!(model.decision_values(&x)?.ncols(), 6); // one for each pair
/// assert_eq!(model.predict(&x)?, ['n', 'e', 's', 'w']);
/// # Ok::<(), affect_svm::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Multiclass {
    /// Each class against all others. A class's score is its decision value.
    #[default]
    OneVsRest,
    /// Each pair of classes, in the order (0, 1), (0, 2) … (1, 2) …, with the later class on the positive side.
    ///
    /// A class's score is its votes, plus a fraction between -1/3 and 1/3 that grows with its summed decision values.
    /// Votes say little of how sure the model is, so its margin, which calibration uses, is the decision value of its
    /// worst defeat, or 0 if it wins every pair.
    OneVsOne,
}

impl Multiclass {
    pub(crate) fn problem_count(self, classes: usize) -> usize {
        if self.pairs_up(classes) { classes * (classes - 1) / 2 } else { classes }
    }

    /// Checks a loaded model's classes against its number of problems.
    pub(crate) fn validate<L: Label>(self, classes: &Classes<L>, problems: usize) -> Result<()> {
        classes.validate()?;
        Error::check_at_least("classes", 2, classes.len())?;
        Error::check_count("binary problems", self.problem_count(classes.len()), problems)
    }

    /// Rows by classes, from rows by problems.
    pub(crate) fn scores(self, classes: usize, decision_values: Array2<f64>) -> Array2<f64> {
        if !self.pairs_up(classes) {
            return decision_values;
        }
        let mut scores = Array2::<f64>::zeros((decision_values.nrows(), classes));
        let mut votes = vec![0.0; classes];
        for (values, mut scores) in decision_values.outer_iter().zip(scores.outer_iter_mut()) {
            votes.fill(0.0);
            for ((negative, positive), &value) in pairs(classes).zip(values) {
                scores[negative] -= value;
                scores[positive] += value;
                let share = if value == 0.0 { 0.5 } else { f64::from(value > 0.0) };
                votes[negative] += 1.0 - share;
                votes[positive] += share;
            }
            if classes > 2 {
                for (sum, votes) in scores.iter_mut().zip(&votes) {
                    *sum = votes + *sum / (3.0 * (sum.abs() + 1.0));
                }
            }
        }
        scores
    }

    /// Like [`scores`](Self::scores), with each class's worst defeat in place of its votes.
    pub(crate) fn margins(self, classes: usize, decision_values: Array2<f64>) -> Array2<f64> {
        if self == Self::OneVsRest || classes == 2 {
            return self.scores(classes, decision_values);
        }
        let mut margins = Array2::<f64>::zeros((decision_values.nrows(), classes));
        for (values, mut margins) in decision_values.outer_iter().zip(margins.outer_iter_mut()) {
            for ((negative, positive), &value) in pairs(classes).zip(values) {
                margins[negative] = margins[negative].min(-value);
                margins[positive] = margins[positive].min(value);
            }
        }
        margins
    }

    fn pairs_up(self, classes: usize) -> bool {
        self == Self::OneVsOne || classes == 2
    }
}

fn pairs(classes: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..classes).flat_map(move |first| (first + 1..classes).map(move |second| (first, second)))
}

/// What multiplies C for the rows of each class.
///
/// As in LIBLINEAR, a class's weight applies where it is one side of a problem by itself; "the rest" keep C.
///
/// ```
/// use affect_svm::{ClassWeights, LinearSvm, ndarray::array, prelude::*};
///
/// let (x, labels) = (array![[0.0], [0.2], [0.4], [0.6], [1.0]], ["calm", "calm", "calm", "calm", "fear"]);
/// assert_eq!(LinearSvm::new().c(0.1).fit(&x, &labels)?.predict(&x)?[4], "calm");
/// assert_eq!(LinearSvm::new().c(0.1).class_weights(ClassWeights::Balanced).fit(&x, &labels)?.predict(&x)?[4], "fear");
/// # Ok::<(), affect_svm::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum ClassWeights {
    /// Every row counts alike.
    #[default]
    Uniform,
    /// Every class counts alike: the mean size of a class over its own, with rows counted by their weights.
    Balanced,
    /// One weight for each class, in sorted class order.
    Custom(Vec<f64>),
}

impl ClassWeights {
    /// The weight of each class, given the total weight of its rows.
    pub(crate) fn resolve(&self, sizes: &[f64]) -> Result<Vec<f64>> {
        match self {
            Self::Uniform => Ok(vec![1.0; sizes.len()]),
            Self::Balanced => {
                let mean = sizes.iter().sum::<f64>() / sizes.iter().filter(|&&size| size > 0.0).count() as f64;
                Ok(sizes.iter().map(|&size| if size > 0.0 { mean / size } else { 1.0 }).collect())
            }
            Self::Custom(weights) => {
                Error::check_count("class weights", sizes.len(), weights.len())?;
                weights.iter().try_for_each(|&weight| check_scale("class_weights", weight))?;
                Ok(weights.clone())
            }
        }
    }
}

/// The binary problems of one classification.
pub(crate) struct ClassProblems {
    class_of: Vec<usize>,
    /// The rows of each class.
    members: Vec<Vec<usize>>,
    row_costs: Vec<f64>,
    class_weights: Vec<f64>,
    /// The negative and the positive class of each problem. No negative class stands for all the others.
    sides: Vec<(Option<usize>, usize)>,
}

impl ClassProblems {
    /// The classes among `labels`, and their problems.
    pub fn new<L: Label>(
        labels: &[L],
        row_costs: Vec<f64>,
        class_weights: &ClassWeights,
        multiclass: Multiclass,
    ) -> Result<(Classes<L>, Self)> {
        Error::check_count("labels", row_costs.len(), labels.len())?;
        let (classes, class_of) = Classes::encode(labels)?;
        let mut members = vec![Vec::new(); classes.len()];
        class_of.iter().enumerate().for_each(|(row, &class)| members[class].push(row));
        let sizes: Vec<f64> = members.iter().map(|rows| rows.iter().map(|&row| row_costs[row]).sum()).collect();
        Error::check_at_least("classes", 2, sizes.iter().filter(|&&size| size > 0.0).count())?;
        let sides = if multiclass.pairs_up(classes.len()) {
            pairs(classes.len()).map(|(negative, positive)| (Some(negative), positive)).collect()
        } else {
            (0..classes.len()).map(|class| (None, class)).collect()
        };
        Ok((classes, Self { class_of, members, row_costs, class_weights: class_weights.resolve(&sizes)?, sides }))
    }
}

impl Problems for ClassProblems {
    fn count(&self) -> usize {
        self.sides.len()
    }

    fn row_count(&self) -> usize {
        self.class_of.len()
    }

    fn term(&self, problem: usize, row: usize) -> Option<Term> {
        let (negative, positive) = self.sides[problem];
        let class = self.class_of[row];
        if negative.is_some_and(|negative| (class != negative) & (class != positive)) {
            return None;
        }
        let negative_weight = negative.map_or(1.0, |class| self.class_weights[class]);
        let sides = [(-1.0, negative_weight), (1.0, self.class_weights[positive])];
        let (target, weight) = sides[usize::from(class == positive)];
        Term::new(row, target, self.row_costs[row] * weight)
    }

    fn terms(&self, problem: usize) -> Vec<Term> {
        let term = |row| self.term(problem, row);
        let (negative, positive) = self.sides[problem];
        let Some(negative) = negative else { return (0..self.row_count()).filter_map(term).collect() };
        let mut rows = [&self.members[negative][..], &self.members[positive]].concat();
        rows.sort();
        rows.into_iter().filter_map(term).collect()
    }

    fn share_rows(&self) -> bool {
        self.count() == 1 || self.sides[0].0.is_none()
    }
}
