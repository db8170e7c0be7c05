//! One head of attention over one sequence.
//!
//! Each query has a lane, so the softmax needs no sums across lanes, and a short sequence no padding of its keys.

use std::f32::consts::LOG2_E;

use affect_core::power_of_two;
use fearless_simd::{Level, dispatch, f32x4, f32x16, prelude::*};

use super::layout::{LANES, Line, Strided, load_lanes, prefetch, store_lanes, transpose};

/// The keys whose values are mixed at a time, so that those and their weights stay in the first-level cache.
const KEY_BLOCK: usize = 64;

/// Some queries of a sequence, and all its keys and values. Each row has `width` values.
pub(crate) struct Head<'a> {
    pub(crate) queries: Strided<'a>,
    pub(crate) keys: Strided<'a>,
    pub(crate) values: Strided<'a>,
    pub(crate) width: usize,
    /// What is added to the scores: a row for each key, from the last to the first, with a value for each query.
    pub(crate) bias: Option<Strided<'a>>,
}

#[derive(Default)]
pub(crate) struct HeadScratch {
    /// Panels of `LANES` columns, each key by key. Where they were, far rows competed for a few places in the cache.
    keys: Vec<Line<f32>>,
    values: Vec<Line<f32>>,
    /// A line for each column.
    queries: Vec<Line<f32>>,
    /// A line for each key: first scores, then weights.
    weights: Vec<Line<f32>>,
    /// For each panel, a line for each query.
    mixed: Vec<[Line<f32>; LANES]>,
}

impl Head<'_> {
    /// For each query, writes the mean of the values under the softmax of query · key. Rows start `stride` apart.
    pub(crate) fn attend(&self, level: Level, scratch: &mut HeadScratch, output: &mut [f32], stride: usize) {
        dispatch!(level, simd => self.attend_with(simd, scratch, output, stride));
    }

    /// Eight registers of sums keep the multipliers busy.
    #[inline(always)]
    fn attend_with<S: Simd>(&self, simd: S, scratch: &mut HeadScratch, output: &mut [f32], stride: usize) {
        match S::f32s::LEN {
            16 => self.attend_by::<S, 8>(simd, scratch, output, stride),
            4 if !cfg!(target_arch = "aarch64") => self.attend_by::<S, 2>(simd, scratch, output, stride),
            _ => self.attend_by::<S, 4>(simd, scratch, output, stride),
        }
    }

    #[inline(always)]
    fn attend_by<S: Simd, const SUMS: usize>(
        &self,
        simd: S,
        scratch: &mut HeadScratch,
        output: &mut [f32],
        stride: usize,
    ) {
        self.gather::<S, SUMS>(simd, scratch);
        self.fetch_next_head(simd, self.keys);
        self.fetch_next_head(simd, self.values);
        for first in (0..self.queries.rows).step_by(LANES) {
            let queries = self.queries.part(first, LANES);
            transpose::<S, f32x4<S>>(simd, queries, &mut scratch.queries[..self.width]);
            self.fetch_next_head(simd, queries);
            score::<S, SUMS>(simd, scratch);
            let weights = &mut scratch.weights[..self.keys.rows];
            if let Some(bias) = self.bias {
                for (row, line) in weights.iter_mut().rev().enumerate() {
                    let bias = load_lanes(simd, &bias.row(row, self.queries.rows)[first..]);
                    (f32x16::load_array_ref(simd, &line.0) + bias).store_array(&mut line.0);
                }
            }
            let shares = exponentiate(simd, weights).recip().to_array();
            mix::<S, SUMS>(simd, scratch, self.keys.rows, queries.rows);
            for query in 0..queries.rows {
                let row = &mut output[(first + query) * stride..][..self.width];
                for (panel, row) in scratch.mixed.iter().zip(row.chunks_mut(LANES)) {
                    store_lanes(f32x16::load_array_ref(simd, &panel[query].0) * shares[query], row);
                }
            }
        }
    }

    /// The next head's rows follow this one's, too far apart for the CPU to foresee.
    #[inline(always)]
    fn fetch_next_head<S: Simd>(&self, simd: S, rows: Strided<'_>) {
        for row in 0..rows.rows.min(KEY_BLOCK) {
            for column in (self.width + LANES - 1..2 * self.width).step_by(LANES) {
                prefetch(simd, rows.values.as_ptr().wrapping_add(row * rows.stride + column));
            }
        }
    }

    /// Copies the keys and values to `scratch`, and sizes the rest of it.
    #[inline(always)]
    fn gather<S: Simd, const SUMS: usize>(&self, simd: S, scratch: &mut HeadScratch) {
        let length = self.keys.rows;
        let padded = length.next_multiple_of(SUMS);
        let panels = self.width.div_ceil(LANES);
        scratch.keys.resize(panels * padded, Line::default());
        scratch.values.resize(panels * length, Line::default());
        scratch.queries.truncate(self.width);
        scratch.queries.resize(panels * LANES, Line::default());
        scratch.weights.resize(padded, Line::default());
        scratch.mixed.resize(panels, Default::default());
        for (rows, lines, height) in
            [(self.keys, &mut scratch.keys[..], padded), (self.values, &mut scratch.values[..], length)]
        {
            for key in 0..length {
                for (panel, values) in rows.row(key, self.width).chunks(LANES).enumerate() {
                    load_lanes(simd, values).store_array(&mut lines[panel * height + key].0);
                }
            }
        }
    }
}

