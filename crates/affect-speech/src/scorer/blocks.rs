//! How a row divides among the sources of features.

use std::ops::Range;

use affect_core::ndarray::{Array1, s};
use serde::{Deserialize, Serialize};

use crate::acoustics::PROSODY;

/// Melody and rhythm have few features beside the spectrum's thousands, so each counts this much more.
const PROSODY_EMPHASIS: f64 = 2.0;

/// The widths of the acoustic features and of those that follow them: an encoder's, a user's and a face's.
#[derive(Serialize, Deserialize)]
pub struct Blocks(Vec<usize>);

impl Blocks {
    pub fn new(widths: Vec<usize>) -> Self {
        Self(widths)
    }

    pub fn widths(&self) -> &[usize] {
        &self.0
    }

    pub fn width(&self) -> usize {
        self.0.iter().sum()
    }

    pub fn ranges(&self) -> impl Iterator<Item = Range<usize>> {
        self.0.iter().scan(0, |end, width| {
            *end += width;
            Some(*end - width..*end)
        })
    }

    /// The deviation that each column is scaled to. Every block then has unit length on average, so one C suits all.
    pub fn deviations(&self) -> Array1<f64> {
        let mut deviations = Array1::ones(self.width());
        deviations.slice_mut(s![PROSODY]).fill(PROSODY_EMPHASIS);
        for range in self.ranges() {
            let mut block = deviations.slice_mut(s![range]);
            block /= block.dot(&block).sqrt();
        }
        deviations
    }
}
