//! The matrix product, where nearly all the time goes.

use std::array;

use fearless_simd::{Level, dispatch, f32x16, prelude::*};

use super::LANES;

/// The depth of a block: this much of a panel stays in the first-level cache while the rows pass over it.
const BLOCK_DEPTH: usize = 256;

/// The rows of a block: these stay in the second-level cache while the panels pass over them.
const BLOCK_ROWS: usize = 192;

/// Rows that start `stride` apart in `values`. They may overlap, which makes a convolution a plain product.
#[derive(Clone, Copy)]
pub(crate) struct Strided<'a> {
    pub(crate) values: &'a [f32],
    pub(crate) stride: usize,
    pub(crate) rows: usize,
}

impl<'a> Strided<'a> {
    /// All of `values`, as adjoining rows of `width`.
    pub(crate) fn dense(values: &'a [f32], width: usize) -> Self {
        Self { values, stride: width, rows: values.len() / width }
    }

    /// The first `width` values of a row.
    #[inline(always)]
    fn row(self, row: usize, width: usize) -> &'a [f32] {
        &self.values[row * self.stride..][..width]
    }
}

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Line([f32; LANES]);

/// The right side of a product, stored in the order that it is read: panels of `LANES` columns, each row by row.
#[derive(Default)]
pub(crate) struct Panels {
    depth: usize,
    columns: usize,
    lines: Vec<Line>,
}

impl Panels {
    /// Becomes the matrix whose columns are the first `depth` values of each of the rows `columns`.
    pub(crate) fn set_columns(&mut self, columns: Strided<'_>, depth: usize) {
        self.reset(depth, columns.rows);
        for column in 0..columns.rows {
            let panel = &mut self.lines[column / LANES * depth..][..depth];
            panel.iter_mut().zip(columns.row(column, depth)).for_each(|(line, &value)| line.0[column % LANES] = value);
        }
    }

    /// Becomes the matrix of the first `columns` values of each of `rows`.
    pub(crate) fn set_rows(&mut self, rows: Strided<'_>, columns: usize) {
        self.reset(rows.rows, columns);
        for row in 0..rows.rows {
            for (panel, values) in rows.row(row, columns).chunks(LANES).enumerate() {
                self.lines[panel * rows.rows + row].0[..values.len()].copy_from_slice(values);
            }
        }
    }

    fn reset(&mut self, depth: usize, columns: usize) {
        (self.depth, self.columns) = (depth, columns);
        self.lines.clear();
        self.lines.resize(depth * columns.div_ceil(LANES), Line::default());
    }
}

/// Adds `left · right` to the matrix whose rows start `stride` apart in `sums`.
pub(crate) fn add_product(level: Level, left: Strided<'_>, right: &Panels, sums: &mut [f32], stride: usize) {
    dispatch!(level, simd => add_blocks_for(simd, left, right, sums, stride));
}

/// Picks the height of a tile so that its sums fill twelve registers.
#[inline(always)]
fn add_blocks_for<S: Simd>(simd: S, left: Strided<'_>, right: &Panels, sums: &mut [f32], stride: usize) {
    match S::f32s::LEN {
        16 => add_blocks::<S, 12>(simd, left, right, sums, stride),
        8 => add_blocks::<S, 6>(simd, left, right, sums, stride),
        _ => add_blocks::<S, 3>(simd, left, right, sums, stride),
    }
}

#[inline(always)]
fn add_blocks<S: Simd, const ROWS: usize>(simd: S, left: Strided<'_>, right: &Panels, sums: &mut [f32], stride: usize) {
    let block_rows = even_share(left.rows, BLOCK_ROWS).next_multiple_of(ROWS);
    let block_depth = even_share(right.depth, BLOCK_DEPTH);
    for top in (0..left.rows).step_by(block_rows) {
        let bottom = left.rows.min(top + block_rows);
        for front in (0..right.depth).step_by(block_depth) {
            let back = right.depth.min(front + block_depth);
            for (index, panel) in right.lines.chunks_exact(right.depth).enumerate() {
                let column = index * LANES;
                for row in (top..bottom).step_by(ROWS) {
                    // A tile that hangs over the last row repeats it, and those results are dropped.
                    let rows = array::from_fn(|offset| &left.row((row + offset).min(bottom - 1), back)[front..]);
                    let size = (ROWS.min(bottom - row), LANES.min(right.columns - column));
                    add_tile::<S, ROWS>(
                        simd,
                        &rows,
                        &panel[front..back],
                        size,
                        &mut sums[row * stride + column..],
                        stride,
                    );
                }
            }
        }
    }
}

