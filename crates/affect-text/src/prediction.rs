use std::fmt::{self, Display};

/// What a model says of one text: its labels, and the probability of every class.
///
/// It displays as `joy (93%)`, or as `no evidence`.
#[derive(Clone, Debug, PartialEq)]
pub struct Prediction<'m, L> {
    classes: &'m [L],
    probabilities: Vec<f64>,
    /// The chosen classes, the likeliest first. `None` if there is no evidence.
    chosen: Option<Vec<usize>>,
}

impl<'m, L> Prediction<'m, L> {
    pub(crate) fn new(classes: &'m [L], probabilities: Vec<f64>, chosen: Option<Vec<usize>>) -> Self {
        Self { classes, probabilities, chosen }
    }

    /// The answer, or the likeliest of several. There is none if the text has no [evidence](Self::has_evidence).
    pub fn label(&self) -> Option<&'m L> {
        self.labels().next()
    }

    /// Every label that the text is given, the likeliest first. Only a tagger gives more than one.
    pub fn labels(&self) -> impl Iterator<Item = &'m L> {
        self.chosen().iter().map(|&class| &self.classes[class])
    }

    /// The probability of the [`label`](Self::label), if there is one.
    pub fn confidence(&self) -> Option<f64> {
        self.chosen().first().map(|&class| self.probabilities[class])
    }

    /// The probability of `label`, which is 0 for one that the model was not trained on.
    pub fn probability<Q: ?Sized>(&self, label: &Q) -> f64
    where
        L: PartialEq<Q>,
    {
        self.probabilities().find(|&(class, _)| class == label).map_or(0.0, |(_, probability)| probability)
    }

    /// Each class and its probability, in sorted class order.
    pub fn probabilities(&self) -> impl ExactSizeIterator<Item = (&'m L, f64)> {
        self.classes.iter().zip(self.probabilities.iter().copied())
    }

    /// Whether the model knows anything in the text. If not, as for an empty text or an unknown script, there is no
    /// label, and the probabilities are the classes' shares of the training rows.
    pub fn has_evidence(&self) -> bool {
        self.chosen.is_some()
    }

    pub(crate) fn chosen(&self) -> &[usize] {
        self.chosen.as_deref().unwrap_or_default()
    }
}

impl<L: Display> Display for Prediction<'_, L> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Rounding must not claim certainty.
        let percent = |class: usize| (100.0 * self.probabilities[class]).min(99.0);
        let describe = |&class: &usize| format!("{} ({:.0}%)", self.classes[class], percent(class));
        match self.chosen.as_deref() {
            None => f.pad("no evidence"),
            Some([]) => f.pad("no label"),
            Some(chosen) => f.pad(&chosen.iter().map(describe).collect::<Vec<_>>().join(", ")),
        }
    }
}
