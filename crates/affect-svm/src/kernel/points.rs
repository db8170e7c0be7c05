//! Rows as a kernel sees them.

use affect_core::ndarray::Array2;
use affect_core::{Matrix, Result};

use super::function::Function;

pub(super) fn points(x: Matrix<'_>) -> Result<Array2<f64>> {
    Ok(x.to_dense()?.as_standard_layout().into_owned())
}

pub(super) fn kernel_matrix(function: Function, a: &Array2<f64>, b: &Array2<f64>) -> Array2<f64> {
    let squares = |x: &Array2<f64>| x.outer_iter().map(|row| row.dot(&row)).collect::<Vec<_>>();
    let (left, right, mut values) = (squares(a), squares(b), a.dot(&b.t()));
    values.indexed_iter_mut().for_each(|((i, j), value)| *value = function.of_products(*value, left[i] + right[j]));
    values
}