/// The size of the fewest equal parts of `total` that are no larger than `most`.
fn even_share(total: usize, most: usize) -> usize {
    total.div_ceil(total.div_ceil(most).max(1)).max(1)
}

/// Inlined into the loops above, the innermost loop loses its registers to their counters and runs 4 times slower.
#[inline(never)]
fn add_tile<S: Simd, const ROWS: usize>(
    simd: S,
    rows: &[&[f32]; ROWS],
    panel: &[Line],
    size: (usize, usize),
    sums: &mut [f32],
    stride: usize,
) {
    simd.vectorize(
        #[inline(always)]
        || add_products(simd, multiply(simd, rows, panel), size, sums, stride),
    );
}

#[inline(always)]
fn multiply<S: Simd, const ROWS: usize>(simd: S, rows: &[&[f32]; ROWS], panel: &[Line]) -> [f32x16<S>; ROWS] {
    // With the lengths known to be equal, the loop has no bounds checks.
    let rows: [&[f32]; ROWS] = array::from_fn(|row| &rows[row][..panel.len()]);
    let mut tile = [f32x16::splat(simd, 0.0); ROWS];
    for step in 0..panel.len() {
        let line = f32x16::load_array_ref(simd, &panel[step].0);
        for (sums, row) in tile.iter_mut().zip(rows) {
            *sums = line.mul_add(row[step], *sums);
        }
    }
    tile
}

#[inline(always)]
fn add_products<S: Simd, const ROWS: usize>(
    simd: S,
    tile: [f32x16<S>; ROWS],
    (height, width): (usize, usize),
    sums: &mut [f32],
    stride: usize,
) {
    if (height, width) == (ROWS, LANES) {
        for row in 0..ROWS {
            let sums = &mut sums[row * stride..][..LANES];
            (f32x16::from_slice(simd, sums) + tile[row]).store_slice(sums);
        }
    } else {
        for (row, products) in tile.into_iter().enumerate().take(height) {
            let sums = &mut sums[row * stride..][..width];
            sums.iter_mut().zip(products.to_array()).for_each(|(sum, product)| *sum += product);
        }
    }
}

#[cfg(test)]
mod tests {
    use affect_core::InstructionSet;
    use approx::assert_abs_diff_eq;

    use super::*;

    #[test]
    fn products_of_any_shape_equal_plain_sums() {
        let mut rng = fastrand::Rng::with_seed(1);
        for case in 0..60 {
            let most = if case % 4 == 0 { 600 } else { 40 };
            let (rows, depth, columns) = (rng.usize(0..most), rng.usize(1..most), rng.usize(1..50));
            let (left_stride, stride) = (rng.usize(1..2 * depth + 1), columns + rng.usize(..3));
            let mut random = |count| (0..count).map(|_| rng.f32() - 0.5).collect::<Vec<_>>();
            let (left, right, start) =
                (random(rows * left_stride + depth), random(depth * columns), random(rows * stride));

            let mut panels = Panels::default();
            let at = |step: usize, column: usize| {
                if case % 3 == 0 { step * columns + column } else { column * depth + step }
            };
            match case % 3 {
                0 => panels.set_rows(Strided::dense(&right, columns), columns),
                _ => panels.set_columns(Strided::dense(&right, depth), depth),
            }
            let mut expected = start.clone();
            for (row, column) in (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column))) {
                let terms = (0..depth).map(|step| f64::from(left[row * left_stride + step] * right[at(step, column)]));
                expected[row * stride + column] += terms.sum::<f64>() as f32;
            }
            for set in InstructionSet::ALL {
                let mut sums = start.clone();
                add_product(
                    set.level(),
                    Strided { values: &left, stride: left_stride, rows },
                    &panels,
                    &mut sums,
                    stride,
                );
                assert_abs_diff_eq!(sums[..], expected[..], epsilon = 2e-5);
            }
        }
    }
}
