//! Rows of a kernel matrix, computed on demand and kept within a budget.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use affect_core::{Counter, Result};

use super::points::{Frame, Point};
use super::table::{BLOCK, Measure, QUERIES, Table};
use super::whole::missing_rows;

/// The kernel of one point with all, padded to whole blocks.
pub(super) type Row = Arc<Vec<f32>>;

/// Points whose rows may be wanted soon, each with a number that is higher the likelier that is.
///
/// Any whose number is not above 0 is ignored, and may be padding.
pub(super) type Hints<'a> = &'a mut dyn Iterator<Item = (usize, f32)>;

/// Once one row in this many has been wanted, the rest are best computed together. By symmetry they cost half as much.
const SHARE_TO_COMPLETE: usize = 4;

/// Below this many dense columns, computing a row costs less than the first touch of the memory to keep it in.
const NARROW: usize = 48;

/// What a cache of such cheap rows starts with. It grows only for rows that it has to compute again and again.
const THRIFTY_BYTES: usize = 6 << 20;

/// The kernel matrix of some points. The kernel knows nothing of labels, so problems and threads can share it.
pub(super) struct KernelRows<'a> {
    measure: Measure<'a>,
    points: Vec<&'a Point>,
    source: Source<'a>,
    cache: Mutex<Cache>,
    /// The bytes that the subsets of this matrix may use on one thread, with their own subsets.
    subset_budget: usize,
    /// Whether rows are so dear, and so few, that none is ever dropped.
    keeps_all: bool,
}

enum Source<'a> {
    /// Rows are computed.
    Table(Table<'a>),
    /// Rows are picked from those of a larger matrix, which keeps all that it computes.
    Part { whole: &'a KernelRows<'a>, members: Vec<usize> },
}

impl<'a> KernelRows<'a> {
    /// The matrix takes half of `budget` bytes, and the threads share the rest for subsets.
    pub fn new(measure: Measure<'a>, points: Vec<&'a Point>, budget: usize) -> Self {
        let source = Source::Table(Table::new(measure, &points));
        let cache = Cache::new(measure, points.len(), budget / 2);
        let keeps_all = measure.frame.is_wide() && cache.capacity >= points.len();
        let subset_budget = budget / 2 / rayon::current_num_threads();
        Self { measure, points, source, cache: Mutex::new(cache), subset_budget, keeps_all }
    }

