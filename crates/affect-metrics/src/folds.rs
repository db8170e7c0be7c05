use affect_core::{Error, Groups, Result};

/// Which fold each row is tested in, for one or more repeats. [`KFold`](crate::KFold) makes random ones.
///
/// ```
/// use affect_metrics::{Folds, Groups};
///
/// let folds = Folds::leave_one_group_out(&Groups::new(&["mia", "abe", "mia"]))?;
/// let tests: Vec<_> = folds.splits().map(|split| split.test).collect();
/// assert_eq!(tests, [vec![1], vec![0, 2]]);
/// # Ok::<(), affect_metrics::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Folds {
    /// The folds of each repeat. There is at least one repeat, and all cover the same rows.
    repeats: Vec<Groups>,
}

/// The training and test rows of one fold, each in increasing order.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Split {
    /// The repeat, from 0.
    pub repeat: usize,
    /// The fold within the repeat, from 0.
    pub fold: usize,
    /// The rows to fit to.
    pub train: Vec<usize>,
    /// The rows held out.
    pub test: Vec<usize>,
}

impl Folds {
    /// Folds as given: for each repeat, the fold of each row.
    ///
    /// # Errors
    ///
    /// If there is no repeat, the repeats differ in length, or one has fewer than two folds.
    pub fn given(repeats: &[impl AsRef<[usize]>]) -> Result<Self> {
        Error::check_at_least("repeats", 1, repeats.len())?;
        let repeats: Vec<Groups> = repeats.iter().map(|folds| Groups::new(folds.as_ref())).collect();
        for folds in &repeats {
            Error::check_count("rows in each repeat", repeats[0].ids().len(), folds.ids().len())?;
            Error::check_at_least("folds", 2, folds.count())?;
        }
        Ok(Self { repeats })
    }

    /// One fold for each group, such as a speaker.
    ///
    /// # Errors
    ///
    /// [`Error::TooFew`] with fewer than two groups.
    pub fn leave_one_group_out(groups: &Groups) -> Result<Self> {
        Error::check_at_least("groups", 2, groups.count())?;
        Self::given(&[groups.ids()])
    }

    /// One fold for each row.
    ///
    /// # Errors
    ///
    /// [`Error::TooFew`] with fewer than two rows.
    pub fn leave_one_out(row_count: usize) -> Result<Self> {
        Error::check_at_least("rows", 2, row_count)?;
        Self::given(&[Vec::from_iter(0..row_count)])
    }

    /// The number of rows that the folds cover.
    pub fn row_count(&self) -> usize {
        self.repeats[0].ids().len()
    }

    /// The number of repeats.
    pub fn repeat_count(&self) -> usize {
        self.repeats.len()
    }

    /// Every fold of every repeat, in order.
    pub fn splits(&self) -> impl Iterator<Item = Split> {
        self.positions().map(|(repeat, fold)| self.split(repeat, fold))
    }

    /// The repeat and fold of each split. Splits are made one at a time, as all of leave-one-out's would be quadratic.
    pub(crate) fn positions(&self) -> impl Iterator<Item = (usize, usize)> {
        self.repeats.iter().enumerate().flat_map(|(repeat, folds)| (0..folds.count()).map(move |fold| (repeat, fold)))
    }

    pub(crate) fn split(&self, repeat: usize, fold: usize) -> Split {
        let folds = self.repeats[repeat].ids();
        let (test, train) = (0..folds.len()).partition(|&row| folds[row] == fold);
        Split { repeat, fold, train, test }
    }
}
