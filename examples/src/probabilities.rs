use std::collections::BTreeSet;

use affect_core::Prediction;
use affect_core::ndarray::Array2;

/// The probabilities of held-out rows, to the six decimals that the programs write.
///
/// A threshold that is chosen on these picks the same rows from a written table.
#[derive(Debug)]
pub struct Probabilities {
    classes: Vec<String>,
    values: Array2<f64>,
    answered: Vec<bool>,
}

impl Probabilities {
    /// Gathers `predictions`, which may come from models with different classes, as those of folds do.
    pub fn new<'a>(predictions: impl IntoIterator<Item = &'a Prediction>) -> Self {
        let predictions = Vec::from_iter(predictions);
        let classes = predictions.iter().flat_map(|prediction| prediction.probabilities().map(|(class, _)| class));
        let classes = Vec::from_iter(BTreeSet::from_iter(classes).into_iter().cloned());
        let answered = predictions.iter().map(|prediction| prediction.has_evidence()).collect();
        let values = Prediction::table(predictions, &classes).mapv_into(|value| (value * 1e6).round() / 1e6);
        Self { classes, values, answered }
    }

    /// The classes that any of the models knows, in sorted order.
    pub fn classes(&self) -> &[String] {
        &self.classes
    }

    /// The `p_` cells of a row. With no answer they are the classes' shares of the training rows, as in `predict`.
    pub fn cells(&self, row: usize) -> impl Iterator<Item = String> {
        (0..self.classes.len()).map(move |class| format!("{:.6}", self.values[[row, class]]))
    }

    /// Each row's probability of `class`, unless the row has no answer or no model knows the class.
    pub(crate) fn of_class(&self, class: &String) -> Vec<Option<f64>> {
        let column = self.classes.binary_search(class).ok();
        let of_row = |(row, &answered): (usize, &bool)| Some(self.values[[row, column?]]).filter(|_| answered);
        self.answered.iter().enumerate().map(of_row).collect()
    }

    pub(crate) fn unanswered(&self) -> usize {
        self.answered.iter().filter(|&&answered| !answered).count()
    }
}
