//! The blocked matrix product, where most of the time goes.

use fearless_simd::{Level, dispatch, f32x16, i32x4, i32x16, prelude::*};

use super::layout::{LANES, Line, Strided, load_lanes, prefetch, store_lanes, transpose};
use super::rowwise::gelu;
use super::tile::{Terms, Tile};
use super::{bytes, pairs};

/// The rows of a full tile. Their sums, and a line of each panel, fit in the registers.
pub(crate) const TILE_ROWS: usize = 6;

/// The rows of the tiles that take what is left.
const FEW_ROWS: usize = 2;

/// The panels of the widest tile.
const MOST_PANELS: usize = 4;

/// The rows of a block: these stay in the second-level cache while the panels pass over them.
const BLOCK_ROWS: usize = 96;

/// What becomes of a product and its bias.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Output {
    Replace,
    /// Replaces the output, after the activation.
    Gelu,
    Add,
}

/// The right side of a product and its bias, in the order that they are read: panels of `LANES` columns, row by row.
pub(crate) struct Matrix {
    terms: Terms,
    inputs: usize,
    outputs: usize,
    lines: Vec<Line<i32>>,
    panels: Vec<Columns>,
    /// For bytes, what each value of a left row is multiplied by.
    factors: Vec<f32>,
}

/// How the sums of a panel become outputs.
#[derive(Clone, Copy, Default)]
struct Columns {
    /// What the sums are for a left row of zeros.
    zeros: Line<i32>,
    units: Line<f32>,
    bias: Line<f32>,
}

/// A block of rows as terms, with what a unit of each is worth.
struct Rounded {
    terms: Vec<i32>,
    units: Vec<f32>,
    turned: Vec<Line<f32>>,
}

impl Matrix {
    /// The matrix whose columns, one for each `bias`, lie one after another in `columns`.
    pub(crate) fn new(columns: &[f32], bias: &[f32], terms: Terms) -> Self {
        let outputs = bias.len();
        let inputs = columns.len() / outputs;
        let [factors, own_factors] =
            if terms == Terms::Bytes { bytes::balance(columns, inputs) } else { Default::default() };
        let mut matrix = Self { terms, inputs, outputs, lines: Vec::new(), panels: Vec::new(), factors };
        dispatch!(Level::new(), simd => matrix.fill(simd, columns, bias, &own_factors));
        matrix
    }

    #[inline(always)]
    fn fill<S: Simd>(&mut self, simd: S, columns: &[f32], bias: &[f32], factors: &[f32]) {
        let depth = self.depth();
        let count = self.outputs.div_ceil(LANES);
        self.lines.resize(count.next_multiple_of(MOST_PANELS) * depth, Line::default());
        self.panels.resize(count, Columns::default());
        let mut rounded = self.room_for(LANES);
        for (index, bias) in bias.chunks(LANES).enumerate() {
            self.round(simd, Strided::dense(columns, self.inputs).part(index * LANES, LANES), factors, 0, &mut rounded);
            let lines = &mut self.lines[index * depth..][..depth];
            transpose::<S, i32x4<S>>(simd, Strided::dense(&rounded.terms, depth), lines);
            let panel = &mut self.panels[index];
            panel.bias.0[..bias.len()].copy_from_slice(bias);
            panel.units.0.copy_from_slice(&rounded.units);
            if self.terms == Terms::Bytes {
                let zeros = vec![bytes::LEFT_ZERO.wrapping_mul(0x0101_0101); depth];
                let sums = &mut [[Line::default()]];
                Tile::new(&zeros, lines, depth, sums).multiply(simd, Terms::Bytes);
                panel.zeros = sums[0][0];
            }
        }
    }

    pub(crate) fn outputs(&self) -> usize {
        self.outputs
    }

    /// Puts `left · self + bias` into the adjoining rows of `output`.
    pub(crate) fn multiply(&self, level: Level, left: Strided<'_>, mode: Output, output: &mut [f32]) {
        debug_assert_eq!(output.len(), left.rows * self.outputs);
        dispatch!(level, simd => self.multiply_with(simd, left, mode, output));
    }

    #[inline(always)]
    fn multiply_with<S: Simd>(&self, simd: S, left: Strided<'_>, mode: Output, output: &mut [f32]) {
        let blocks = left.rows.div_ceil(BLOCK_ROWS).max(1);
        let height = left.rows.div_ceil(blocks).max(1).next_multiple_of(TILE_ROWS);
        let mut rounded = self.room_for(height);
        for (index, output) in output.chunks_mut(height * self.outputs).enumerate() {
            self.round(simd, left.part(index * height, height), &self.factors, bytes::LEFT_ZERO, &mut rounded);
            match S::f32s::LEN {
                16 => self.multiply_block::<S, TILE_ROWS, MOST_PANELS>(simd, &rounded, mode, output),
                4 if !cfg!(target_arch = "aarch64") => {
                    self.multiply_block::<S, FEW_ROWS, 1>(simd, &rounded, mode, output);
                }
                _ => self.multiply_block::<S, TILE_ROWS, 1>(simd, &rounded, mode, output),
            }
        }
    }

