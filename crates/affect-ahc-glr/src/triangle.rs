//! Symmetric and triangular matrices, stored as their lower triangle, row after row.

use std::ops::Range;

/// The cells in a triangle of `order` rows, which is also where row `order` starts in a larger one.
pub(crate) const fn cells(order: usize) -> usize {
    order * (order + 1) / 2
}

/// The cells of one row, whose last is on the diagonal.
pub(crate) const fn row(index: usize) -> Range<usize> {
    cells(index)..cells(index + 1)
}

/// The cell in row and column `index`.
pub(crate) const fn diagonal(index: usize) -> usize {
    cells(index) + index
}

/// The dot product over the shorter length, in four running sums so that it vectorises.
pub(crate) fn dot(a: &[f64], b: &[f64]) -> f64 {
    let length = a.len().min(b.len());
    let ((a, a_rest), (b, b_rest)) = (a[..length].as_chunks::<4>(), b[..length].as_chunks::<4>());
    let sums = a.iter().zip(b).fold([0.0; 4], |sums, (a, b)| std::array::from_fn(|i| sums[i] + a[i] * b[i]));
    a_rest.iter().zip(b_rest).fold((sums[0] + sums[2]) + (sums[1] + sums[3]), |sum, (a, b)| sum + a * b)
}

/// Adds `scale` times `values` to `sums`, over the shorter length.
pub(crate) fn add_scaled(sums: &mut [f64], scale: f64, values: &[f64]) {
    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += scale * value);
}

/// Adds vv' to `triangle`.
pub(crate) fn add_outer(triangle: &mut [f64], v: &[f64]) {
    for (index, &scale) in v.iter().enumerate() {
        add_scaled(&mut triangle[row(index)], scale, v);
    }
}

/// The dot products of the rows of a matrix with each other.
pub(crate) fn gram(rows: &[f64], width: usize) -> Vec<f64> {
    let mut products = Vec::with_capacity(cells(rows.len() / width));
    for (index, a) in rows.chunks_exact(width).enumerate() {
        products.extend(rows.chunks_exact(width).take(index + 1).map(|b| dot(a, b)));
    }
    products
}

/// The lower triangular L with LL' = I + A/λ, for a positive semi-definite A.
pub(crate) struct Cholesky {
    lower: Vec<f64>,
    order: usize,
}

impl Cholesky {
    pub(crate) fn new(mut lower: Vec<f64>, order: usize, lambda: f64) -> Self {
        let scale = lambda.recip();
        for j in 0..order {
            let (done, below) = lower.split_at_mut(cells(j + 1));
            let (pivot, left) = done[row(j)].split_last_mut().expect("a row holds its diagonal");
            // No pivot is below 1, and a pivot of 1 has zeros under it. Holding to that keeps rounding from growing.
            let excess = *pivot * scale - dot(left, left);
            *pivot = (1.0 + excess.max(0.0)).sqrt();
            let inverse = if excess > 0.0 { pivot.recip() } else { 0.0 };
            for i in j + 1..order {
                let cells = &mut below[cells(i) - cells(j + 1)..];
                cells[j] = (cells[j] * scale - dot(cells, left)) * inverse;
            }
        }
        Self { lower, order }
    }

    /// ln|I + A/λ|.
    pub(crate) fn log_determinant(&self) -> f64 {
        2.0 * (0..self.order).map(|index| self.lower[diagonal(index)].ln()).sum::<f64>()
    }

    /// L⁻¹B, for a matrix B with one row of `width` cells for each row of L.
    pub(crate) fn solve(&self, mut b: Vec<f64>, width: usize) -> Vec<f64> {
        for index in 0..self.order {
            let (solved, rest) = b.split_at_mut(index * width);
            let (current, factors) = (&mut rest[..width], &self.lower[row(index)]);
            solved.chunks_exact(width).zip(factors).for_each(|(earlier, factor)| add_scaled(current, -factor, earlier));
            let inverse = factors[index].recip();
            current.iter_mut().for_each(|cell| *cell *= inverse);
        }
        b
    }
}