    /// The matrix of some of the points, whose rows are that much shorter.
    pub fn subset(&self, indices: &[usize]) -> KernelRows<'_> {
        let points: Vec<&Point> = indices.iter().map(|&index| self.points[index]).collect();
        let source = match &self.source {
            Source::Table(_) if self.keeps_all => Source::Part { whole: self, members: indices.to_vec() },
            Source::Table(_) => Source::Table(Table::new(self.measure, &points)),
            Source::Part { whole, members } => {
                Source::Part { whole, members: indices.iter().map(|&index| members[index]).collect() }
            }
        };
        let subset_budget = self.subset_budget / 2;
        let cache = Mutex::new(Cache::new(self.measure, points.len(), subset_budget));
        KernelRows { measure: self.measure, points, source, cache, subset_budget, keeps_all: false }
    }

    /// Whether solvers should stop for [`complete`](Self::complete). It stays so until that is called.
    pub fn is_worth_completing(&self) -> bool {
        match &self.source {
            Source::Part { whole, .. } => whole.is_worth_completing(),
            Source::Table(_) => {
                let cache = self.lock();
                self.keeps_all && !cache.is_complete && SHARE_TO_COMPLETE * cache.queue.len() > self.points.len()
            }
        }
    }

    /// Computes every row that is not there yet, on all threads.
    pub fn complete(&mut self, counter: &Counter<'_>) -> Result<()> {
        let cache = self.cache.get_mut().unwrap_or_else(PoisonError::into_inner);
        let known = Vec::from_iter(cache.slots.iter().map(|slot| slot.as_ref().map(|(row, _)| &row[..])));
        for (index, row) in missing_rows(self.measure, &self.points, &known, counter)? {
            cache.insert(index, Arc::new(row));
        }
        cache.is_complete = true;
        Ok(())
    }

    /// The row of one point. A row of wide points waits on memory, so if it is missing, a few of `hints` come with it.
    pub fn row(&self, index: usize, hints: Hints<'_>) -> Row {
        let spare = match self.lock().find(index) {
            Ok(row) => return row,
            Err(spare) => spare,
        };
        // The lock is free meanwhile. Two threads may then compute one row, and get the same.
        let mut row = spare.unwrap_or_else(|| self.blank_row());
        match &self.source {
            Source::Table(table) => match self.companions(index, hints) {
                Some(companions) => self.fill_with_companions(table, index, &mut row, companions),
                None => table.fill([self.points[index]], [&mut row]),
            },
            Source::Part { whole, members } => {
                let mut hints = hints.filter(|&(_, chance)| chance > 0.0).map(|(at, chance)| (members[at], chance));
                let source = whole.row(members[index], &mut hints);
                for (slot, &member) in row.iter_mut().zip(members) {
                    *slot = source[member];
                }
            }
        }
        let row = Arc::new(row);
        self.lock().insert(index, Arc::clone(&row));
        row
    }

    /// The likeliest of `hints` whose rows are missing, if there are enough of them and it pays to compute them now.
    fn companions(&self, index: usize, hints: Hints<'_>) -> Option<[usize; QUERIES - 1]> {
        let cache = self.measure.frame.is_wide().then(|| self.lock()).filter(|cache| cache.capacity >= 10 * QUERIES)?;
        // In rising order of their chances.
        let mut best = [(index, 0.0); QUERIES - 1];
        for (other, chance) in hints {
            if chance > best[0].1 && other != index && cache.slots[other].is_none() {
                best[0] = (other, chance);
                best.sort_unstable_by(|a, b| a.1.total_cmp(&b.1));
            }
        }
        (best[0].0 != index).then(|| best.map(|(other, _)| other))
    }

    fn fill_with_companions(&self, table: &Table<'_>, index: usize, row: &mut [f32], companions: [usize; QUERIES - 1]) {
        let mut others =
            companions.map(|_| self.lock().make_room()).map(|spare| spare.unwrap_or_else(|| self.blank_row()));
        let queries = std::array::from_fn(|query| self.points[companions.get(query).copied().unwrap_or(index)]);
        let mut rows = others.iter_mut().map(|row| &mut row[..]).chain([row]);
        table.fill::<QUERIES>(queries, std::array::from_fn(|_| rows.next().expect("each query has a row")));
        drop(rows);
        let mut cache = self.lock();
        for (companion, row) in companions.into_iter().zip(others) {
            cache.insert(companion, Arc::new(row));
        }
    }

    fn blank_row(&self) -> Vec<f32> {
        vec![0.0; self.points.len().next_multiple_of(BLOCK)]
    }

    fn lock(&self) -> MutexGuard<'_, Cache> {
        self.cache.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Evicts by the clock rule: the oldest row goes, unless it was used since its last turn.
struct Cache {
    slots: Vec<Option<(Row, bool)>>,
    queue: VecDeque<usize>,
    /// How often each row has been computed.
    misses: Vec<u8>,
    capacity: usize,
    max_capacity: usize,
    is_complete: bool,
}

impl Cache {
    fn new(measure: Measure<'_>, points: usize, bytes: usize) -> Self {
        let rows_in = |bytes: usize| (bytes / (size_of::<f32>() * points.max(1).next_multiple_of(BLOCK))).max(2);
        let narrow = matches!(measure.frame, Frame::Dense { origin } if origin.len() < NARROW);
        let (capacity, max_capacity) = (rows_in(if narrow { bytes.min(THRIFTY_BYTES) } else { bytes }), rows_in(bytes));
        Self {
            slots: vec![None; points],
            queue: VecDeque::new(),
            misses: vec![0; points],
            capacity,
            max_capacity,
            is_complete: false,
        }
    }

    /// The row, or else makes room for it and hands over the memory that this freed.
    fn find(&mut self, index: usize) -> Result<Row, Option<Vec<f32>>> {
        if let Some((row, used)) = &mut self.slots[index] {
            *used = true;
            return Ok(Arc::clone(row));
        }
        self.misses[index] = self.misses[index].saturating_add(1);
        if self.misses[index] > 3 {
            self.capacity = self.max_capacity.min(self.capacity + 1);
        }
        Err(self.make_room())
    }

    /// Evicts rows until one more fits, and hands over the memory of one of them.
    fn make_room(&mut self) -> Option<Vec<f32>> {
        let mut spare = None;
        while self.queue.len() >= self.capacity
            && let Some(oldest) = self.queue.pop_front()
        {
            match self.slots[oldest].take() {
                Some((row, true)) => self.insert(oldest, row),
                evicted => spare = evicted.and_then(|(row, _)| Arc::into_inner(row)),
            }
        }
        spare
    }

    fn insert(&mut self, index: usize, row: Row) {
        if self.slots[index].replace((row, false)).is_none() {
            self.queue.push_back(index);
        }
    }
}
