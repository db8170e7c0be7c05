//! The largest eigenpairs of a symmetric, positive semi-definite matrix.

use affect_core::ndarray::{Array1, Array2, Axis};
use affect_core::{Error, Result};
use fastrand::Rng;
use nalgebra::DMatrix;

/// Eigenvalues in falling order, and their vectors as columns.
pub(crate) struct Eigenpairs {
    pub values: Array1<f64>,
    pub vectors: Array2<f64>,
}

/// The `count` largest eigenpairs.
pub(crate) fn largest(matrix: &Array2<f64>, count: usize) -> Result<Eigenpairs> {
    by_iteration(matrix, count).map_or_else(|| by_decomposition(matrix, count), Ok)
}

/// The plain way: find all pairs, and keep the largest.
fn by_decomposition(matrix: &Array2<f64>, count: usize) -> Result<Eigenpairs> {
    let (values, vectors) =
        decompose(matrix).ok_or_else(|| Error::Invalid("the eigenvalues did not converge".into()))?;
    let mut order = Vec::from_iter(0..values.len());
    order.sort_by(|&a, &b| values[b].total_cmp(&values[a]));
    order.truncate(count);
    Ok(Eigenpairs { values: values.select(Axis(0), &order), vectors: vectors.select(Axis(1), &order) })
}

/// Subspace iteration, for a few pairs of a large matrix. `None` where that would cost more than finding all.
fn by_iteration(matrix: &Array2<f64>, count: usize) -> Option<Eigenpairs> {
    // Each step shrinks the error by the ratio of eigenvalue `width + 1` to eigenvalue `count`.
    let (size, width) = (matrix.nrows(), 2 * count + 8);
    if size < 4 * width {
        return None;
    }
    let mut rng = Rng::with_seed(0);
    let mut image = Array2::from_shape_simple_fn((size, width), || rng.f64() - 0.5);
    for _ in 0..4 * size / width {
        let basis = orthonormalize(&image);
        image = matrix.dot(&basis);
        let Eigenpairs { values, vectors: rotation } = by_decomposition(&basis.t().dot(&image), count).ok()?;
        let vectors = basis.dot(&rotation);
        let residuals = image.dot(&rotation) - &vectors * &values;
        if residuals.iter().all(|residual| residual.abs() <= 1e-13 * values[0]) {
            return Some(Eigenpairs { values, vectors });
        }
    }
    None
}

/// Orthonormal columns, of which the first `k` span the first `k` of a tall matrix. Dependent columns are completed.
pub(crate) fn orthonormalize(columns: &Array2<f64>) -> Array2<f64> {
    let q = to_nalgebra(columns).qr().q();
    Array2::from_shape_fn(q.shape(), |cell| q[cell])
}

fn to_nalgebra(matrix: &Array2<f64>) -> DMatrix<f64> {
    DMatrix::from_fn(matrix.nrows(), matrix.ncols(), |row, column| matrix[[row, column]])
}

#[cfg(not(feature = "lapack"))]
fn decompose(matrix: &Array2<f64>) -> Option<(Array1<f64>, Array2<f64>)> {
    let eigen = to_nalgebra(matrix).try_symmetric_eigen(f64::EPSILON, 100 * matrix.nrows())?;
    let vectors = Array2::from_shape_fn(matrix.dim(), |cell| eigen.eigenvectors[cell]);
    Some((eigen.eigenvalues.iter().copied().collect(), vectors))
}

#[cfg(feature = "lapack")]
fn decompose(matrix: &Array2<f64>) -> Option<(Array1<f64>, Array2<f64>)> {
    ndarray_linalg::Eigh::eigh(matrix, ndarray_linalg::UPLO::Lower).ok()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::{ProptestConfig, prop_assert, proptest};
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn iteration_finds_what_decomposition_does(seed: u64, count in 1..5usize, rank in 1..40usize, tie in 1..3i32) {
            let mut rng = Rng::with_seed(seed);
            let axes = orthonormalize(&Array2::from_shape_simple_fn((90, rank), || rng.f64() - 0.5));
            let spectrum = Array1::from_shape_fn(rank, |index| 0.5f64.powi(index as i32 / tie));
            let matrix = (&axes * &spectrum).dot(&axes.t());

            let (fast, plain) = (by_iteration(&matrix, count).unwrap(), by_decomposition(&matrix, count).unwrap());
            let small = |errors: Array2<f64>| errors.iter().all(|error| error.abs() < 1e-10);
            prop_assert!(small((&fast.values - &plain.values).insert_axis(Axis(0))));
            prop_assert!(small(matrix.dot(&fast.vectors) - &fast.vectors * &plain.values));
            prop_assert!(small(fast.vectors.t().dot(&fast.vectors) - Array2::<f64>::eye(count)));
        }
    }
}
