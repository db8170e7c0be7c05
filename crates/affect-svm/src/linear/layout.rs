//! The rows as all batches of [`lanes`](super::lanes) read them.

use affect_core::ndarray::ArrayView2;
use affect_core::{Counter, Matrix, Result, SparseRow, SparseRows};
use fearless_simd::{Level, dispatch, f32x16};
use rayon::prelude::*;

use super::packed::{Norm, Packed};
use super::schedule::Storage;
use super::vectors::{Slots, Vector};
use crate::problem::Problems;
use crate::rows::squared_length;

/// The rows whose dot products with the others are taken together.
const BAND: usize = 16;

/// The rows that some problem has. Each has a position among them.
pub(super) struct Layout<'x> {
    /// The row of the matrix at each position.
    pub rows: Vec<usize>,
    pub norms: Vec<Norm>,
    pub cells: Cells<'x>,
    /// The dot product of each pair of sparse rows outside their private columns, if the descent is to run on those.
    pub products: Option<Vec<f32>>,
}

pub(super) enum Cells<'x> {
    Dense(ArrayView2<'x, f64>),
    Sparse(&'x SparseRows),
    Packed(Packed),
}

impl<'x> Layout<'x> {
    /// Only sparse rows can be asked to `pack`.
    pub fn new(x: Matrix<'x>, problems: &dyn Problems, pack: bool) -> Self {
        let is_used = |&row: &usize| (0..problems.count()).any(|problem| problems.term(problem, row).is_some());
        let mut rows = Vec::from_iter(0..x.nrows());
        rows.retain(is_used);
        let norms = |rows: &[usize]| {
            rows.iter().map(|&row| Norm { whole: squared_length(x, row) as f32, private: 0.0 }).collect()
        };
        let (cells, norms) = match x {
            Matrix::Dense(cells) => (Cells::Dense(cells), norms(&rows)),
            Matrix::Sparse(x) if pack => {
                let (packed, norms) = Packed::new(x, &rows);
                (Cells::Packed(packed), norms)
            }
            Matrix::Sparse(x) => (Cells::Sparse(x), norms(&rows)),
        };
        Self { rows, norms, cells, products: None }
    }

    pub fn storage(&self) -> Storage {
        if matches!(self.cells, Cells::Packed(_)) { Storage::Packed } else { Storage::Given }
    }

    pub fn is_dense(&self) -> bool {
        matches!(self.cells, Cells::Dense(_))
    }

    /// The entries at a position, by slot. A dense row has none.
    #[inline(always)]
    pub fn sparse_row(&self, position: usize) -> SparseRow<'_> {
        match &self.cells {
            Cells::Dense(_) => SparseRow { columns: &[], values: &[] },
            Cells::Sparse(x) => x.row(self.rows[position]),
            Cells::Packed(packed) => packed.row(position),
        }
    }

    /// The weights that a problem keeps.
    pub fn slot_count(&self) -> usize {
        match &self.cells {
            Cells::Dense(cells) => cells.ncols(),
            Cells::Sparse(x) => x.ncols(),
            Cells::Packed(packed) => packed.slot_count,
        }
    }

    /// Takes the dot products of sparse rows. Each row of a band is spread out in one lane, as if it were weights.
    pub fn add_products(&mut self, level: Level, counter: &Counter<'_>) -> Result<()> {
        let count = self.rows.len();
        let mut products = vec![0.0; count * count];
        products.par_chunks_mut(BAND * count.max(1)).enumerate().try_for_each(|(band, products)| {
            let members = band * BAND..count.min((band + 1) * BAND);
            let mut spread = Slots::<BAND>::new(self.slot_count());
            let spread = spread.as_mut_slice();
            for (lane, position) in members.clone().enumerate() {
                for (slot, value) in self.sparse_row(position).entries() {
                    spread[slot as usize][lane] = value;
                }
            }
            dispatch!(level, simd => {
                for other in 0..members.end {
                    let dots = f32x16::sparse_dot(simd, self.sparse_row(other), spread);
                    for lane in 0..members.len() {
                        products[lane * count + other] = dots[lane];
                    }
                }
            });
            counter.poll()
        })?;
        for row in 0..count {
            for later in row + 1..count {
                products[row * count + later] = products[later * count + row];
            }
        }
        self.products = Some(products);
        Ok(())
    }
}
