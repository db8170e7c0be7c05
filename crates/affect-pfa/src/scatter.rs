//! The sums of products of centred columns, without a centred copy of the matrix.

use affect_core::ndarray::linalg::general_mat_mul;
use affect_core::ndarray::{Array1, Array2, ArrayView2, Axis, s};

/// So many rows are centred at a time, and are still in the CPU's cache when they are multiplied.
pub(crate) const BLOCK_ROWS: usize = 256;

/// The result is symmetric, so each strip of this many of its rows is worked out only up to the diagonal.
const STRIP: usize = 64;

/// (X − means)'(X − means).
pub(crate) fn of_columns(x: ArrayView2<'_, f64>, means: &Array1<f64>) -> Array2<f64> {
    let width = x.ncols();
    let mut scatter = Array2::zeros((width, width));
    for block in centered_blocks(x, means) {
        for start in (0..width).step_by(STRIP) {
            let end = width.min(start + STRIP);
            let mut strip = scatter.slice_mut(s![start..end, ..end]);
            general_mat_mul(1.0, &block.slice(s![.., start..end]).t(), &block.slice(s![.., ..end]), 1.0, &mut strip);
        }
    }
    for row in 0..width {
        for column in 0..row {
            scatter[[column, row]] = scatter[[row, column]];
        }
    }
    scatter
}

/// The rows of `x` less `means`, in blocks of [`BLOCK_ROWS`].
pub(crate) fn centered_blocks(x: ArrayView2<'_, f64>, means: &Array1<f64>) -> impl Iterator<Item = Array2<f64>> {
    x.into_axis_chunks_iter(Axis(0), BLOCK_ROWS).map(move |block| &block - means)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocks_and_strips_add_up_to_the_plain_product() {
        let mut rng = fastrand::Rng::with_seed(1);
        for shape in [(1, 1), (BLOCK_ROWS, STRIP), (2 * BLOCK_ROWS + 3, 2 * STRIP + 5)] {
            let x = Array2::from_shape_simple_fn(shape, || rng.f64());
            let means = Array1::from_shape_simple_fn(shape.1, || rng.f64());
            let centered = &x - &means;
            let errors = of_columns(x.view(), &means) - centered.t().dot(&centered);
            assert!(errors.iter().all(|error| error.abs() < 1e-11));
        }
    }
}
