//! The largest eigenpairs of a symmetric, positive semi-definite matrix.

use std::mem;

use affect_core::ndarray::{Array1, Array2, Axis, s};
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
    // The spare columns part the pairs that are sought from the rest, and the wider that gap, the fewer the steps.
    let size = matrix.nrows();
    let width = 2 * count + 8;
    if size < 4 * width {
        return None;
    }
    let mut rng = Rng::with_seed(0);
    let mut columns = Array2::from_shape_simple_fn((size, width), || rng.f64() - 0.5);
    for _ in 0..2 * size / width {
        let basis = orthonormalize(&columns);
        let image = matrix.dot(&basis);
        let Eigenpairs { values, vectors: rotation } = by_decomposition(&basis.t().dot(&image), width).ok()?;
        let guesses = Eigenpairs { values, vectors: basis.dot(&rotation) };
        let image = image.dot(&rotation);
        let residuals = &image - &guesses.vectors * &guesses.values;
        if residuals.slice(s![.., ..count]).iter().all(|residual| residual.abs() <= 1e-13 * guesses.values[0]) {
            let Eigenpairs { values, vectors } = guesses;
            return Some(Eigenpairs {
                values: values.slice_move(s![..count]),
                vectors: vectors.slice_move(s![.., ..count]),
            });
        }
        columns = filtered(matrix, guesses, image);
    }
    None
}

/// The vectors of `guesses`, whose `image` under `matrix` is known, times a Chebyshev polynomial of that matrix.
///
/// The polynomial stays within ±1 up to the least guess and soars beyond it. Where eigenvalues lie close together, that
/// takes far fewer products than powers do (Zhou and Saad, 2007).
fn filtered(matrix: &Array2<f64>, guesses: Eigenpairs, image: Array2<f64>) -> Array2<f64> {
    const MAX_DEGREE: f64 = 10.0;
    /// A larger gain on the first vector would leave too few digits of the others.
    const MAX_GAIN: f64 = 1e16;

    let least = guesses.values[guesses.values.len() - 1];
    let degree = MAX_GAIN.log(4.0 * guesses.values[0] / least);
    if degree.is_nan() || degree < 2.0 {
        return image;
    }
    let mapped = |image: Array2<f64>, vectors: &Array2<f64>| image * (2.0 / least) - vectors;
    let mut newer = mapped(image, &guesses.vectors);
    let mut older = guesses.vectors;
    for _ in 1..degree.min(MAX_DEGREE) as usize {
        let next = mapped(matrix.dot(&newer), &newer) * 2.0 - older;
        older = mem::replace(&mut newer, next);
    }
    newer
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
        fn iteration_finds_what_decomposition_does(seed: u64, count in 1..5usize, rank in 1..=90usize, tie in 1..3i32, fall in 0.5..0.98f64) {
            let mut rng = Rng::with_seed(seed);
            let axes = orthonormalize(&Array2::from_shape_simple_fn((90, rank), || rng.f64() - 0.5));
            let spectrum = Array1::from_shape_fn(rank, |index| fall.powi(index as i32 / tie));
            let matrix = (&axes * &spectrum).dot(&axes.t());

            let (fast, plain) = (by_iteration(&matrix, count).unwrap(), by_decomposition(&matrix, count).unwrap());
            let small = |errors: Array2<f64>| errors.iter().all(|error| error.abs() < 1e-10);
            prop_assert!(small((&fast.values - &plain.values).insert_axis(Axis(0))));
            prop_assert!(small(matrix.dot(&fast.vectors) - &fast.vectors * &plain.values));
            prop_assert!(small(fast.vectors.t().dot(&fast.vectors) - Array2::<f64>::eye(count)));
        }
    }
}
