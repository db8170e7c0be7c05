use std::sync::Arc;

use crate::{Error, Result};

/// One quantity over time, such as a mel band or the width of the mouth.
///
/// A track holds only the frames in which the quantity was measured, so every value is finite and a gap is a jump
/// in time.
///
/// ```
/// use affect_signal::Track;
///
/// let track = Track::new("width", vec![0.0, 0.1, 0.2], vec![50.0, f32::NAN, 54.0])?;
/// assert_eq!(track.times(), [0.0, 0.2]);
/// assert_eq!(track.between(0.1, 1.0), [54.0]);
/// # Ok::<(), affect_signal::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Track {
    name: String,
    /// Shared among the tracks of one analysis.
    times: Arc<[f64]>,
    values: Vec<f32>,
}

impl Track {
    /// A track from the time of each frame, in seconds, and its value. A frame whose value is NaN is a gap.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] if the lengths differ, a time is not finite or runs backwards, or a value is infinite.
    pub fn new(name: impl Into<String>, times: impl AsRef<[f64]>, values: impl AsRef<[f32]>) -> Result<Self> {
        let (name, times, values) = (name.into(), times.as_ref(), values.as_ref());
        Error::check_count("values, one for each time", times.len(), values.len())?;
        check_times(times)?;
        if let Some(frame) = values.iter().position(|value| value.is_infinite()) {
            return Err(Error::Invalid(format!("the track `{name}` is infinite at {} s", times[frame])));
        }
        Ok(Self::from_frames(name, times.iter().copied().zip(values.iter().copied()).filter(|frame| !frame.1.is_nan())))
    }

    /// The caller vouches for finite values, one for each time, and for times in order.
    pub(crate) fn from_parts(name: impl Into<String>, times: Arc<[f64]>, values: Vec<f32>) -> Self {
        debug_assert!(times.len() == values.len() && values.iter().all(|value| value.is_finite()));
        Self { name: name.into(), times, values }
    }

    /// As [`Self::from_parts`], from pairs of a time and a value.
    pub(crate) fn from_frames(name: impl Into<String>, frames: impl IntoIterator<Item = (f64, f32)>) -> Self {
        let (times, values): (Vec<_>, _) = frames.into_iter().unzip();
        Self::from_parts(name, times.into(), values)
    }

    /// The name, with which the names of the track's features begin.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The centre of each frame, in seconds, in order.
    pub fn times(&self) -> &[f64] {
        &self.times
    }

    pub(crate) fn shared_times(&self) -> &Arc<[f64]> {
        &self.times
    }

    /// The value in each frame.
    pub fn values(&self) -> &[f32] {
        &self.values
    }

    /// The values of the frames from `start` to `end` seconds, both included.
    pub fn between(&self, start: f64, end: f64) -> &[f32] {
        // A frame that lies on a bound stays in, however the two times were rounded.
        const SLACK: f64 = 1e-9;
        let first = self.times.partition_point(|&time| time < start - SLACK);
        let count = self.times[first..].partition_point(|&time| time <= end + SLACK);
        &self.values[first..][..count]
    }
}

/// Fails unless `times` are finite and never fall.
pub(crate) fn check_times(times: &[f64]) -> Result<()> {
    if let Some(frame) = times.iter().position(|time| !time.is_finite()) {
        return Err(Error::Invalid(format!("the time of frame {frame} is {}", times[frame])));
    }
    match times.array_windows().find(|[before, after]| after < before) {
        Some([before, after]) => Err(Error::Invalid(format!("time runs backwards, from {before} s to {after} s"))),
        None => Ok(()),
    }
}
