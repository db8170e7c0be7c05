use std::fmt;
use std::ops::Range;
use std::sync::OnceLock;

use affect_core::{Error, Result};
use serde::{Deserialize, Serialize};

use crate::features::Key;

/// Outputs are kept in groups of this many, which the compiler adds as vectors.
pub(super) const LANES: usize = 8;

/// The scores of a word or a text, in steps: one number for each output, then zeros up to a whole group.
pub(super) type Sums = [[f32; LANES]];

/// A row of whole numbers for each key, one for each output.
///
/// Keys are hashes, so once sorted they lie evenly, and an index of their leading bits finds one in a step or two.
/// Unlike a hash map, that costs next to nothing to build when a model loads.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Table<T> {
    keys: Vec<Key>,
    /// Row after row, so that one look-up finds all outputs side by side.
    cells: Vec<[T; LANES]>,
    #[serde(skip)]
    index: OnceLock<Vec<u32>>,
}

impl<T: Copy + Default + Into<i32>> Table<T> {
    pub fn new() -> Self {
        Self { keys: Vec::new(), cells: Vec::new(), index: OnceLock::new() }
    }

    /// Adds a row, in the order of the keys and before any look-up.
    pub fn push(&mut self, key: Key, row: &[T]) {
        self.keys.push(key);
        let padded = |group: &[T]| std::array::from_fn(|lane| group.get(lane).copied().unwrap_or_default());
        self.cells.extend(row.chunks(LANES).map(padded));
    }

    /// Adds `value` times the row of `key` to `sums`, and returns the row's number, if there is one.
    #[inline]
    pub fn add(&self, key: Key, value: f32, sums: &mut Sums) -> Option<usize> {
        let bucket = self.bucket(key);
        let row = bucket.start + self.keys[bucket].iter().position(|&own| own == key)?;
        let cells = &self.cells[row * sums.len()..];
        for (sums, cells) in sums.iter_mut().zip(cells) {
            *sums = std::array::from_fn(|lane| sums[lane] + value * cells[lane].into() as f32);
        }
        Some(row)
    }

    /// Starts to load the rows of `keys`, of `groups` groups each, so that their cache misses overlap.
    #[inline]
    pub fn warm(&self, keys: impl Iterator<Item = Key>, groups: usize) {
        for row in keys.map(|key| self.bucket(key).start) {
            std::hint::black_box((self.keys.get(row).copied(), self.cells.get(row * groups).map(|cells| cells[0])));
        }
    }

    /// The rows whose keys start like `key`.
    #[inline]
    fn bucket(&self, key: Key) -> Range<usize> {
        let index = self.index.get_or_init(|| {
            let buckets = self.len() / 2 + 1;
            let mut starts = vec![0; buckets + 1];
            self.keys.iter().for_each(|key| starts[key.bucket(buckets) + 1] += 1);
            (0..buckets).for_each(|bucket| starts[bucket + 1] += starts[bucket]);
            starts
        });
        let bucket = key.bucket(index.len() - 1);
        index[bucket] as usize..index[bucket + 1] as usize
    }

    /// The keys, and their rows with the padding.
    pub fn contents(&self) -> (&[Key], &[T]) {
        (&self.keys, self.cells.as_flattened())
    }

    pub fn len(&self) -> usize {
        self.keys.len()
    }

    pub fn validate(&self, outputs: usize) -> Result<()> {
        if !self.keys.is_sorted() {
            return Err(Error::Invalid("the features are out of order".into()));
        }
        Error::check_count("groups of weights", self.len().saturating_mul(outputs.div_ceil(LANES)), self.cells.len())
    }
}

impl<T> fmt::Debug for Table<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Table").field("rows", &self.keys.len()).finish_non_exhaustive()
    }
}
