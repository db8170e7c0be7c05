use std::sync::Arc;

use affect_core::Matrix;
use affect_core::ndarray::Array2;
use fearless_simd::{Level, dispatch};

use super::packed::Sources;
use crate::rows::{add_multiple, for_each_entry};

/// The hyperplanes of one or more consecutive problems.
pub(super) struct Solution {
    /// Slot after slot.
    pub weights: Vec<f32>,
    /// Where each column has its weights. Without these, each has the slot of its own number.
    pub sources: Option<Arc<Sources>>,
    pub biases: Vec<f64>,
    pub converged: Vec<bool>,
}

impl Solution {
    /// The weights of a column are these numbers times this factor.
    #[inline(always)]
    fn column(&self, column: usize) -> (&[f32], f32) {
        let (slot, factor) = match &self.sources {
            Some(sources) => (sources.slots[column] as usize, sources.factors[column]),
            None => (column, 1.0),
        };
        (&self.weights[slot * self.biases.len()..][..self.biases.len()], factor)
    }

    /// The weights of all `solutions` side by side, column after column.
    pub fn join(solutions: &[Self], width: usize) -> Vec<f32> {
        // So many columns stay in the CPU's cache while each solution adds its part.
        const COLUMNS: usize = 64;
        let count: usize = solutions.iter().map(|solution| solution.biases.len()).sum();
        let mut joined = vec![0.0; width * count];
        for (block, columns) in joined.chunks_mut(COLUMNS * count).enumerate() {
            let mut first = 0;
            for solution in solutions {
                for (column, weights) in (block * COLUMNS..).zip(columns.chunks_exact_mut(count)) {
                    let (stored, factor) = solution.column(column);
                    scale(stored, factor, &mut weights[first..][..stored.len()]);
                }
                first += solution.biases.len();
            }
        }
        joined
    }

    /// w·x + b, some `rows` of `x` by problems.
    pub fn decision_values(&self, x: Matrix<'_>, rows: &[usize], level: Level) -> Array2<f64> {
        let mut values = Vec::with_capacity(rows.len() * self.biases.len());
        dispatch!(level, _ => {
            for &row in rows {
                let start = values.len();
                values.extend_from_slice(&self.biases);
                let sums = &mut values[start..];
                for_each_entry(x, row, #[inline(always)] |column, value| {
                    let (stored, factor) = self.column(column);
                    add_multiple(sums, value * f64::from(factor), stored);
                });
            }
        });
        Array2::from_shape_vec((rows.len(), self.biases.len()), values).expect("each row has a value for each problem")
    }

    /// Takes the hyperplane of one problem from `single`, which has a slot for each column.
    pub fn replace(&mut self, problem: usize, single: &Self) {
        if self.sources.is_some() {
            self.weights = Self::join(std::slice::from_ref(self), single.weights.len());
            self.sources = None;
        }
        let slots = self.weights[problem..].iter_mut().step_by(self.biases.len());
        for (slot, &weight) in slots.zip(&single.weights) {
            *slot = weight;
        }
        self.biases[problem] = single.biases[0];
        self.converged[problem] = single.converged[0];
    }
}

/// Writes `factor` times `from` to `to`, which is as long. They are too short for a loop that the compiler vectorises.
#[inline(always)]
fn scale(from: &[f32], factor: f32, to: &mut [f32]) {
    let scaled = |quad: &[f32; 4]| quad.map(|weight| factor * weight);
    if let (Some(last_from), Some(last_to)) = (from.last_chunk(), to.last_chunk_mut()) {
        *last_to = scaled(last_from);
        for (to, from) in to.as_chunks_mut().0.iter_mut().zip(from.as_chunks().0) {
            *to = scaled(from);
        }
    } else {
        for (to, from) in to.iter_mut().zip(from) {
            *to = factor * from;
        }
    }
}
