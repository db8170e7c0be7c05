//! Sparse rows, rewritten once so that the many passes of coordinate descent touch little memory.
//!
//! - A column that only one row has is *private*. Its weight is always that row's dual variable times its entry, so it
//!   needs no place among the weights. In text that is most columns.
//! - The other columns get *slots*, the commonest first, so that the weights most in use share cache lines.

use std::sync::Arc;

use affect_core::{SparseRow, SparseRows};

use super::vectors::QUAD;

/// The slot of a column that no row has, and until its row is packed, of a private one. It always holds 0.
const NO_SLOT: u32 = 0;

/// The slots of the padding. They differ, so that no update waits for another.
const PADDING: [u32; QUAD] = [0, 1, 2, 3];

/// A column's weight is its factor times what its slot holds.
///
/// The slots of the shared columns are followed by one for each row, which holds its dual variable.
pub(super) struct Sources {
    pub slots: Vec<u32>,
    pub factors: Vec<f32>,
}

impl Sources {
    /// Ties the columns of a row's `private` entries to its own slot, and returns their squared length.
    fn claim(&mut self, private: &[(u32, f32)], own_slot: u32) -> f64 {
        let mut norm = 0.0;
        for &(column, value) in private {
            self.slots[column as usize] = own_slot;
            self.factors[column as usize] = value;
            norm += f64::from(value).powi(2);
        }
        norm
    }
}

/// The squared length of a row.
#[derive(Clone, Copy)]
pub(super) struct Norm {
    pub whole: f32,
    /// The part in its private columns.
    pub private: f32,
}

/// A row is padded with zeros to whole quads. The padding has the first slots, which no column has.
pub(super) struct Packed {
    pub slot_count: usize,
    pub sources: Arc<Sources>,
    /// Row `i` is `starts[i]..starts[i + 1]` of `slots` and `values`.
    starts: Vec<usize>,
    slots: Vec<u32>,
    values: Vec<f32>,
}

impl Packed {
    /// Packs `rows` of `x`, and gives their norms.
    pub fn new(x: &SparseRows, rows: &[usize]) -> (Self, Vec<Norm>) {
        let mut counts = vec![0_u8; x.ncols()];
        for &row in rows {
            for &column in x.row(row).columns {
                counts[column as usize] = counts[column as usize].saturating_add(1);
            }
        }
        let (mut sources, slot_count) = assign_slots(&counts);
        // What stays unwritten takes no memory.
        let room = x.entry_count() + QUAD * (rows.len() + 1);
        let mut slots = vec![0; room];
        let mut values = vec![0.0; room];
        let mut starts = Vec::with_capacity(rows.len() + 1);
        let mut norms = Vec::with_capacity(rows.len());
        let mut private = vec![(0, 0.0); x.rows().map(|row| row.columns.len()).max().unwrap_or(0)];
        let mut end = 0;
        for (own_slot, &row) in (slot_count as u32..).zip(rows) {
            let row = x.row(row);
            let (kept, whole) = split(row, &sources.slots, &mut slots[end..], &mut values[end..], &mut private);
            slots[end + kept..][..QUAD].copy_from_slice(&PADDING);
            values[end + kept..][..QUAD].fill(0.0);
            let private = sources.claim(&private[..row.columns.len() - kept], own_slot);
            norms.push(Norm { whole: whole as f32, private: private as f32 });
            starts.push(end);
            end += kept.next_multiple_of(QUAD);
        }
        starts.push(end);
        (Self { slot_count, sources: Arc::new(sources), starts, slots, values }, norms)
    }

    /// The shared entries of a row, with slots for columns. They are in no order.
    #[inline(always)]
    pub fn row(&self, position: usize) -> SparseRow<'_> {
        let range = self.starts[position]..self.starts[position + 1];
        SparseRow { columns: &self.slots[range.clone()], values: &self.values[range] }
    }
}

/// The sources of the shared columns, and the number of slots.
fn assign_slots(counts: &[u8]) -> (Sources, usize) {
    let mut sizes = [0; 256];
    for &count in counts {
        sizes[usize::from(count)] += 1;
    }
    let mut next_slots = [NO_SLOT; 256];
    let mut slot_count = QUAD as u32;
    for count in (2..256).rev() {
        next_slots[count] = slot_count;
        slot_count += sizes[count];
    }
    let mut slots = vec![NO_SLOT; counts.len()];
    for (slot, &count) in slots.iter_mut().zip(counts) {
        *slot = next_slots[usize::from(count)];
        next_slots[usize::from(count)] += u32::from(count > 1);
    }
    (Sources { slots, factors: vec![1.0; counts.len()] }, slot_count as usize)
}

/// Writes the shared entries of `row` to `slots` and `values`, and the others to `private`.
///
/// Returns how many are shared, and the row's squared length.
#[inline(never)]
fn split(
    row: SparseRow<'_>,
    slot_of: &[u32],
    slots: &mut [u32],
    values: &mut [f32],
    private: &mut [(u32, f32)],
) -> (usize, f64) {
    let mut kept = 0;
    let mut norm = 0.0;
    // Which columns are private is as good as random. So each entry goes to both places, and one is overwritten.
    for (index, (column, value)) in row.entries().enumerate() {
        let slot = slot_of[column as usize];
        slots[kept] = slot;
        values[kept] = value;
        private[index - kept] = (column, value);
        kept += usize::from(slot != NO_SLOT);
        norm += f64::from(value).powi(2);
    }
    (kept, norm)
}
