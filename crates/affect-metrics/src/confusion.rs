use std::fmt::{self, Display};

use affect_core::ndarray::{Array2, ArrayView1, ArrayView2, s};
use affect_core::{Classes, Error, Label, Result};
use serde::{Deserialize, Serialize, Serializer};

use crate::scores::{self, Scores, Tally};

/// How often each true class was given each prediction, and the scores that follow from that.
///
/// Printing it gives a report of the scores and the matrix. Serialising it gives `labels`, `counts` and `unanswered`,
/// then `accuracy`, `mean_recall`, `macro_f1` and `per_class`.
///
/// ```
/// use affect_metrics::{ConfusionMatrix, ndarray::array};
///
/// let confusion = ConfusionMatrix::new(&["sad", "joy", "joy"], &["joy", "joy", "anger"])?;
/// assert_eq!(confusion.labels(), ["anger", "joy", "sad"]);
/// assert_eq!(confusion.counts(), array![[0, 0, 0], [1, 1, 0], [0, 1, 0]]);
/// assert_eq!(confusion.per_class()[1].f1, 0.5);
/// # Ok::<(), affect_metrics::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "Fields<L>")]
pub struct ConfusionMatrix<L> {
    pub(crate) labels: Vec<L>,
    /// Truth by prediction, with one more column for the rows that got no answer.
    pub(crate) cells: Array2<usize>,
}

impl<L: Label> ConfusionMatrix<L> {
    /// Counts the rows, over the labels that occur in `truth` or `predicted`.
    ///
    /// A prediction is a label or an `Option` of one. `None`, such as "no evidence", counts as a miss.
    ///
    /// # Errors
    ///
    /// If there are no rows, the two lists differ in length, or there are more than
    /// [`MAX_CLASSES`](affect_core::limits::MAX_CLASSES) classes.
    pub fn new(truth: &[L], predicted: &[impl Clone + Into<Option<L>>]) -> Result<Self> {
        Self::with_labels(&[], truth, predicted)
    }

    /// Like [`new`](Self::new), but `labels` are classes too, even if they never occur, and so enter macro averages.
    ///
    /// # Errors
    ///
    /// As [`new`](Self::new).
    pub fn with_labels(labels: &[L], truth: &[L], predicted: &[impl Clone + Into<Option<L>>]) -> Result<Self> {
        Error::check_at_least("rows", 1, truth.len())?;
        Error::check_count("predictions", truth.len(), predicted.len())?;
        let predicted: Vec<Option<L>> = predicted.iter().cloned().map(Into::into).collect();
        let all = labels.iter().chain(truth).chain(predicted.iter().flatten());
        let classes = Classes::from_counts(all.map(|label| (label, 1)))?;
        let index = |label: Option<&L>| label.and_then(|label| classes.index_of(label)).unwrap_or(classes.len());
        let mut cells = Array2::zeros((classes.len(), classes.len() + 1));
        for (truth, predicted) in truth.iter().zip(&predicted) {
            cells[[index(Some(truth)), index(predicted.as_ref())]] += 1;
        }
        Ok(Self { labels: classes.to_vec(), cells })
    }
}

impl<L> ConfusionMatrix<L> {
    /// The classes, sorted.
    pub fn labels(&self) -> &[L] {
        &self.labels
    }

