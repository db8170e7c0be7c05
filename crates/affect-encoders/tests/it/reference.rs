//! The inputs and excerpts of `tests/reference/make.py`.

use std::fs;
use std::path::Path;

use affect_encoders::ndarray::{Array1, Array2, s};

const KEPT_COLUMNS: usize = 32;

pub fn texts() -> Vec<String> {
    let mut texts: Vec<String> = serde_json::from_str(include_str!("../reference/texts.json")).unwrap();
    texts.push((0..150).map(|day| format!("Day {day} was sad.")).collect::<Vec<_>>().join(" "));
    texts
}

/// A rising tone over a sawtooth.
pub fn sweep(samples: u32) -> Vec<f32> {
    (0..samples)
        .map(|index| (0.3 * (2e-5 * f64::from(index).powi(2)).sin() + f64::from(index % 97) / 970.0) as f32)
        .collect()
}

/// Checks each of the `blocks` of each row against the excerpt for a published or a tiny model.
#[track_caller]
pub fn assert_agrees(name: &str, features: &Array2<f64>, blocks: usize) {
    // An error within 1% of the length means a cosine above 0.9999. Two narrow layers round much less.
    assert_within(if name.starts_with("tiny-") { 1e-3 } else { 1e-2 }, name, features, blocks);
}

/// As [`assert_agrees`], with an error of up to `tolerance` times the length.
#[track_caller]
pub fn assert_within(tolerance: f64, name: &str, features: &Array2<f64>, blocks: usize) {
    let file = format!("tests/reference/{}.txt", name.rsplit('/').next().unwrap());
    let excerpt = fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(file)).unwrap();
    let lines = features.to_shape((features.nrows() * blocks, features.ncols() / blocks)).unwrap();
    let kept = lines.slice(s![.., ..;(lines.ncols() / KEPT_COLUMNS).max(1)]);
    assert_eq!(excerpt.lines().count(), kept.nrows());
    for (index, (line, found)) in excerpt.lines().zip(kept.outer_iter()).enumerate() {
        let expected: Array1<f64> = line.split(' ').map(|number| number.parse().unwrap()).collect();
        let difference = &found - &expected;
        let error = (difference.dot(&difference) / expected.dot(&expected)).sqrt();
        assert!(
            error < tolerance,
            "{name}, row {}, block {}: a relative error of {error}",
            index / blocks,
            index % blocks
        );
    }
}
