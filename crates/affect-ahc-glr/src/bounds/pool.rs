use std::ops::Range;
use std::slice::ChunksExact;

use super::real::{Lanes, Real};

/// Clusters that are described by the same number of fields, in no order, with each field of a block in one vector.
///
/// A block starts with the numbers of its members, which `f32` holds exactly. An empty lane has infinity there.
pub(super) struct Pool<T: Real> {
    len: usize,
    /// The vectors in a block.
    stride: usize,
    cells: Vec<Lanes<T>>,
}

const _: () = assert!(2 * crate::limits::MAX_LEAVES <= 1 << f32::MANTISSA_DIGITS);

impl<T: Real> Pool<T> {
    pub(super) fn new(fields: usize) -> Self {
        Self { len: 0, stride: 1 + fields, cells: Vec::new() }
    }

    pub(super) fn block_count(&self) -> usize {
        self.len.div_ceil(T::LANES)
    }

    /// Each block is the numbers of its members, and then their fields.
    #[inline(always)]
    pub(super) fn blocks(&self, range: Range<usize>) -> ChunksExact<'_, Lanes<T>> {
        self.cells[range.start * self.stride..range.end * self.stride].chunks_exact(self.stride)
    }

    /// The number of the member in one lane of a block.
    #[inline(always)]
    pub(super) fn id(&self, block: usize, lane: usize) -> usize {
        self.cells[block * self.stride].get(lane) as u32 as usize
    }

    /// The numbers of the members.
    pub(super) fn ids(&self) -> impl Iterator<Item = usize> {
        (0..self.len).map(|slot| self.id(slot / T::LANES, slot % T::LANES))
    }

    /// Adds a member, whose fields come in `parts`, and returns its slot.
    pub(super) fn push(&mut self, id: usize, parts: &[&[f64]]) -> usize {
        let slot = self.len;
        let (start, lane) = self.locate(slot);
        if lane == 0 {
            self.cells.resize(start + self.stride, Lanes::default());
            self.cells[start].0.as_mut().fill(T::of(f64::INFINITY));
        }
        self.cells[start].0.as_mut()[lane] = T::of(id as f64);
        let mut cells = self.cells[start + 1..].iter_mut();
        for part in parts {
            for (&value, cell) in part.iter().zip(&mut cells) {
                cell.0.as_mut()[lane] = T::of(value);
            }
        }
        self.len += 1;
        slot
    }

    /// Removes the member in `slot`, and returns the one that takes its place, if any.
    pub(super) fn swap_remove(&mut self, slot: usize) -> Option<usize> {
        self.len -= 1;
        let ((from, from_lane), (to, to_lane)) = (self.locate(self.len), self.locate(slot));
        let moved = self.cells[from].get(from_lane) as usize;
        for field in 0..self.stride {
            self.cells[to + field].0.as_mut()[to_lane] = self.cells[from + field].0.as_ref()[from_lane];
        }
        self.cells[from].0.as_mut()[from_lane] = T::of(f64::INFINITY);
        self.cells.truncate(self.block_count() * self.stride);
        if self.len == 0 {
            self.cells = Vec::new();
        }
        (slot < self.len).then_some(moved)
    }

    /// Where the block of `slot` starts, and its lane.
    fn locate(&self, slot: usize) -> (usize, usize) {
        (slot / T::LANES * self.stride, slot % T::LANES)
    }
}
