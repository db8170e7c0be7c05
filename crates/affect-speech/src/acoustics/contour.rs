//! Statistics of one track: how its values are distributed, and how it moves over time.

use std::f32::consts::PI;

use affect_core::ndarray::{Array2, ArrayView1, s};

/// The names of the values of [`distribution`].
pub const DISTRIBUTION: [&str; 11] =
    ["mean", "sd", "p2", "p25", "median", "p75", "p98", "iqr", "range", "skewness", "kurtosis"];

/// The names of the statistics of a track's course over syllables and words.
#[rustfmt::skip]
pub const SHAPE: [&str; 16] = [
    "time_over_quarter", "time_over_three_quarters",
    "cosine1", "cosine2", "cosine3", "cosine4", "cosine5", "cosine6",
    "fifth1", "fifth2", "fifth3", "fifth4", "fifth5",
    "persistence_50ms", "persistence_100ms", "persistence_200ms",
];

/// The names of the values of [`movement`].
#[rustfmt::skip]
pub const MOVEMENT: [&str; 9] = [
    "slope_size", "slope_sd", "slope_p5", "slope_p95", "slope_skewness",
    "time_rising", "rising_slope", "falling_slope", "bend_size",
];

const COSINES: usize = 6;
const PARTS: usize = 5;
const LAGS: [usize; 3] = [5, 10, 20];

/// Stands in for a spread of zero, under a fraction bar or a logarithm.
const TINY: f32 = 1e-4;

/// Describes tracks of one length, which is at least five frames.
pub struct Contours {
    /// The discrete cosine transform's first rows. The first measures slope, and the second curvature.
    cosines: Array2<f32>,
}

impl Contours {
    pub fn new(frames: usize) -> Self {
        let cosine = |(row, frame)| (PI * (row + 1) as f32 * (frame as f32 + 0.5) / frames as f32).cos();
        Self { cosines: Array2::from_shape_fn((COSINES, frames), cosine) / frames as f32 }
    }

    /// Appends the statistics named in [`DISTRIBUTION`], [`SHAPE`] and [`MOVEMENT`].
    pub fn describe(&self, track: ArrayView1<'_, f32>, out: &mut Vec<f32>) {
        self.outline(track, out);
        out.extend(movement(track));
    }

    /// Appends the statistics named in [`DISTRIBUTION`] and [`SHAPE`].
    pub fn outline(&self, track: ArrayView1<'_, f32>, out: &mut Vec<f32>) {
        let frames = track.len();
        let statistics @ [mean, deviation, low, .., range, _, _] = distribution(track);
        out.extend(statistics);
        out.extend([0.25, 0.75].map(|height| share(track, |value| value > low + height * range)));

        let centred = &track - mean;
        out.extend(self.cosines.outer_iter().map(|cosine| cosine.dot(&centred)));
        out.extend(
            (0..PARTS).map(|part| average(centred.slice(s![part * frames / PARTS..(part + 1) * frames / PARTS]))),
        );
        out.extend(LAGS.map(|lag| {
            let lag = lag.min(frames);
            let products = centred.slice(s![lag..]).dot(&centred.slice(s![..frames - lag]));
            products / (frames as f32 * (deviation + TINY).powi(2))
        }));
    }
}

/// The statistics named in [`DISTRIBUTION`]; zeros for an empty track.
///
/// The range runs from the 2nd percentile to the 98th, as the very extremes are often a tracker's errors.
pub fn distribution(track: ArrayView1<'_, f32>) -> [f32; DISTRIBUTION.len()] {
    if track.is_empty() {
        return Default::default();
    }
    let [mean, deviation, skewness, kurtosis] = moments(track);
    let [low, lower, median, upper, high] = quantiles(track, [0.02, 0.25, 0.5, 0.75, 0.98]);
    [mean, deviation, low, lower, median, upper, high, upper - lower, high - low, skewness, kurtosis.ln_1p()]
}

/// The mean and deviation of the frames in which `mask` is 1, not 0; of all frames, if there are none such.
pub fn moments_where(track: ArrayView1<'_, f32>, mask: ArrayView1<'_, f32>) -> [f32; 2] {
    let count = mask.sum();
    if count == 0.0 {
        let [mean, deviation, ..] = moments(track);
        return [mean, deviation];
    }
    let mean = track.dot(&mask) / count;
    let centred = (&track - mean) * mask;
    [mean, (centred.dot(&centred) / count).sqrt()]
}

/// Quantiles of a track that is not empty, interpolated between its sorted values.
pub fn quantiles<const N: usize>(track: ArrayView1<'_, f32>, shares: [f32; N]) -> [f32; N] {
    // Integers sort about twice as fast. This map gives floats' bits the floats' order, and is its own inverse.
    let order = |bits: i32| bits ^ ((bits >> 31) & i32::MAX);
    let mut sorted: Vec<i32> = track.iter().map(|value| order(value.to_bits().cast_signed())).collect();
    sorted.sort_unstable();
    let at = |rank: usize| f32::from_bits(order(sorted[rank]).cast_unsigned());
    let last = sorted.len() - 1;
    shares.map(|share| {
        let position = share * last as f32;
        let (below, above) = (at(position as usize), at(last.min(position as usize + 1)));
        below + position.fract() * (above - below)
    })
}