/// The dot products of the queries with each key.
#[inline(always)]
fn score<S: Simd, const KEYS: usize>(simd: S, HeadScratch { keys, queries, weights, .. }: &mut HeadScratch) {
    let keys = keys.as_chunks::<KEYS>().0;
    let groups = weights.len() / KEYS;
    for (group, lines) in weights.as_chunks_mut::<KEYS>().0.iter_mut().enumerate() {
        let mut sums = [f32x16::splat(simd, 0.0); KEYS];
        for (panel, queries) in queries.as_chunks::<LANES>().0.iter().enumerate() {
            let keys = &keys[panel * groups + group];
            for (column, queries) in queries.iter().enumerate() {
                let queries = f32x16::load_array_ref(simd, &queries.0);
                for (sum, key) in sums.iter_mut().zip(keys) {
                    *sum = queries.mul_add(key.0[column], *sum);
                }
            }
        }
        for (sum, line) in sums.iter().zip(lines) {
            sum.store_array(&mut line.0);
        }
    }
}

/// Turns each lane's scores into weights, and returns their totals.
#[inline(always)]
fn exponentiate<S: Simd>(simd: S, scores: &mut [Line<f32>]) -> f32x16<S> {
    let mut highest = f32x16::splat(simd, f32::NEG_INFINITY);
    for line in scores.iter() {
        highest = highest.max(f32x16::load_array_ref(simd, &line.0));
    }
    let mut totals = f32x16::splat(simd, 0.0);
    for line in scores {
        // The floor is too small to matter in a sum.
        let weights = power_of_two(f32x16::load_array_ref(simd, &line.0) - highest, LOG2_E, -50.0);
        weights.store_array(&mut line.0);
        totals += weights;
    }
    totals
}

/// The weighted sums of the values of `length` keys, for the first `queries` lanes.
#[inline(always)]
fn mix<S: Simd, const QUERIES: usize>(simd: S, scratch: &mut HeadScratch, length: usize, queries: usize) {
    for first in (0..length).step_by(KEY_BLOCK) {
        let keys = first..length.min(first + KEY_BLOCK);
        let weights = &scratch.weights[keys.clone()];
        for (panel, mixed) in scratch.mixed.iter_mut().enumerate() {
            let values = &scratch.values[panel * length..][keys.clone()];
            let groups = mixed.as_chunks_mut::<QUERIES>().0;
            for (group, lines) in groups.iter_mut().enumerate().take(queries.div_ceil(QUERIES)) {
                let mut sums = [f32x16::splat(simd, 0.0); QUERIES];
                if first > 0 {
                    for (sum, line) in sums.iter_mut().zip(lines.iter()) {
                        *sum = f32x16::load_array_ref(simd, &line.0);
                    }
                }
                for (values, weights) in values.iter().zip(weights) {
                    let values = f32x16::load_array_ref(simd, &values.0);
                    for (sum, &weight) in sums.iter_mut().zip(&weights.0.as_chunks::<QUERIES>().0[group]) {
                        *sum = values.mul_add(weight, *sum);
                    }
                }
                for (sum, line) in sums.iter().zip(lines) {
                    sum.store_array(&mut line.0);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use affect_core::InstructionSet;
    use approx::assert_abs_diff_eq;

    use super::*;

    fn plain(head: &Head<'_>, query: usize) -> Vec<f32> {
        let length = head.keys.rows;
        let weight = |key: usize| {
            let terms = head.queries.row(query, head.width).iter().zip(head.keys.row(key, head.width));
            let bias = head.bias.map_or(0.0, |bias| bias.row(length - 1 - key, query + 1)[query]);
            (terms.map(|(&query, &key)| f64::from(query) * f64::from(key)).sum::<f64>() + f64::from(bias)).exp()
        };
        let weights = Vec::from_iter((0..length).map(weight));
        let sum = |column: usize| -> f64 {
            (0..length).map(|key| weights[key] * f64::from(head.values.row(key, head.width)[column])).sum()
        };
        (0..head.width).map(|column| (sum(column) / weights.iter().sum::<f64>()) as f32).collect()
    }

    #[test]
    fn heads_of_any_shape_equal_the_plain_formula() {
        let mut rng = fastrand::Rng::with_seed(2);
        let mut scratch = HeadScratch::default();
        for case in 0..40 {
            let [count, length, width] = [rng.usize(1..40), rng.usize(1..150), rng.usize(1..70)];
            let stride = width + rng.usize(..3);
            let [queries, keys, values] =
                [count, length, length].map(|rows| Vec::from_iter((0..rows * stride).map(|_| 2.0 * rng.f32() - 1.0)));
            // Scores this high overflow unless the highest is taken off.
            let bias = Vec::from_iter((0..count + length).map(|_| 100.0 + 5.0 * rng.f32()));
            let head = Head {
                queries: Strided::dense(&queries, stride),
                keys: Strided::dense(&keys, stride),
                values: Strided::dense(&values, stride),
                width,
                bias: (case % 2 == 0).then_some(Strided { values: &bias, stride: 1, rows: length }),
            };
            let expected = Vec::from_iter((0..count).flat_map(|query| plain(&head, query)));
            for set in InstructionSet::ALL {
                let mut output = vec![f32::NAN; count * width];
                head.attend(set.level(), &mut scratch, &mut output, width);
                assert_abs_diff_eq!(output[..], expected[..], epsilon = 1e-5);
            }
        }
    }
}
