use std::collections::BTreeMap;
use std::fmt::{Debug, Display};
use std::ops::Deref;

use ndarray::{Array2, ArrayView1};
use serde::{Deserialize, Serialize};

use crate::limits::MAX_CLASSES;
use crate::{Emotion, Error, Result};

/// Any ordered value can be a label: a string, an integer or an enum of your own.
pub trait Label: Clone + Ord + Debug + Send + Sync {}

impl<T: Clone + Ord + Debug + Send + Sync> Label for T {}

/// What can stand for a class whose labels are `L`: such a label, or the `str` that it displays as.
pub trait ClassName<L>: Debug {
    /// Whether this stands for `class`.
    fn names(&self, class: &L) -> bool;
}

impl<L: PartialEq<Q>, Q: Debug> ClassName<L> for Q {
    fn names(&self, class: &L) -> bool {
        class == self
    }
}

impl<L: Display> ClassName<L> for str {
    fn names(&self, class: &L) -> bool {
        class.to_string() == self
    }
}

/// The distinct labels of a training set in sorted order, and how many rows each had.
///
/// It dereferences to the slice of labels.
///
/// ```
/// use affect_core::Classes;
///
/// let (classes, indices) = Classes::encode(&["sad", "joy", "sad"])?;
/// assert_eq!(classes[..], ["joy", "sad"]);
/// assert_eq!(indices, [1, 0, 1]);
/// assert_eq!(classes.best(&[0.5, 0.5]), 1); // a tie goes to the larger class
/// # Ok::<(), affect_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Classes<L> {
    labels: Vec<L>,
    counts: Vec<usize>,
}

impl<L: Label> Classes<L> {
    /// The classes among `labels`, and the index of each label's class.
    ///
    /// # Errors
    ///
    /// [`Error::TooFew`] if there is no label, and [`Error::TooMany`] past [`MAX_CLASSES`] classes.
    pub fn encode(labels: &[L]) -> Result<(Self, Vec<usize>)> {
        let classes = Self::from_counts(labels.iter().map(|label| (label, 1)))?;
        let indices = labels.iter().filter_map(|label| classes.index_of(label)).collect();
        Ok((classes, indices))
    }

    /// Classes from labels with their row counts. The counts of equal labels add up.
    ///
    /// # Errors
    ///
    /// [`Error::TooFew`] if no count is above 0, and [`Error::TooMany`] past [`MAX_CLASSES`] classes.
    pub fn from_counts<'a>(counts: impl IntoIterator<Item = (&'a L, usize)>) -> Result<Self>
    where
        L: 'a,
    {
        let mut totals = BTreeMap::new();
        for (label, count) in counts {
            *totals.entry(label).or_insert(0) += count;
        }
        let (labels, counts) = totals.into_iter().map(|(label, count)| (label.clone(), count)).unzip();
        let classes = Self { labels, counts };
        classes.validate()?;
        Ok(classes)
    }

    /// The position of `label` among the classes.
    pub fn index_of(&self, label: &L) -> Option<usize> {
        self.labels.binary_search(label).ok()
    }

    /// The position of a class that is given as a label or by its name.
    ///
    /// # Errors
    ///
    /// If there is no such class.
    pub fn find(&self, class: &(impl ClassName<L> + ?Sized)) -> Result<usize> {
        let unknown = || Error::unknown_class(format_args!("{class:?}"), self.iter().map(|label| format!("{label:?}")));
        self.iter().position(|label| ClassName::names(class, label)).ok_or_else(unknown)
    }

    /// The index of the highest of `scores`, which has one for each class.
    ///
    /// An exact tie goes to the class with more training rows, then to the first.
    pub fn best<'a>(&self, scores: impl Into<ArrayView1<'a, f64>>) -> usize {
        self.best_of(scores.into().iter().copied())
    }

    pub(crate) fn best_of(&self, scores: impl Iterator<Item = f64>) -> usize {
        let mut best = (0, (f64::NEG_INFINITY, 0));
        for (class, (score, &count)) in scores.zip(&self.counts).enumerate() {
            if (score, count) > best.1 {
                best = (class, (score, count));
            }
        }
        best.0
    }

    /// The [`best`](Self::best) label for each row of `scores`.
    pub fn decide(&self, scores: &Array2<f64>) -> Vec<L> {
        scores.outer_iter().map(|row| self.labels[self.best(row)].clone()).collect()
    }

    /// Checks what [`encode`](Self::encode) guarantees, for classes that came from a file.
    ///
    /// # Errors
    ///
    /// Unless there are from 1 to [`MAX_CLASSES`] classes, distinct and sorted, each with a count, and some count is
    /// above 0.
    pub fn validate(&self) -> Result<()> {
        Error::check_at_least("labels", 1, self.labels.len())?;
        Error::check_at_most("classes", MAX_CLASSES, self.labels.len())?;
        Error::check_count("class counts", self.labels.len(), self.counts.len())?;
        Error::check_at_least("labelled rows", 1, self.counts.iter().copied().max().unwrap_or(0))?;
        if self.labels.is_sorted_by(|a, b| a < b) {
            Ok(())
        } else {
            Err(Error::Invalid("the classes are not distinct and sorted".into()))
        }
    }

    /// The name of each label: a string as it is, an enum's variant as serde spells it, and any other value as JSON.
    pub fn names(&self) -> Vec<String>
    where
        L: Serialize,
    {
        let name = |label| match serde_json::to_string(label) {
            Ok(json) => serde_json::from_str(&json).unwrap_or(json),
            Err(_) => format!("{label:?}"),
        };
        self.labels.iter().map(name).collect()
    }
}

impl Classes<Emotion> {
    /// The emotions sort as their names do.
    pub(crate) fn named(&self) -> Classes<String> {
        Classes { labels: self.labels.iter().map(Emotion::to_string).collect(), counts: self.counts.clone() }
    }
}

impl<L> Classes<L> {
    /// The number of training rows in each class.
    pub fn counts(&self) -> &[usize] {
        &self.counts
    }

    /// Each class's share of the training rows.
    pub fn priors(&self) -> Vec<f64> {
        let total: f64 = self.counts.iter().map(|&count| count as f64).sum();
        self.counts.iter().map(|&count| count as f64 / total).collect()
    }
}

impl<L> Deref for Classes<L> {
    type Target = [L];

    fn deref(&self) -> &[L] {
        &self.labels
    }
}
