//! The innermost loop of a product: a few rows by a few panels, summed in registers.

use std::array;

use fearless_simd::{f32x16, i16x32, i32x16, prelude::*, u16x32};

use super::bytes::LEFT_ZERO;
use super::dot_products;
use super::layout::Line;

/// What each 32 bits of a product's two sides hold.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Terms {
    /// The bits of a float. So do the sums.
    Floats,
    /// Two 16-bit integers.
    Pairs,
    /// Four 8-bit integers.
    Bytes,
}

/// The terms of some rows and of some panels, all equally long, and the place for their sums.
pub(super) struct Tile<'a, const ROWS: usize, const PANELS: usize> {
    rows: [&'a [i32]; ROWS],
    panels: [&'a [Line<i32>]; PANELS],
    sums: &'a mut [[Line<i32>; PANELS]; ROWS],
}

impl<'a, const ROWS: usize, const PANELS: usize> Tile<'a, ROWS, PANELS> {
    /// The first of the adjoining `rows` and `panels`, which are each `depth` long.
    #[inline(always)]
    pub(super) fn new(
        rows: &'a [i32],
        panels: &'a [Line<i32>],
        depth: usize,
        sums: &'a mut [[Line<i32>; PANELS]; ROWS],
    ) -> Self {
        Self {
            rows: array::from_fn(|row| &rows[row * depth..][..depth]),
            panels: array::from_fn(|panel| &panels[panel * depth..][..depth]),
            sums,
        }
    }

    /// Inlined into its caller, the innermost loop loses its registers to the outer ones and takes twice as long.
    #[inline(never)]
    pub(super) fn multiply<S: Simd>(&mut self, simd: S, terms: Terms) {
        if dot_products::multiply(simd, terms, self) {
            return;
        }
        // Passed by name, a function would be called through a shim that lacks the vector instructions.
        macro_rules! sum_with {
            ($add:ident) => {
                simd.vectorize(
                    #[inline(always)]
                    || {
                        self.sum(
                            simd,
                            #[inline(always)]
                            |sums, term, line| $add(sums, term, line),
                        )
                    },
                )
            };
        }
        match terms {
            Terms::Floats => sum_with!(add_floats),
            Terms::Pairs => sum_with!(add_pairs),
            Terms::Bytes => sum_with!(add_bytes),
        }
    }

    /// `add` takes the sums so far, a row's term in every lane, and a panel's line.
    #[inline(always)]
    pub(super) fn sum<S: Simd>(&mut self, simd: S, add: impl Fn(i32x16<S>, i32x16<S>, i32x16<S>) -> i32x16<S>) {
        // With the lengths known to be equal, the loop has at most one bounds check.
        let depth = self.rows[0].len();
        let rows: [_; ROWS] = array::from_fn(|row| &self.rows[row][..depth]);
        let panels: [_; PANELS] = array::from_fn(|panel| &self.panels[panel][..depth]);
        let mut sums = [[i32x16::splat(simd, 0); PANELS]; ROWS];
        for step in 0..depth {
            for (sums, row) in sums.iter_mut().zip(rows) {
                let term = i32x16::splat(simd, row[step]);
                for (sum, panel) in sums.iter_mut().zip(panels) {
                    *sum = add(*sum, term, i32x16::load_array_ref(simd, &panel[step].0));
                }
            }
        }
        for (sum, line) in sums.as_flattened().iter().zip(self.sums.as_flattened_mut()) {
            sum.store_array(&mut line.0);
        }
    }
}

#[inline(always)]
fn add_floats<S: Simd>(sums: i32x16<S>, term: i32x16<S>, line: i32x16<S>) -> i32x16<S> {
    line.bitcast::<f32x16<S>>().mul_add(term.bitcast::<f32x16<S>>(), sums.bitcast::<f32x16<S>>()).bitcast()
}

#[inline(always)]
fn add_pairs<S: Simd>(sums: i32x16<S>, term: i32x16<S>, line: i32x16<S>) -> i32x16<S> {
    sums + line.bitcast::<i16x32<S>>().pairwise_dot_product(term.bitcast::<i16x32<S>>())
}

/// Exactly what a dot-product instruction gives, for a CPU that has none.
#[inline(always)]
fn add_bytes<S: Simd>(sums: i32x16<S>, term: i32x16<S>, line: i32x16<S>) -> i32x16<S> {
    let [even_terms, odd_terms] = if LEFT_ZERO == 0 { signed_bytes(term) } else { unsigned_bytes(term) };
    let [even_weights, odd_weights] = signed_bytes(line);
    add_pairs(add_pairs(sums, even_terms, even_weights), odd_terms, odd_weights)
}

/// The even bytes and the odd ones, as pairs.
#[inline(always)]
fn signed_bytes<S: Simd>(bytes: i32x16<S>) -> [i32x16<S>; 2] {
    let pairs: i16x32<S> = bytes.bitcast();
    [(pairs << 8 >> 8).bitcast(), (pairs >> 8).bitcast()]
}

#[inline(always)]
fn unsigned_bytes<S: Simd>(bytes: i32x16<S>) -> [i32x16<S>; 2] {
    let pairs: u16x32<S> = bytes.bitcast();
    [(pairs & 0xff).bitcast(), (pairs >> 8).bitcast()]
}

#[cfg(test)]
mod tests {
    use affect_core::InstructionSet;
    use fearless_simd::dispatch;

    use super::super::layout::LANES;
    use super::*;

    /// On a CPU with dot-product instructions, the instruction sets reach each of those and their twin.
    #[test]
    fn sums_of_bytes_are_exact_on_every_instruction_set() {
        const DEPTH: usize = 37;
        let mut rng = fastrand::Rng::with_seed(5);
        // Half the bytes are extremes, which would saturate a sum in 16 bits.
        let mut term = || {
            i32::from_le_bytes([(); 4].map(|()| [0x7f, 0x80, 0xff, rng.u8(..), rng.u8(..), rng.u8(..)][rng.usize(..6)]))
        };
        let rows = [(); 6 * DEPTH].map(|()| term());
        let panels = [(); 4 * DEPTH].map(|()| Line([(); LANES].map(|()| term())));
        let left = |byte: u8| if LEFT_ZERO == 0 { i32::from(byte.cast_signed()) } else { i32::from(byte) };
        let plain = |row: usize, panel: usize, lane: usize| {
            let lefts = rows[row * DEPTH..][..DEPTH].iter().flat_map(|term| term.to_le_bytes());
            let rights = panels[panel * DEPTH..].iter().flat_map(|line| line.0[lane].to_le_bytes());
            lefts.zip(rights).map(|(term, weight)| left(term) * i32::from(weight.cast_signed())).sum::<i32>()
        };
        for set in InstructionSet::ALL {
            let mut sums = [[Line::default(); 4]; 6];
            let mut tile = Tile::new(&rows, &panels, DEPTH, &mut sums);
            dispatch!(set.level(), simd => tile.multiply(simd, Terms::Bytes));
            for (index, line) in sums.as_flattened().iter().enumerate() {
                assert_eq!(line.0, array::from_fn(|lane| plain(index / 4, index % 4, lane)), "{set:?}");
            }
        }
    }
}