    #[inline(always)]
    fn multiply_block<S: Simd, const ROWS: usize, const PANELS: usize>(
        &self,
        simd: S,
        left: &Rounded,
        mode: Output,
        output: &mut [f32],
    ) {
        let depth = self.depth();
        let rows = output.len() / self.outputs;
        let ahead = (PANELS * depth).div_ceil(rows.div_ceil(ROWS));
        let mut sums = [[Line::default(); PANELS]; ROWS];
        for first in (0..self.panels.len()).step_by(PANELS) {
            let (panels, later) = self.lines[first * depth..].split_at(PANELS * depth);
            let mut later = later.iter();
            let mut top = 0;
            while top < rows {
                // The next panels arrive from memory while these are in use.
                for line in later.by_ref().take(ahead) {
                    prefetch(simd, line.0.as_ptr().cast());
                }
                // A tile may hang over the last row, and those sums are dropped.
                let terms = &left.terms[top * depth..];
                let height = if rows - top > ROWS - FEW_ROWS {
                    Tile::new(terms, panels, depth, &mut sums).multiply(simd, self.terms);
                    ROWS
                } else {
                    let sums = sums.first_chunk_mut::<FEW_ROWS>().expect("no tile has fewer rows");
                    Tile::new(terms, panels, depth, sums).multiply(simd, self.terms);
                    FEW_ROWS
                };
                let units = &left.units[top..rows.min(top + height)];
                self.store(simd, &sums, units, first, mode, &mut output[top * self.outputs..]);
                top += height;
            }
        }
    }

    /// Turns a tile's `sums`, from the panel `first` on, into outputs. `units` has one for each row that counts.
    #[inline(always)]
    fn store<S: Simd, const PANELS: usize>(
        &self,
        simd: S,
        sums: &[[Line<i32>; PANELS]],
        units: &[f32],
        first: usize,
        mode: Output,
        output: &mut [f32],
    ) {
        let stride = self.outputs;
        let are_floats = self.terms == Terms::Floats;
        for (panel, columns) in self.panels[first..].iter().take(PANELS).enumerate() {
            let column = (first + panel) * LANES;
            let zeros = i32x16::load_array_ref(simd, &columns.zeros.0);
            let column_units = f32x16::load_array_ref(simd, &columns.units.0);
            let bias = f32x16::load_array_ref(simd, &columns.bias.0);
            let width = LANES.min(stride - column);
            for (row, (sums, &unit)) in sums.iter().zip(units).enumerate() {
                let output = &mut output[row * stride + column..][..width];
                let sums = i32x16::load_array_ref(simd, &sums[panel].0) - zeros;
                let sums: f32x16<S> = if are_floats { sums.bitcast() } else { sums.to_float() };
                let values = sums.mul_add(column_units * unit, bias);
                let values = match mode {
                    Output::Replace => values,
                    Output::Gelu => gelu(values),
                    Output::Add => values + load_lanes(simd, output),
                };
                store_lanes(values, output);
            }
        }
    }

    /// The terms in a row.
    fn depth(&self) -> usize {
        match self.terms {
            Terms::Floats => self.inputs,
            Terms::Pairs => self.inputs.div_ceil(2),
            Terms::Bytes => self.inputs / 4,
        }
    }

    fn room_for(&self, rows: usize) -> Rounded {
        Rounded {
            terms: vec![0; rows * self.depth()],
            units: vec![0.0; rows],
            turned: vec![Line::default(); self.factors.len() / LANES],
        }
    }

    /// `factors` and `zero` are for bytes, and differ between the two sides.
    #[inline(always)]
    fn round<S: Simd>(&self, simd: S, rows: Strided<'_>, factors: &[f32], zero: i32, rounded: &mut Rounded) {
        for (index, terms) in rounded.terms.chunks_exact_mut(self.depth()).take(rows.rows).enumerate() {
            let row = rows.row(index, self.inputs);
            rounded.units[index] = match self.terms {
                Terms::Floats => {
                    for (term, value) in terms.iter_mut().zip(row) {
                        *term = value.to_bits().cast_signed();
                    }
                    1.0
                }
                Terms::Pairs => pairs::round(simd, row, terms),
                Terms::Bytes => bytes::round(simd, row, factors, zero, &mut rounded.turned, terms),
            };
        }
    }
}

#[cfg(test)]
mod tests;
