use std::collections::BTreeSet;
use std::fmt::{self, Display};

use affect_core::{Classes, Error, Label, Result};
use serde::ser::{Serialize, SerializeStruct, Serializer};

use crate::scores::{self, Scores, Tally, ratio};

/// Scores for rows that each have any number of labels. Printing it gives a report.
///
/// ```
/// use affect_metrics::MultiLabelScores;
///
/// let truth = [vec!["joy", "love"], vec!["fear"]];
/// let predicted = [vec!["joy"], vec!["fear"]];
/// let scores = MultiLabelScores::new(&truth, &predicted)?;
/// assert_eq!(scores.micro_average().f1, 0.8);
/// assert_eq!(scores.exact_match(), 0.5);
/// # Ok::<(), affect_metrics::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct MultiLabelScores<L> {
    labels: Vec<L>,
    tallies: Vec<Tally>,
    rows: usize,
    exact_rows: usize,
    jaccard_sum: f64,
}

impl<L: Label> MultiLabelScores<L> {
    /// Scores the labels that occur in `truth` or `predicted`. Order and repeats within a row do not matter.
    ///
    /// # Errors
    ///
    /// If there are no rows, the two lists differ in length, no row has a label, or there are more than
    /// [`MAX_CLASSES`](affect_core::limits::MAX_CLASSES) labels.
    pub fn new(truth: &[impl AsRef<[L]>], predicted: &[impl AsRef<[L]>]) -> Result<Self> {
        Error::check_at_least("rows", 1, truth.len())?;
        Error::check_count("predictions", truth.len(), predicted.len())?;
        let all = truth.iter().flat_map(AsRef::as_ref).chain(predicted.iter().flat_map(AsRef::as_ref));
        let classes = Classes::from_counts(all.map(|label| (label, 1)))?;
        let indices = |row: &[L]| row.iter().filter_map(|label| classes.index_of(label)).collect::<BTreeSet<_>>();

        let mut tallies = vec![Tally::default(); classes.len()];
        let (mut exact_rows, mut jaccard_sum) = (0, 0.0);
        for (truth, predicted) in truth.iter().zip(predicted) {
            let (truth, predicted) = (indices(truth.as_ref()), indices(predicted.as_ref()));
            let shared = &truth & &predicted;
            truth.iter().for_each(|&class| tallies[class].actual += 1);
            predicted.iter().for_each(|&class| tallies[class].predicted += 1);
            shared.iter().for_each(|&class| tallies[class].right += 1);
            exact_rows += usize::from(truth == predicted);
            jaccard_sum += if truth == predicted { 1.0 } else { ratio(shared.len(), truth.union(&predicted).count()) };
        }
        Ok(Self { labels: classes.to_vec(), tallies, rows: truth.len(), exact_rows, jaccard_sum })
    }
}

impl<L> MultiLabelScores<L> {
    /// The labels, sorted.
    pub fn labels(&self) -> &[L] {
        &self.labels
    }

    /// The scores of each label.
    pub fn per_class(&self) -> Vec<Scores> {
        self.tallies.iter().map(|tally| tally.scores()).collect()
    }

    /// The scores of all labels' counts, pooled.
    pub fn micro_average(&self) -> Scores {
        scores::micro_average(&self.tallies)
    }

    /// The mean of the labels' scores.
    pub fn macro_average(&self) -> Scores {
        scores::macro_average(&self.tallies)
    }

    /// The mean of the labels' F1.
    pub fn macro_f1(&self) -> f64 {
        self.macro_average().f1
    }

    /// The share of rows whose labels are all right.
    pub fn exact_match(&self) -> f64 {
        ratio(self.exact_rows, self.rows)
    }

    /// The mean over rows of the labels in both sets over those in either; 1 where both are empty.
    pub fn jaccard(&self) -> f64 {
        self.jaccard_sum / self.rows as f64
    }

    /// The share of all yes-or-no decisions that are wrong.
    pub fn hamming_loss(&self) -> f64 {
        let wrong = self.tallies.iter().map(|tally| tally.actual + tally.predicted - 2 * tally.right).sum();
        ratio(wrong, self.rows * self.labels.len())
    }
}

impl<L: Display> Display for MultiLabelScores<L> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        scores::write_table(f, &self.labels, &self.tallies)?;
        let [exact, jaccard, f1] = [self.exact_match(), self.jaccard(), self.macro_f1()].map(|score| 100.0 * score);
        write!(f, "\nexact match {exact:.2}, Jaccard {jaccard:.2}, macro-F1 {f1:.2}")
    }
}

/// Gives `labels`, `per_class`, `macro_f1`, `exact_match` and `jaccard`.
impl<L: Serialize> Serialize for MultiLabelScores<L> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("MultiLabelScores", 5)?;
        fields.serialize_field("labels", &self.labels)?;
        fields.serialize_field("per_class", &self.per_class())?;
        fields.serialize_field("macro_f1", &self.macro_f1())?;
        fields.serialize_field("exact_match", &self.exact_match())?;
        fields.serialize_field("jaccard", &self.jaccard())?;
        fields.end()
    }
}
