//! Moves eight frames into the lanes of vectors.

use fearless_simd::{f32x8, prelude::*};

use super::LANES;

/// Sets lane `l` of `out[i]` to `(frames[l][i] - offsets[l]) * window[i]`. The rest of `out` stays as it is.
#[inline(always)]
pub fn load_frames<S: Simd>(simd: S, frames: [&[f32]; LANES], offsets: f32x8<S>, window: &[f32], out: &mut [f32x8<S>]) {
    let (weights, last_weights) = window.as_chunks::<LANES>();
    let (blocks, last_out) = out[..window.len()].as_chunks_mut::<LANES>();
    let rows = frames.map(|frame| &frame.as_chunks::<LANES>().0[..weights.len()]);
    for (index, (block, weights)) in blocks.iter_mut().zip(weights).enumerate() {
        let mut square = [offsets; LANES];
        for lane in 0..LANES {
            square[lane] = f32x8::load_array_ref(simd, &rows[lane][index]);
        }
        // Three perfect shuffles transpose eight rows.
        let columns = shuffle(shuffle(shuffle(square)));
        for i in 0..LANES {
            block[i] = (columns[i] - offsets) * weights[i];
        }
    }
    let done = window.len() - last_weights.len();
    for (i, (out, &weight)) in last_out.iter_mut().zip(last_weights).enumerate() {
        *out = (f32x8::load_array(simd, frames.map(|frame| frame[done + i])) - offsets) * weight;
    }
}

#[inline(always)]
fn shuffle<S: Simd>(rows: [f32x8<S>; LANES]) -> [f32x8<S>; LANES] {
    let mut out = rows;
    for i in 0..LANES / 2 {
        (out[2 * i], out[2 * i + 1]) = rows[i].interleave(rows[i + LANES / 2]);
    }
    out
}

/// The lanes in which `mask` is true.
#[inline(always)]
pub fn true_lanes<S: Simd>(mask: impl SimdMask<S>) -> impl Iterator<Item = usize> {
    let mut bits = mask.to_bitmask();
    std::iter::from_fn(move || {
        let lane = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(lane)
    })
}
