use std::sync::Arc;

use crate::{Audio, Error, Result, SAMPLE_RATE};

/// The default distance between frames, in samples: 10 ms.
pub(crate) const DEFAULT_HOP: usize = 160;

/// Where the frames of an analysis lie in a clip. Every frame is wholly inside it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Frames {
    pub count: usize,
    pub hop: usize,
    /// The centre of the first frame, in samples from the start of the clip: a whole number or a half.
    first_center: f64,
}

impl Frames {
    /// As many frames of `width` samples as fit, the first at the very start, as librosa lays them without padding.
    pub fn from_start(audio: &Audio, width: usize, hop: usize) -> Result<Self> {
        Error::check_range("hop", hop, 16..=SAMPLE_RATE as usize)?;
        let found = audio.samples().len();
        let room = found.checked_sub(width).ok_or(Error::TooShort { found, needed: width })?;
        Ok(Self { count: room / hop + 1, hop, first_center: width as f64 / 2.0 })
    }

    /// The same frames with the spare samples shared between the two ends, as Praat lays them.
    pub fn centered(audio: &Audio, width: usize, hop: usize) -> Result<Self> {
        let frames = Self::from_start(audio, width, hop)?;
        Ok(Self { first_center: (audio.samples().len() - (frames.count - 1) * hop) as f64 / 2.0, ..frames })
    }

    /// The sample that holds the centre of `frame`.
    pub fn center(&self, frame: usize) -> usize {
        self.first_center as usize + frame * self.hop
    }

    /// The frame whose centre is nearest to `time`, unless that is more than half a hop away.
    pub fn nearest(&self, time: f64) -> Option<usize> {
        let position = (time * f64::from(SAMPLE_RATE) - self.first_center) / self.hop as f64 + 0.5;
        (0.0..self.count as f64).contains(&position).then_some(position as usize)
    }

    /// The centre of each frame, in seconds.
    pub fn times(&self) -> Arc<[f64]> {
        (0..self.count).map(|frame| (self.first_center + (frame * self.hop) as f64) / f64::from(SAMPLE_RATE)).collect()
    }
}
