//! The normalised autocorrelation of eight frames at once.

use std::f64::consts::TAU;

use fearless_simd::{f32x8, prelude::*};

use crate::kernels::LANES;
use crate::kernels::fft::{RealFft, supported_len};
use crate::kernels::lanes::load_frames;
use crate::kernels::window::rotations;

/// Boersma's equation 9: the autocorrelation of a windowed frame, divided by that of the window.
pub struct Autocorrelation<S: Simd> {
    /// The frames, then zeros enough that no lag of interest wraps around.
    frames: Vec<f32x8<S>>,
    forward: RealFft<S>,
    /// The power spectrum, folded so that a transform of half the length inverts it.
    folded: Vec<f32x8<S>>,
    inverse: RealFft<S>,
    /// The reciprocal of the window's own autocorrelation at each lag.
    corrections: Vec<f32>,
}

impl<S: Simd> Autocorrelation<S> {
    /// For frames of `width` samples under a Hann window, and the lags under `lags`, which is even and at most `width`.
    pub fn new(zero: f32x8<S>, width: usize, lags: usize) -> Self {
        let half = supported_len((width + lags).div_ceil(2));
        // Equation 8. The window's zeros lie just outside the frame.
        let period = (width + 1) as f64;
        let corrections = rotations(0.0, TAU / period)
            .zip(0..lags)
            .map(|((cos, sin), lag)| ((1.0 - lag as f64 / period) * (2.0 + cos) / 3.0 + sin / TAU).recip() as f32)
            .collect();
        Self {
            frames: vec![zero; 2 * half],
            forward: RealFft::new(zero, 2 * half),
            folded: vec![zero; half + 1],
            inverse: RealFft::new(zero, half),
            corrections,
        }
    }

    /// Sets `out[lag]` for each lag, from `frames` less their `means`, under `window`.
    #[inline(always)]
    pub fn compute(&mut self, frames: [&[f32]; LANES], means: f32x8<S>, window: &[f32], out: &mut [f32x8<S>]) {
        let simd = means.simd;
        load_frames(simd, frames, means, window, &mut self.frames);
        self.forward.transform(&self.frames);

        // The power P is real and even, so its inverse is a cosine transform, r[k] = Σ P[j] cos(π j k / n). If
        // y[j] = (P[j] + P[n - j]) / 2 - sin(π j / n) (P[j] - P[n - j]) has the transform Y, then r[2k] = Re Y[k]
        // and r[2k + 1] = r[2k - 1] - Im Y[k]. Only r[1] has to be summed directly.
        let n = self.folded.len() - 1;
        let mut odd = f32x8::splat(simd, 0.0);
        for j in 0..=n / 2 {
            let (low, high) = self.forward.bins(j);
            let (middle, gap) = ((low.power() + high.power()) * 0.5, low.power() - high.power());
            let (cos, sin) = self.forward.twiddle(j);
            (self.folded[j], self.folded[n - j]) = (gap.mul_add(-sin, middle), gap.mul_add(sin, middle));
            // The two end bins count half, and this sum must match bins that come out doubled.
            odd = gap.mul_add(if j == 0 { cos } else { 2.0 * cos }, odd);
        }
        self.inverse.transform(&self.folded[..n]);

        let scale = self.inverse.bins(0).0.re.max(f32::MIN_POSITIVE).recip();
        for (k, (out, corrections)) in
            out.as_chunks_mut().0.iter_mut().zip(self.corrections.as_chunks::<2>().0).enumerate()
        {
            let bin = self.inverse.bins(k).0;
            odd -= bin.im;
            *out = [bin.re * scale * corrections[0], odd * scale * corrections[1]];
        }
    }
}

#[cfg(test)]
mod tests {
    use approx::assert_abs_diff_eq;
    use fearless_simd::dispatch;

    use super::*;
    use crate::InstructionSet;
    use crate::kernels::{noise, window::hann};

    /// The autocorrelation of `values` over that at lag 0, as plain sums.
    fn plain(values: &[f32], lag: usize) -> f32 {
        let sum = |lag: usize| values.iter().zip(&values[lag..]).map(|(a, b)| f64::from(a * b)).sum::<f64>();
        (sum(lag) / sum(0)) as f32
    }

    #[test]
    fn transforms_give_what_plain_sums_do() {
        for set in InstructionSet::ALL {
            for (width, lags) in [(46, 20), (238, 94), (638, 228), (2_398, 814)] {
                let window: Vec<_> = hann(width + 1).skip(1).collect();
                let frames: [_; LANES] = std::array::from_fn(|lane| noise(width, lane as u64));
                let means: [_; LANES] = std::array::from_fn(|lane| 0.1 * lane as f32);
                let fast: Vec<_> = dispatch!(set.level(), simd => {
                    let (means, zero) = (f32x8::load_array(simd, means), f32x8::splat(simd, 0.0));
                    let mut out = vec![zero; lags];
                    let frames = frames.each_ref().map(Vec::as_slice);
                    Autocorrelation::new(zero, width, lags).compute(frames, means, &window, &mut out);
                    out.into_iter().map(|lanes| lanes.to_array()).collect()
                });
                for (lane, frame) in frames.iter().enumerate() {
                    let frame: Vec<_> =
                        frame.iter().zip(&window).map(|(x, weight)| (x - means[lane]) * weight).collect();
                    for (lag, lanes) in fast.iter().enumerate() {
                        assert_abs_diff_eq!(lanes[lane], plain(&frame, lag) / plain(&window, lag), epsilon = 2e-4);
                    }
                }
            }
        }
    }
}