    /// The matrix: rows are the truth and columns the predictions, in the order of [`labels`](Self::labels).
    pub fn counts(&self) -> ArrayView2<'_, usize> {
        self.cells.slice(s![.., ..-1])
    }

    /// How many rows of each true class got no answer.
    pub fn unanswered(&self) -> ArrayView1<'_, usize> {
        self.cells.column(self.labels.len())
    }

    /// The scores of each class.
    pub fn per_class(&self) -> Vec<Scores> {
        self.tallies().into_iter().map(Tally::scores).collect()
    }

    /// The share of rows that are right.
    pub fn accuracy(&self) -> f64 {
        self.micro_average().recall
    }

    /// The mean recall of the classes that have true rows; also called balanced accuracy, or UAR.
    pub fn mean_recall(&self) -> f64 {
        let mut tallies = self.tallies();
        tallies.retain(|tally| tally.actual > 0);
        scores::macro_average(&tallies).recall
    }

    /// The mean of the classes' F1.
    pub fn macro_f1(&self) -> f64 {
        self.macro_average().f1
    }

    /// The F1 of macro precision and macro recall, which some papers also call macro-F1.
    pub fn f1_of_macro_average(&self) -> f64 {
        let Scores { precision, recall, .. } = self.macro_average();
        if precision + recall > 0.0 { 2.0 * precision * recall / (precision + recall) } else { 0.0 }
    }

    /// The scores with every row weighing the same. If all rows got an answer, each equals the accuracy.
    pub fn micro_average(&self) -> Scores {
        scores::micro_average(&self.tallies())
    }

    /// The scores with every class weighing the same.
    pub fn macro_average(&self) -> Scores {
        scores::macro_average(&self.tallies())
    }

    fn tallies(&self) -> Vec<Tally> {
        let tally = |class| Tally {
            right: self.cells[[class, class]],
            predicted: self.cells.column(class).sum(),
            actual: self.cells.row(class).sum(),
        };
        (0..self.labels.len()).map(tally).collect()
    }
}

/// A matrix as other programs would like to read it.
#[derive(Serialize, Deserialize)]
#[serde(rename = "ConfusionMatrix")]
struct Fields<L> {
    labels: Vec<L>,
    counts: Vec<Vec<usize>>,
    unanswered: Vec<usize>,
    accuracy: f64,
    mean_recall: f64,
    macro_f1: f64,
    per_class: Vec<Scores>,
}

impl<L: Serialize> Serialize for ConfusionMatrix<L> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let fields = Fields {
            labels: self.labels.iter().collect(),
            counts: self.counts().outer_iter().map(|row| row.to_vec()).collect(),
            unanswered: self.unanswered().to_vec(),
            accuracy: self.accuracy(),
            mean_recall: self.mean_recall(),
            macro_f1: self.macro_f1(),
            per_class: self.per_class(),
        };
        fields.serialize(serializer)
    }
}

impl<L> TryFrom<Fields<L>> for ConfusionMatrix<L> {
    type Error = Error;

    fn try_from(Fields { labels, counts, unanswered, .. }: Fields<L>) -> Result<Self> {
        let mut cells = Array2::zeros((0, labels.len() + 1));
        for (mut row, unanswered) in counts.into_iter().zip(unanswered) {
            Error::check_count("counts in a row", labels.len(), row.len())?;
            row.push(unanswered);
            cells.push_row(row[..].into()).map_err(Error::stage)?;
        }
        Error::check_count("rows of counts", labels.len(), cells.nrows())?;
        Ok(Self { labels, cells })
    }
}

impl<L: Display> Display for ConfusionMatrix<L> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const CORNER: &str = "truth \\ predicted";
        scores::write_table(f, &self.labels, &self.tallies())?;
        let [accuracy, recall, f1] = [self.accuracy(), self.mean_recall(), self.macro_f1()].map(|score| 100.0 * score);
        writeln!(f, "\naccuracy {accuracy:.2}, mean recall {recall:.2}, macro-F1 {f1:.2}\n")?;

        let mut names: Vec<String> = self.labels.iter().map(L::to_string).collect();
        if self.unanswered().sum() > 0 {
            names.push("(none)".into());
        }
        let digits = self.cells.iter().max().map_or(1, |count| count.to_string().len());
        let widths: Vec<usize> = names.iter().map(|name| name.chars().count().max(digits)).collect();
        let first = widths.iter().fold(CORNER.len(), |widest, &width| widest.max(width));
        write!(f, "{CORNER:first$}")?;
        names.iter().zip(&widths).try_for_each(|(name, width)| write!(f, "  {name:>width$}"))?;
        for (name, row) in names.iter().zip(self.cells.rows()) {
            write!(f, "\n{name:first$}")?;
            row.iter().zip(&widths).try_for_each(|(count, width)| write!(f, "  {count:width$}"))?;
        }
        Ok(())
    }
}
