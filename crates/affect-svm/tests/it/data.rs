//! Inputs that several tests share.

use affect_svm::SparseRows;
use affect_svm::ndarray::{Array2, array};
use fastrand::Rng;

/// Three overlapping classes of 24, 16 and 8 rows, made by a formula so that scikit-learn could be given the same.
pub fn overlapping() -> (Array2<f64>, Vec<usize>) {
    let labels: Vec<usize> = (0..48).map(|row| [0, 1, 2, 0, 1, 0][row % 6]).collect();
    let x = Array2::from_shape_fn((48, 3), |(row, column)| {
        let noise = (row * row * 13 + row * column * 29 + column * column * 7 + row * 5) % 97;
        noise as f64 / 24.0 - 2.0 + if labels[row] == column { 1.5 } else { 0.0 }
    });
    (x, labels)
}

/// The row at which scikit-learn's models of [`overlapping`] were read.
pub fn probe() -> Array2<f64> {
    array![[0.5, -1.0, 0.25]]
}

/// Rows around a centre for each class, with about the share `density` of their cells other than 0.
pub fn noisy(rows: usize, width: usize, classes: usize, density: f64, seed: u64) -> (Array2<f64>, Vec<usize>) {
    let mut rng = Rng::with_seed(seed);
    let centres = Array2::from_shape_simple_fn((classes, width), || rng.f32() - 0.5);
    let labels: Vec<usize> = (0..rows).map(|row| row % classes).collect();
    let x = Array2::from_shape_fn((rows, width), |(row, column)| {
        if rng.f64() < density { f64::from(centres[[labels[row], column]] + 2.0 * rng.f32() - 1.0) } else { 0.0 }
    });
    (x, labels)
}

pub fn sparse(x: &Array2<f64>) -> SparseRows {
    let mut rows = SparseRows::new(x.ncols()).unwrap();
    for row in x.rows() {
        rows.push((0..).zip(row).filter(|&(_, &value)| value != 0.0).map(|(at, &value)| (at, value as f32))).unwrap();
    }
    rows
}

#[track_caller]
pub fn assert_near<'a>(
    found: impl IntoIterator<Item = &'a f64>,
    expected: impl IntoIterator<Item = &'a f64>,
    tolerance: f64,
) {
    let (found, expected) = (Vec::from_iter(found), Vec::from_iter(expected));
    assert_eq!(found.len(), expected.len());
    for (index, (found, expected)) in found.into_iter().zip(expected).enumerate() {
        assert!((found - expected).abs() <= tolerance, "value {index} is {found}, not {expected}");
    }
}
