use std::cmp::Reverse;

use affect_core::ndarray::Array2;
use affect_core::{Classes, Error, Groups, Label, Result};
use fastrand::Rng;

use crate::Folds;

/// Seeded random [`Folds`] of nearly equal size.
///
/// ```
/// use affect_metrics::KFold;
///
/// let labels = ["joy", "joy", "joy", "joy", "sad", "sad"];
/// let folds = KFold::new(2).repeats(10).seed(7).stratified(&labels)?;
/// for split in folds.splits() {
///     assert_eq!(split.test.iter().filter(|&&row| labels[row] == "sad").count(), 1);
/// }
/// # Ok::<(), affect_metrics::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct KFold {
    folds: usize,
    repeats: usize,
    seed: u64,
}

impl Default for KFold {
    fn default() -> Self {
        Self::new(5)
    }
}

impl KFold {
    /// That many folds, once. With fewer rows or groups than folds, each is a fold of its own.
    pub fn new(folds: usize) -> Self {
        Self { folds, repeats: 1, seed: 0 }
    }

    /// Sets how many times the rows are split anew, from 1 to 10,000.
    pub fn repeats(self, repeats: usize) -> Self {
        Self { repeats, ..self }
    }

    /// Sets the seed of the shuffles.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Folds that pay no heed to labels, for regression and for several labels a row.
    ///
    /// # Errors
    ///
    /// If there are fewer than two rows or folds, or [`repeats`](Self::repeats) is out of range.
    pub fn shuffled(&self, row_count: usize) -> Result<Folds> {
        self.stratified(&vec![(); row_count])
    }

    /// Folds that share out each class evenly.
    ///
    /// # Errors
    ///
    /// As [`shuffled`](Self::shuffled), and past [`MAX_CLASSES`](affect_core::limits::MAX_CLASSES) classes.
    pub fn stratified<L: Label>(&self, labels: &[L]) -> Result<Folds> {
        Error::check_at_least("rows", 2, labels.len())?;
        let (_, class_of_row) = Classes::encode(labels)?;
        self.repeat(labels.len(), |mut rows| {
            rows.sort_by_key(|&row| class_of_row[row]);
            let mut fold_of_row = vec![0; rows.len()];
            for (turn, row) in rows.into_iter().enumerate() {
                fold_of_row[row] = turn % self.folds;
            }
            fold_of_row
        })
    }

    /// Folds that keep each group whole, and share out each class as evenly as that allows.
    ///
    /// # Errors
    ///
    /// As [`stratified`](Self::stratified), and if there are fewer than two groups, or they cover another number of
    /// rows.
    pub fn grouped<L: Label>(&self, labels: &[L], groups: &Groups) -> Result<Folds> {
        Error::check_count("rows with a group", labels.len(), groups.ids().len())?;
        Error::check_at_least("groups", 2, groups.count())?;
        let (classes, class_of_row) = Classes::encode(labels)?;
        let members = groups.members();
        let share = |row: usize| 1.0 / classes.counts()[class_of_row[row]] as f64;
        self.repeat(groups.count(), |mut order| {
            order.sort_by_key(|&group| Reverse(members[group].len()));
            let folds = self.folds.min(order.len());
            let (mut held, mut sizes) = (Array2::<f64>::zeros((folds, classes.len())), vec![0; folds]);
            let mut fold_of_row = vec![0; labels.len()];
            for rows in order.into_iter().map(|group| &members[group]) {
                // The fold that holds least of this group's classes takes it. Empty folds win ties, so none stays empty.
                let overlap = |fold| rows.iter().map(|&row| held[[fold, class_of_row[row]]] * share(row)).sum::<f64>();
                let keys = (0..folds).map(|fold| (overlap(fold), sizes[fold], fold));
                let fold = keys.reduce(|best, key| if key < best { key } else { best }).map_or(0, |key| key.2);
                sizes[fold] += rows.len();
                for &row in rows {
                    held[[fold, class_of_row[row]]] += share(row);
                    fold_of_row[row] = fold;
                }
            }
            fold_of_row
        })
    }

    /// Calls `assign` once a repeat with `0..count` in a new random order.
    fn repeat(&self, count: usize, assign: impl Fn(Vec<usize>) -> Vec<usize>) -> Result<Folds> {
        if self.folds < 2 {
            return Err(Error::parameter("folds", "at least 2", self.folds));
        }
        if !(1..=10_000).contains(&self.repeats) {
            return Err(Error::parameter("repeats", "from 1 to 10000", self.repeats));
        }
        let mut rng = Rng::with_seed(self.seed);
        let mut shuffled = || {
            let mut order = Vec::from_iter(0..count);
            rng.shuffle(&mut order);
            order
        };
        Folds::given(&(0..self.repeats).map(|_| assign(shuffled())).collect::<Vec<_>>())
    }
}
