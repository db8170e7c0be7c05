use std::borrow::Borrow;

use ndarray::{Array2, ArrayBase, Axis, Data, Ix2};

use crate::{Groups, SparseRows};

/// A collection that folds can take rows from: a matrix, texts, recordings or labels.
pub trait Select {
    /// What an estimator is handed: `[T]` for a list, and the owned matrix for a matrix.
    type Batch: ?Sized;
    /// A copy of some rows.
    type Owned: Borrow<Self::Batch>;

    /// How many rows there are.
    fn row_count(&self) -> usize;

    /// Copies `rows`, in the order given.
    ///
    /// # Panics
    ///
    /// Like indexing, if a row is out of range.
    fn select_rows(&self, rows: &[usize]) -> Self::Owned;
}

macro_rules! select_from_list {
    ($list:ty $(, $length:ident)?) => {
        impl<T: Clone $(, const $length: usize)?> Select for $list {
            type Batch = [T];
            type Owned = Vec<T>;

            fn row_count(&self) -> usize {
                self.len()
            }

            fn select_rows(&self, rows: &[usize]) -> Vec<T> {
                rows.iter().map(|&row| self[row].clone()).collect()
            }
        }
    };
}

select_from_list!([T]);
select_from_list!(Vec<T>);
select_from_list!([T; N], N);

impl<T: Clone, S: Data<Elem = T>> Select for ArrayBase<S, Ix2> {
    type Batch = Array2<T>;
    type Owned = Array2<T>;

    fn row_count(&self) -> usize {
        self.nrows()
    }

    fn select_rows(&self, rows: &[usize]) -> Array2<T> {
        self.select(Axis(0), rows)
    }
}

impl Select for SparseRows {
    type Batch = Self;
    type Owned = Self;

    fn row_count(&self) -> usize {
        self.nrows()
    }

    fn select_rows(&self, rows: &[usize]) -> Self {
        self.select(rows)
    }
}

impl Select for Groups {
    type Batch = Self;
    type Owned = Self;

    fn row_count(&self) -> usize {
        self.ids().len()
    }

    fn select_rows(&self, rows: &[usize]) -> Self {
        Self::new(&self.ids().select_rows(rows))
    }
}

/// Up to `most` of the positions below `count`, in order and at even steps.
///
/// ```
/// assert_eq!(affect_core::spaced(10, 4), [0, 2, 5, 7]);
/// ```
pub fn spaced(count: usize, most: usize) -> Vec<usize> {
    let kept = most.min(count);
    // The product may pass 32 bits.
    (0..kept as u64).map(|at| (at * count as u64 / kept as u64) as usize).collect()
}
