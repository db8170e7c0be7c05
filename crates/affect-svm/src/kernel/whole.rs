//! Whole kernel matrices of dense points. They are symmetric, so each pair is computed once.

use affect_core::{Counter, Matrix, Result};
use fearless_simd::Level;
use rayon::prelude::*;

use super::function::{Function, Kernel};
use super::points::{Frame, Point};
use super::table::{BLOCK, Measure, QUERIES, Table};

/// The rows that are made together. At common widths their points stay in the CPU's cache while the others pass by.
const BAND: usize = 8 * BLOCK;

/// The rows that the kernel matrix of `points` lacks, each with its index, given those that are `known`.
pub(super) fn missing_rows(
    measure: Measure<'_>,
    points: &[&Point],
    known: &[Option<&[f32]>],
    counter: &Counter<'_>,
) -> Result<Vec<(usize, Vec<f32>)>> {
    let missing = Vec::from_iter((0..points.len()).filter(|&index| known[index].is_none()));
    let stride = points.len().next_multiple_of(BLOCK);
    let mut rows = Vec::from_iter(missing.iter().map(|&index| (index, vec![0.0; stride])));
    rows.par_chunks_mut(BAND).enumerate().with_max_len(1).try_for_each(|(number, band)| {
        let table = Table::new(measure, &Vec::from_iter(band.iter().map(|&(index, _)| points[index])));
        let mut kernels: [_; QUERIES] = std::array::from_fn(|_| vec![0.0; table.stride()]);
        for others in missing[..number * BAND + band.len()].chunks(QUERIES) {
            let others: [usize; QUERIES] = std::array::from_fn(|query| others[query.min(others.len() - 1)]);
            table.fill(others.map(|other| points[other]), kernels.each_mut().map(|row| &mut row[..]));
            for (member, (_, row)) in band.iter_mut().enumerate() {
                for (&other, kernels) in others.iter().zip(&kernels) {
                    row[other] = kernels[member];
                }
            }
        }
        counter.poll()
    })?;

    let known = Vec::from_iter(known.iter().enumerate().filter_map(|(index, row)| Some((index, (*row)?))));
    let mut rest = &mut rows[..];
    while !rest.is_empty() {
        let (band, later) = rest.split_at_mut(BAND.min(rest.len()));
        mirror(&known, band);
        mirror(&Vec::from_iter(later.iter().map(|(index, row)| (*index, &row[..]))), band);
        rest = later;
    }
    Ok(rows)
}

/// Copies to the rows of `band` their kernels with `others`, from the rows of those.
fn mirror(others: &[(usize, &[f32])], band: &mut [(usize, Vec<f32>)]) {
    // So many fill a cache line of a row, and their own lines are all fetched at once.
    for others in others.chunks(BLOCK) {
        for (index, row) in band.iter_mut() {
            let (index, row) = (*index, &mut row[..]);
            for &(other, source) in others {
                row[other] = source[index];
            }
        }
    }
}

/// The dot product of every pair of rows of `x`.
pub(crate) fn dot_products(x: Matrix<'_>, level: Level, counter: &Counter<'_>) -> Result<Vec<Vec<f32>>> {
    let frame = Frame::Dense { origin: vec![0.0; x.ncols()] };
    let points: Vec<Point> = (0..x.nrows()).map(|row| frame.point(x, row)).collect();
    let points: Vec<&Point> = points.iter().collect();
    let measure = Measure::new(Function { kernel: Kernel::Linear, gamma: 1.0 }, &frame, &points, level);
    let rows = missing_rows(measure, &points, &vec![None; points.len()], counter)?;
    Ok(rows.into_iter().map(|(_, row)| row).collect())
}
