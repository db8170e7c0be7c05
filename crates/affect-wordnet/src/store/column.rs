//! Compressed integers that are read where they lie, so that opening a pack decodes nothing.

use std::borrow::Cow;
use std::ops::Range;

/// Bytes inside the library, or built from a folder.
pub(crate) type Bytes = Cow<'static, [u8]>;

/// At this many values, a block of `width`-bit values fills exactly `width` cells.
const BLOCK: usize = 64;
const CELL: usize = size_of::<u64>();
const WIDTH_BITS: u32 = 6;

/// An array of `u32`, in blocks that each store their least value and then as few bits a value as they need.
///
/// The bytes are little-endian 64-bit cells: the length, a header for each block, the blocks, and one of padding.
/// From its high end, a header holds the least value (32 bits), the block's first cell (26) and the width (6).
#[derive(Clone, Default)]
pub(crate) struct Column(pub(super) Bytes);

impl Column {
    pub(crate) fn new(values: &[u32]) -> Self {
        let mut cells = vec![0; 1 + values.len().div_ceil(BLOCK)];
        cells[0] = values.len() as u64;
        for (number, block) in values.chunks(BLOCK).enumerate() {
            let least = block.iter().copied().min().unwrap_or(0);
            let span = block.iter().fold(0, |bits, value| bits | (value - least));
            let (first, width) = (cells.len(), (u32::BITS - span.leading_zeros()) as usize);
            cells[1 + number] = u64::from(least) << 32 | (first as u64) << WIDTH_BITS | width as u64;
            cells.resize(first + width + 2, 0);
            for (position, value) in block.iter().enumerate() {
                let (cell, shift) = (first + position * width / 64, position * width % 64);
                let bits = u128::from(value - least) << shift;
                cells[cell] |= bits as u64;
                cells[cell + 1] |= (bits >> 64) as u64;
            }
            cells.truncate(first + width);
        }
        cells.push(0);
        Self(cells.into_iter().flat_map(u64::to_le_bytes).collect())
    }

    #[inline]
    pub(crate) fn len(&self) -> u32 {
        self.load(0) as u32
    }

    #[inline(always)]
    pub(crate) fn get(&self, index: u32) -> u32 {
        let header = self.load((1 + index as usize / BLOCK) * CELL);
        let (first, width) = (header as u32 >> WIDTH_BITS, header as usize % (1 << WIDTH_BITS));
        let bit = index as usize % BLOCK * width;
        let bits = self.load(first as usize * CELL + bit / 8) >> (bit % 8);
        (header >> 32) as u32 + (bits & ((1 << width) - 1)) as u32
    }

    /// For a column of where each list starts, the positions that list `index` takes.
    #[inline(always)]
    pub(crate) fn range(&self, index: u32) -> Range<u32> {
        self.get(index)..self.get(index + 1)
    }

    /// The column of where lists of these `lengths` start, and where the last one ends.
    pub(crate) fn starts(lengths: impl IntoIterator<Item = usize>) -> Self {
        let mut starts = vec![0];
        for length in lengths {
            starts.push(starts[starts.len() - 1] + length as u32);
        }
        Self::new(&starts)
    }

    #[inline(always)]
    fn load(&self, byte: usize) -> u64 {
        u64::from_le_bytes(self.0[byte..byte + CELL].try_into().expect("the slice is one cell long"))
    }
}

impl FromIterator<u32> for Column {
    fn from_iter<I: IntoIterator<Item = u32>>(values: I) -> Self {
        Self::new(&Vec::from_iter(values))
    }
}

/// A list of `u32` for each index.
#[derive(Clone, Default)]
pub(crate) struct Lists {
    pub(crate) starts: Column,
    pub(crate) values: Column,
}

impl Lists {
    pub(crate) fn new(lists: &[Vec<u32>]) -> Self {
        Self { starts: Column::starts(lists.iter().map(Vec::len)), values: Column::new(&lists.concat()) }
    }

    #[inline]
    pub(crate) fn get(&self, index: u32) -> impl ExactSizeIterator<Item = u32> + Clone + '_ {
        self.starts.range(index).map(|position| self.values.get(position))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_column_returns_its_values_at_every_width_and_length() {
        let mut random = fastrand::Rng::with_seed(1);
        for width in 0..=32 {
            for length in [0, 1, 63, 64, 65, 200] {
                let span = ((1u64 << width) - 1) as u32;
                let least = random.u32(..=u32::MAX - span);
                let values: Vec<u32> = (0..length).map(|_| least + random.u32(..=span)).collect();
                let column = Column::new(&values);
                assert!((0..column.len()).map(|index| column.get(index)).eq(values));
            }
        }
    }
}
