//! The inner products of all rows. Their origin is left open, since whoever uses them centres them.

use affect_core::ndarray::{Array2, Axis, s};
use affect_core::{Matrix, SparseRows};

/// A sparse column that more than one row in this many has is quicker to multiply as a dense one.
const DENSE_FROM: usize = 8;

/// The rows that are multiplied at a time. Of the symmetric result, only the lower blocks are worked out.
const BLOCK_ROWS: usize = 256;

pub(super) fn gram(x: Matrix<'_>) -> Array2<f32> {
    let mut gram = match x {
        Matrix::Dense(cells) => {
            // A large offset would take all the digits of single precision.
            let means = cells.sum_axis(Axis(0)) / cells.nrows() as f64;
            lower_products(&Array2::from_shape_fn(cells.dim(), |at| (cells[at] - means[at.1]) as f32))
        }
        Matrix::Sparse(rows) => sparse_lower_products(rows),
    };
    for row in 0..gram.nrows() {
        for column in 0..row {
            gram[[column, row]] = gram[[row, column]];
        }
    }
    gram
}

fn lower_products(rows: &Array2<f32>) -> Array2<f32> {
    let mut gram = Array2::zeros((rows.nrows(), rows.nrows()));
    for start in (0..rows.nrows()).step_by(BLOCK_ROWS) {
        let end = rows.nrows().min(start + BLOCK_ROWS);
        let products = rows.slice(s![start..end, ..]).dot(&rows.slice(s![..end, ..]).t());
        gram.slice_mut(s![start..end, ..end]).assign(&products);
    }
    gram
}

fn sparse_lower_products(rows: &SparseRows) -> Array2<f32> {
    let mut entries = Vec::with_capacity(rows.entry_count());
    for (index, row) in (0_u32..).zip(rows.rows()) {
        entries.extend(row.entries().map(|(column, value)| (column, index, value)));
    }
    entries.sort_by_key(|&(column, ..)| column);
    let columns = entries.chunk_by(|a, b| a.0 == b.0);
    let (common, rare): (Vec<_>, Vec<_>) = columns.partition(|column| column.len() * DENSE_FROM > rows.nrows());

    let mut dense = Array2::zeros((rows.nrows(), common.len()));
    for (mut cells, column) in dense.columns_mut().into_iter().zip(common) {
        for &(_, row, value) in column {
            cells[row as usize] = value;
        }
    }
    let mut gram = lower_products(&dense);
    for column in rare {
        for (place, &(_, row, value)) in column.iter().enumerate() {
            let mut products = gram.row_mut(row as usize);
            for &(_, earlier, other) in &column[..=place] {
                products[earlier as usize] += value * other;
            }
        }
    }
    gram
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn products_of_common_and_rare_sparse_columns_equal_plain_ones() {
        let mut rng = fastrand::Rng::with_seed(1);
        for count in [1, 7, 300] {
            let mut rows = SparseRows::new(60).unwrap();
            for _ in 0..count {
                let columns = Vec::from_iter((0..60).filter(|&column| rng.u32(..=column) == 0));
                rows.push(columns.into_iter().map(|column| (column, rng.f32() - 0.3))).unwrap();
            }
            let dense = Matrix::Sparse(&rows).to_dense().unwrap();
            let errors = gram(Matrix::Sparse(&rows)).mapv(f64::from) - dense.dot(&dense.t());
            assert!(errors.iter().all(|error| error.abs() < 1e-5));
        }
    }
}
