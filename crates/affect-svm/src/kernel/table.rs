//! Points laid out so that the kernel of any other point with all of them is quick to compute.
//!
//! The value for two points is the same, bit for bit, whichever is in the table and wherever it lies there.

use fearless_simd::{Level, dispatch, f32x16, prelude::*};

use super::function::Function;
use super::points::{Frame, Point};
use super::postings::Postings;
use super::tiles::{self, Column};
use crate::rows::dense_squared_distance;

/// The points that are computed together. A row of kernel values is padded to a multiple of this.
pub(super) const BLOCK: usize = 16;

/// The other points that share one reading of a block.
pub(super) const QUERIES: usize = 6;

/// The γ‖point‖² up to which ‖a‖² + ‖b‖² − 2a·b gives a radial kernel to a few millionths. By default its mean is 1.
const CENTRAL: f64 = 8.0;

/// What turns two points into a number.
#[derive(Clone, Copy)]
pub(super) struct Measure<'a> {
    pub function: Function,
    pub frame: &'a Frame,
    pub level: Level,
    /// Whether dense distances come from dot products. That is half the work of summing squared differences, but
    /// cancels for two points that are near each other and far from the origin.
    by_products: bool,
}

impl<'a> Measure<'a> {
    /// The measure for pairs of which at least one is among `points`.
    pub fn new(function: Function, frame: &'a Frame, points: &[&Point], level: Level) -> Self {
        let is_central = |point: &&Point| function.gamma * f64::from(point.rough_squared_length()) <= CENTRAL;
        let by_products = function.is_radial() && frame.is_wide() && points.iter().all(is_central);
        Self { function, frame, level, by_products }
    }
}

pub(super) struct Table<'a> {
    measure: Measure<'a>,
    blocks: usize,
    layout: Layout<'a>,
    /// The squared length of each point, padded, if distances come from dot products.
    squares: Vec<f32>,
}

enum Layout<'a> {
    /// For each block and column, the values of the block's points.
    Dense(Vec<Column>),
    /// The cells of each point, in double precision.
    Exact(Vec<Vec<f64>>),
    Sparse(Postings<'a>),
}

impl<'a> Table<'a> {
    pub fn new(measure: Measure<'a>, points: &[&'a Point]) -> Self {
        let blocks = points.len().div_ceil(BLOCK);
        let layout = match measure.frame {
            Frame::Dense { origin } => {
                let mut columns = vec![Column([0.0; BLOCK]); blocks * origin.len()];
                for (index, point) in points.iter().enumerate() {
                    for (column, &value) in columns[index / BLOCK * origin.len()..].iter_mut().zip(&point.values) {
                        column.0[index % BLOCK] = value;
                    }
                }
                Layout::Dense(columns)
            }
            Frame::Exact { .. } => Layout::Exact(points.iter().map(|point| point.exact_cells().collect()).collect()),
            Frame::Sparse { .. } | Frame::Shifted { .. } => Layout::Sparse(Postings::new(points)),
        };
        let mut squares = Vec::new();
        if measure.by_products {
            squares.extend(points.iter().map(|point| point.rough_squared_length()));
            squares.resize(blocks * BLOCK, 0.0);
        }
        Self { measure, blocks, layout, squares }
    }

    /// The length of a row of kernel values, with its padding.
    pub fn stride(&self) -> usize {
        self.blocks * BLOCK
    }

    /// Writes the kernel of each of `queries` with every point to its row of `rows`.
    pub fn fill<const N: usize>(&self, queries: [&Point; N], mut rows: [&mut [f32]; N]) {
        let Measure { function, level, by_products, .. } = self.measure;
        let values = queries.map(|query| &query.values[..]);
        match &self.layout {
            Layout::Dense(columns) if function.is_radial() && !by_products => {
                dispatch!(level, simd => tiles::measure::<_, N, true>(simd, columns, values, &mut rows));
            }
            Layout::Dense(columns) => {
                dispatch!(level, simd => tiles::measure::<_, N, false>(simd, columns, values, &mut rows));
            }
            Layout::Exact(points) => {
                for (query, row) in queries.into_iter().zip(&mut rows) {
                    let query: Vec<f64> = query.exact_cells().collect();
                    row.fill(0.0);
                    for (slot, point) in row.iter_mut().zip(points) {
                        *slot = dense_squared_distance(&query, point) as f32;
                    }
                }
            }
            Layout::Sparse(postings) => {
                for (query, row) in queries.into_iter().zip(&mut rows) {
                    postings.measure(function, query, row);
                }
            }
        }
        dispatch!(level, simd => {
            for (query, row) in queries.into_iter().zip(rows) {
                let blocks = &mut row.as_chunks_mut().0[..self.blocks];
                if by_products {
                    let square = query.rough_squared_length();
                    for (block, squares) in blocks.iter_mut().zip(self.squares.as_chunks().0) {
                        let squares = f32x16::load_array_ref(simd, squares) + square;
                        f32x16::load_array_ref(simd, block).mul_add(-2.0, squares).max(0.0).store_array(block);
                    }
                }
                for block in blocks {
                    function.apply(f32x16::load_array_ref(simd, block)).store_array(block);
                }
            }
        });
    }
}
