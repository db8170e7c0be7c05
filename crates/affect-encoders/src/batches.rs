//! Runs sequences through a model in parallel batches, and pools them into the rows of a matrix.

use std::ops::Range;

use affect_core::limits::MAX_DENSE_CELLS;
use affect_core::ndarray::Array2;
use affect_core::{Error, Result};
use rayon::prelude::*;

use crate::transformer::{Crew, Workspace};

/// The positions in a full batch: enough to repay fetching the weights, few enough to stay in the cache.
const BATCH_POSITIONS: usize = 512;

/// Refuses a result that would not fit in memory, before any work is done on it.
pub(crate) fn check_size(rows: usize, dimension: usize) -> Result<()> {
    Error::check_at_most("rows to encode at once", MAX_DENSE_CELLS / dimension, rows)
}

/// One row of `dimension` features for each sequence of the given `lengths`.
///
/// `encode` gets the numbers of a batch's sequences and their rows, zeroed. It lays the sequences end to end
/// without padding, so a batch is cut by total length and the order of the sequences costs nothing. `report`
/// gets the numbers of the sequences just done, and first an empty range.
pub(crate) fn encode_in_batches(
    lengths: &[usize],
    dimension: usize,
    report: impl Fn(Range<usize>) -> Result<()> + Sync,
    encode: impl Fn(Range<usize>, &mut [f64], &mut Workspace) + Sync,
) -> Result<Array2<f64>> {
    let mut cells = vec![0.0; lengths.len() * dimension];
    let mut rest = cells.as_mut_slice();
    let batches = cut(lengths);
    let threads = Crew::size(batches.len());
    let batches = batches.into_iter().map(|batch| {
        let rows = rest.split_off_mut(..batch.len() * dimension).expect("the batches partition the rows");
        (batch, rows)
    });
    report(0..0)?;
    batches.par_bridge().try_for_each_init(
        || Workspace::new(threads),
        |workspace, (batch, rows)| {
            encode(batch.clone(), rows, workspace);
            report(batch)
        },
    )?;
    Ok(Array2::from_shape_vec((lengths.len(), dimension), cells).expect("there is one row for each sequence"))
}

/// Fails if the arithmetic overflowed, which finite but absurd weights can cause.
pub(crate) fn check_finite(features: Array2<f64>) -> Result<Array2<f64>> {
    match features.outer_iter().position(|row| !row.iter().all(|value| value.is_finite())) {
        Some(row) => Err(Error::row(row, "the encoder's output is not finite, so its weights must be damaged")),
        None => Ok(features),
    }
}

/// Adds the rows of `states` to `sums`.
pub(crate) fn add_rows(states: &[f32], sums: &mut [f64]) {
    for state in states.chunks_exact(sums.len()) {
        sums.iter_mut().zip(state).for_each(|(sum, &value)| *sum += f64::from(value));
    }
}

/// The fewest windows of at most `most` items, all of one length to within an item. There must be an item.
pub(crate) fn equal_windows<T>(items: &[T], most: usize) -> impl Iterator<Item = &[T]> {
    let count = items.len().div_ceil(most);
    let length = items.len() / count;
    let longer = items.len() % count;
    let (head, tail) = items.split_at(longer * (length + 1));
    head.chunks_exact(length + 1).chain(tail.chunks_exact(length))
}

/// Runs of sequences, each within the batch size unless it is one longer sequence.
fn cut(lengths: &[usize]) -> Vec<Range<usize>> {
    // A small job is cut finer, so that every thread gets a share.
    let share = lengths.iter().sum::<usize>().div_ceil(rayon::current_num_threads());
    let size = share.clamp(BATCH_POSITIONS / 8, BATCH_POSITIONS);
    let (mut batches, mut filled) = (Vec::<Range<usize>>::new(), 0);
    for (index, &length) in lengths.iter().enumerate() {
        match batches.last_mut() {
            Some(batch) if filled + length <= size => (batch.end, filled) = (index + 1, filled + length),
            _ => {
                batches.push(index..index + 1);
                filled = length;
            }
        }
    }
    batches
}
