//! How unlike the training audio a recording is.
//!
//! A linear score grows with the distance from the training rows, so a model is surest where it knows least. Those rows
//! vary mostly along a few dozen directions: emotion, voice, words, noise. What a recording has outside them shows
//! another language, microphone or kind of talk.

use affect_core::ndarray::{Array1, Array2, Axis, s};
use affect_core::{Error, Result, Select, spaced};
use serde::{Deserialize, Serialize};

use super::standard::Standard;

/// The most directions, and the rows that it takes to find each.
const DIRECTIONS: usize = 32;
const ROWS_A_DIRECTION: usize = 8;

/// Neither more rows nor more rounds find better directions.
const MOST_ROWS: usize = 1_000;
const ROUNDS: usize = 2;

/// For each block that describes the sound, the main directions of the training rows. They are orthonormal rows.
#[derive(Default, Serialize, Deserialize)]
pub struct Familiar(Vec<Array2<f32>>);

impl Familiar {
    /// Of the standard `rows` that have some weight.
    pub fn fit(rows: &Array2<f64>, weights: &[f64], standard: &Standard) -> Self {
        let used = Vec::from_iter((0..weights.len()).filter(|&row| weights[row] > 0.0));
        let sample = rows.select(Axis(0), &used.select_rows(&spaced(used.len(), MOST_ROWS))).mapv(|value| value as f32);
        let blocks = standard.blocks().take(standard.of_sound);
        Self(blocks.map(|block| main_directions(&sample.slice(s![.., block]).to_owned())).collect())
    }

    /// For each of the standard `rows`, its squared length outside the main directions: the blocks' geometric mean.
    pub fn novelty(&self, rows: &Array2<f64>, standard: &Standard) -> Array1<f64> {
        let mut novelty = Array1::ones(rows.nrows());
        for (directions, block) in self.0.iter().zip(standard.blocks()) {
            let block = rows.slice(s![.., block]).mapv(|value| value as f32);
            // Row by row, so that a row's answer does not depend on its neighbours even in the last place.
            for (novelty, row) in novelty.iter_mut().zip(block.rows()) {
                let within = directions.dot(&row);
                let outside = (row.dot(&row) - within.dot(&within)).max(f32::EPSILON);
                *novelty *= f64::from(outside).powf(1.0 / self.0.len() as f64);
            }
        }
        novelty
    }

    pub fn validate(&self, standard: &Standard) -> Result<()> {
        Error::check_count("blocks with main directions", standard.of_sound, self.0.len())?;
        for (directions, &width) in self.0.iter().zip(&standard.widths) {
            Error::check_count("features in a main direction", width, directions.ncols())?;
            Error::check_within("main directions", -2.0..=2.0, directions)?;
        }
        Ok(())
    }
}

/// By subspace iteration, which starts from some of the `rows` themselves.
fn main_directions(rows: &Array2<f32>) -> Array2<f32> {
    let count = DIRECTIONS.min(rows.nrows().min(rows.ncols()) / ROWS_A_DIRECTION);
    let mut directions = rows.select(Axis(0), &spaced(rows.nrows(), count));
    for _ in 0..ROUNDS {
        directions = orthonormal(directions.dot(&rows.t()).dot(rows));
    }
    directions
}

/// Gram-Schmidt. A row that adds no direction to those before it becomes 0.
fn orthonormal(mut rows: Array2<f32>) -> Array2<f32> {
    for index in 0..rows.nrows() {
        let (done, mut rest) = rows.view_mut().split_at(Axis(0), index);
        let mut row = rest.row_mut(0);
        let whole = row.dot(&row).sqrt();
        for earlier in done.rows() {
            let along = row.dot(&earlier);
            row.scaled_add(-along, &earlier);
        }
        let length = row.dot(&row).sqrt();
        row *= if length > 1e-3 * whole { length.recip() } else { 0.0 };
    }
    rows
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn novelty_is_the_squared_distance_from_the_space_that_the_rows_span() {
        let mut rng = fastrand::Rng::with_seed(1);
        let rows = Array2::from_shape_fn((40, 40), |(_, column)| if column < 3 { rng.f64() - 0.5 } else { 0.0 });
        let standard = Standard::new(vec![40], 1, 0..0);
        let mut new = Array2::zeros((2, 40));
        new.column_mut(1).fill(5.0);
        new[[1, 20]] = 2.0;
        let novelty = Familiar::fit(&rows, &[1.0; 40], &standard).novelty(&new, &standard);
        approx::assert_abs_diff_eq!(novelty.to_vec()[..], [0.0, 4.0], epsilon = 1e-3);
    }
}