/// The mean, deviation, skewness and kurtosis; zeros for an empty track.
pub fn moments(track: ArrayView1<'_, f32>) -> [f32; 4] {
    let (mean, count) = (average(track), track.len().max(1) as f32);
    let centred = &track - mean;
    let squares = &centred * &centred;
    let deviation = average(squares.view()).sqrt();
    let scale = deviation + TINY;
    [mean, deviation, squares.dot(&centred) / (count * scale.powi(3)), squares.dot(&squares) / (count * scale.powi(4))]
}

/// How a track changes from frame to frame: the statistics named in [`MOVEMENT`].
fn movement(track: ArrayView1<'_, f32>) -> [f32; MOVEMENT.len()] {
    let (before, at, after) = (track.slice(s![..-2]), track.slice(s![1..track.len() - 1]), track.slice(s![2..]));
    let (slopes, bends) = (&after - &before, &after - &at - at + before);
    let [mean, deviation, skewness, _] = moments(slopes.view());
    let [steep_fall, steep_rise] = quantiles(slopes.view(), [0.05, 0.95]);
    // A level stretch must not count as rising or falling by its rounding errors.
    let (rising, falling) = (share(slopes.view(), |slope| slope > TINY), share(slopes.view(), |slope| slope < -TINY));
    let one_frame = 1.0 / slopes.len() as f32;
    let [size, bend] = [slopes, bends].map(|changes| average(changes.mapv_into(f32::abs).view()));
    let (rise, fall) = ((size + mean) / 2.0 / (rising + one_frame), (size - mean) / 2.0 / (falling + one_frame));
    [
        (size + TINY).ln(),
        (deviation + TINY).ln(),
        steep_fall,
        steep_rise,
        skewness,
        rising,
        rise,
        fall,
        (bend + TINY).ln(),
    ]
}

fn average(track: ArrayView1<'_, f32>) -> f32 {
    track.mean().unwrap_or(0.0)
}

fn share(track: ArrayView1<'_, f32>, counts: impl Fn(f32) -> bool) -> f32 {
    track.fold(0_u32, |count, &value| count + u32::from(counts(value))) as f32 / track.len() as f32
}

#[cfg(test)]
mod tests {
    use affect_core::ndarray::{Array1, array};
    use approx::assert_abs_diff_eq;

    use super::*;

    fn statistic(track: &Array1<f32>, name: &str) -> f32 {
        let mut values = Vec::new();
        Contours::new(track.len()).describe(track.view(), &mut values);
        assert_eq!(values.len(), DISTRIBUTION.len() + SHAPE.len() + MOVEMENT.len());
        values[DISTRIBUTION.iter().chain(&SHAPE).chain(&MOVEMENT).position(|&other| other == name).unwrap()]
    }

    #[test]
    fn the_distribution_agrees_with_numpy_and_scipy() {
        let expected = [4.0, 3.162278, 1.08, 2.0, 3.0, 4.0, 9.52, 2.0, 8.44, 1.13842, 2.788_f32.ln_1p()];
        let found = distribution(array![3.0, 10.0, 1.0, 4.0, 2.0].view());
        assert_abs_diff_eq!(found[..], expected[..], epsilon = 1e-3);
    }

    #[test]
    fn a_slow_rise_and_a_quick_fall_are_told_apart() {
        let track = Array1::from_shape_fn(101, |at| if at <= 80 { at as f32 } else { 4.0 * (100 - at) as f32 });
        assert_abs_diff_eq!(statistic(&track, "time_rising"), 0.8, epsilon = 0.01);
        assert_abs_diff_eq!(statistic(&track, "rising_slope"), 2.0, epsilon = 0.05);
        assert_abs_diff_eq!(statistic(&track, "falling_slope"), 8.0, epsilon = 0.7);
    }

    #[test]
    fn a_wave_shows_in_its_own_cosine_and_its_period() {
        let track = Array1::from_shape_fn(60, |at| (PI * 6.0 * (at as f32 + 0.5) / 60.0).cos());
        assert_abs_diff_eq!(statistic(&track, "cosine6"), 0.5, epsilon = 1e-5);
        assert_abs_diff_eq!(statistic(&track, "cosine2"), 0.0, epsilon = 1e-5);
        assert_abs_diff_eq!(statistic(&track, "persistence_100ms"), -50.0 / 60.0, epsilon = 1e-3);
    }

    #[test]
    fn a_constant_track_has_finite_statistics() {
        let track = Array1::from_elem(5, 14.62);
        assert!(DISTRIBUTION.iter().chain(&SHAPE).chain(&MOVEMENT).all(|name| statistic(&track, name).is_finite()));
    }
}
