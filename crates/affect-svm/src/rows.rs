//! Arithmetic on single rows, dense or sparse, in double precision. A dense matrix must be in row order.

use std::cmp::Ordering;

use affect_core::ndarray::ArrayView2;
use affect_core::{Matrix, SparseRow};

/// Visits each stored entry with its column. This alone takes a dense matrix in any order.
#[inline(always)]
pub(crate) fn for_each_entry(x: Matrix<'_>, row: usize, mut visit: impl FnMut(usize, f64)) {
    match x {
        Matrix::Dense(cells) => cells.row(row).iter().enumerate().for_each(|(column, &value)| visit(column, value)),
        Matrix::Sparse(rows) => {
            for (column, value) in rows.row(row).entries() {
                visit(column as usize, value.into());
            }
        }
    }
}

/// Runs `work` on `x`, or on a copy in row order if it is dense and in another.
pub(crate) fn in_row_order<T>(x: Matrix<'_>, work: impl FnOnce(Matrix<'_>) -> T) -> T {
    match x {
        Matrix::Dense(cells) => work(Matrix::Dense(cells.as_standard_layout().view())),
        Matrix::Sparse(_) => work(x),
    }
}

#[inline(always)]
pub(crate) fn dense_row(cells: ArrayView2<'_, f64>, row: usize) -> &[f64] {
    &cells.to_slice().expect("the solver puts a dense matrix in row order")[row * cells.ncols()..][..cells.ncols()]
}

pub(crate) fn squared_length(x: Matrix<'_>, row: usize) -> f64 {
    match x {
        Matrix::Dense(cells) => dot(dense_row(cells, row), dense_row(cells, row)),
        Matrix::Sparse(rows) => {
            let square = |&value: &f32| f64::from(value).powi(2);
            let (quads, rest) = rows.row(row).values.as_chunks::<4>();
            let mut sums = [0.0; 4];
            for quad in quads {
                for (sum, value) in sums.iter_mut().zip(quad) {
                    *sum += square(value);
                }
            }
            (sums[0] + sums[2]) + (sums[1] + sums[3]) + rest.iter().map(square).sum::<f64>()
        }
    }
}

pub(crate) fn squared_distance(x: Matrix<'_>, a: usize, b: usize) -> f64 {
    match x {
        Matrix::Dense(cells) => dense_squared_distance(dense_row(cells, a), dense_row(cells, b)),
        Matrix::Sparse(rows) => sparse_squared_distance(rows.row(a), rows.row(b)),
    }
}

#[inline(always)]
pub(crate) fn dense_squared_distance(a: &[f64], b: &[f64]) -> f64 {
    sum_of_pairs(a, b, |a, b| (a - b) * (a - b))
}

/// Sums squared differences, so that large entries which the rows share cancel exactly.
pub(crate) fn sparse_squared_distance(a: SparseRow<'_>, b: SparseRow<'_>) -> f64 {
    let mut a = a.entries().peekable();
    let mut b = b.entries().peekable();
    let value = |entry: Option<(u32, f32)>| entry.map_or(0.0, |(_, value)| f64::from(value));
    let mut sum = 0.0;
    while let (Some(left), Some(right)) = (a.peek(), b.peek()) {
        let difference = match left.0.cmp(&right.0) {
            Ordering::Less => value(a.next()),
            Ordering::Greater => value(b.next()),
            Ordering::Equal => value(a.next()) - value(b.next()),
        };
        sum += difference * difference;
    }
    sum + a.chain(b).map(|(_, value)| f64::from(value).powi(2)).sum::<f64>()
}

#[inline(always)]
pub(crate) fn dot(a: &[f64], b: &[f64]) -> f64 {
    sum_of_pairs(a, b, |a, b| a * b)
}

/// Adds `factor` times `values` to `sums`.
#[inline(always)]
pub(crate) fn add_multiple(sums: &mut [f64], factor: f64, values: &[f32]) {
    for (sum, &value) in sums.iter_mut().zip(values) {
        *sum += factor * f64::from(value);
    }
}

/// Sums in sixteen independent parts, which lets the compiler vectorise.
#[inline(always)]
fn sum_of_pairs(a: &[f64], b: &[f64], term: impl Fn(f64, f64) -> f64) -> f64 {
    let (a_chunks, a_rest) = a.as_chunks::<16>();
    let (b_chunks, b_rest) = b.as_chunks::<16>();
    let mut sums = [0.0; 16];
    for (a, b) in a_chunks.iter().zip(b_chunks) {
        for part in 0..16 {
            sums[part] += term(a[part], b[part]);
        }
    }
    let quarters: [f64; 4] = std::array::from_fn(|at| (sums[at] + sums[at + 4]) + (sums[at + 8] + sums[at + 12]));
    quarters.iter().sum::<f64>() + a_rest.iter().zip(b_rest).map(|(&a, &b)| term(a, b)).sum::<f64>()
}
