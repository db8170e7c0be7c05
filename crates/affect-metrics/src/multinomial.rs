//! Resamples rows of which only the kind matters, without drawing them one by one.

use fastrand::Rng;

/// How many rows of each kind there are among as many drawn with replacement, given the `counts` of the kinds.
pub(crate) fn redraw(counts: &[usize], rng: &mut Rng) -> Vec<usize> {
    let total = counts.iter().sum();
    let mut drawn = vec![0; counts.len()];
    share_out(total, counts, total, &mut drawn, rng);
    drawn
}

/// Divides `draws` between the two halves of `counts`, which sum to `total`, and so on down.
fn share_out(draws: usize, counts: &[usize], total: usize, drawn: &mut [usize], rng: &mut Rng) {
    if draws == 0 || counts.len() == 1 {
        drawn.fill(draws);
        return;
    }
    let (left, right) = counts.split_at(counts.len() / 2);
    let (left_drawn, right_drawn) = drawn.split_at_mut(left.len());
    let left_total = left.iter().sum();
    let left_draws = binomial(draws, left_total as f64 / total as f64, rng);
    share_out(left_draws, left, left_total, left_drawn, rng);
    share_out(draws - left_draws, right, total - left_total, right_drawn, rng);
}

/// How many of `trials` uniform numbers are below `chance`.
///
/// The numbers are compared with it one binary digit at a time, 64 at once. Each digit settles about half of them.
fn binomial(trials: usize, mut chance: f64, rng: &mut Rng) -> usize {
    let mut open = trials;
    let mut below = 0;
    while open > 0 {
        let settled = heads(open, rng);
        open -= settled;
        chance *= 2.0;
        if chance >= 1.0 {
            below += settled;
            chance -= 1.0;
        }
    }
    below
}

/// The heads among so many `tosses` of a coin.
fn heads(tosses: usize, rng: &mut Rng) -> usize {
    let last = rng.u64(..) & ((1 << (tosses % 64)) - 1);
    (0..tosses / 64).map(|_| rng.u64(..)).chain([last]).map(|bits| bits.count_ones() as usize).sum()
}

#[cfg(test)]
mod tests {
    use affect_core::ndarray::{Array2, Axis};

    use super::*;

    #[test]
    fn redrawn_counts_have_the_means_and_covariances_of_rows_drawn_one_by_one() {
        const SAMPLES: usize = 20_000;
        let mut rng = Rng::with_seed(1);
        for counts in [&[1, 0, 2][..], &[64, 64], &[700, 3, 0, 0, 150, 47, 100]] {
            let total: usize = counts.iter().sum();
            let samples = Vec::from_iter((0..SAMPLES).map(|_| redraw(counts, &mut rng)));
            assert!(samples.iter().all(|sample| sample.iter().sum::<usize>() == total));
            let excess = |(sample, kind): (usize, usize)| samples[sample][kind] as f64 - counts[kind] as f64;
            let excesses = Array2::from_shape_fn((SAMPLES, counts.len()), excess);
            let means = excesses.mean_axis(Axis(0)).unwrap();
            for ((a, b), covariance) in (excesses.t().dot(&excesses) / SAMPLES as f64).indexed_iter() {
                let [first, second] = [a, b].map(|kind| counts[kind] as f64);
                let expected = first * (f64::from(a == b) - second / total as f64);
                assert!(means[a].abs() <= 0.03 * first.sqrt(), "{counts:?}");
                assert!((covariance - expected).abs() <= 0.04 * (first * second).sqrt(), "{counts:?}");
            }
        }
    }
}
