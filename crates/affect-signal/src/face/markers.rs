use affect_core::ndarray::{Array3, ArrayView2, Axis};

use crate::track::check_times;
use crate::{Error, Result};

/// The positions of named points on a face over time, from motion capture or a landmark detector.
///
/// [`MarkerPairs::distances`](crate::MarkerPairs::distances) turns them into tracks.
#[derive(Clone, Debug)]
pub struct Markers {
    names: Vec<String>,
    times: Vec<f64>,
    positions: Array3<f32>,
}

impl Markers {
    /// Markers from their names, the time of each frame in seconds, and `positions` as frames by markers by axes.
    ///
    /// There are two or three axes. A marker is missing from a frame in which any of its coordinates is NaN.
    ///
    /// # Errors
    ///
    /// If the shape of `positions` does not match the times and names, there are not two or three axes, a time is not
    /// finite or runs backwards, or a coordinate is infinite.
    pub fn new(names: Vec<String>, times: Vec<f64>, positions: Array3<f32>) -> Result<Self> {
        let (frames, markers, axes) = positions.dim();
        Error::check_count("frames of positions, one for each time", times.len(), frames)?;
        Error::check_count("markers, one for each name", names.len(), markers)?;
        Error::check_range("axes", axes, 2..=3)?;
        check_times(&times)?;
        if let Some(((frame, marker, _), _)) = positions.indexed_iter().find(|(_, value)| value.is_infinite()) {
            return Err(Error::Invalid(format!("the marker `{}` is at infinity in frame {frame}", names[marker])));
        }
        Ok(Self { names, times, positions })
    }

    /// The name of each marker.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The time of each frame, in seconds.
    pub fn times(&self) -> &[f64] {
        &self.times
    }

    /// Scales each frame so that two markers are 1 apart. A frame in which they coincide or are missing is lost.
    pub(super) fn in_units_of(mut self, first: &str, second: &str) -> Result<Self> {
        let units = self.distances(first, second)?;
        for (mut frame, unit) in self.positions.outer_iter_mut().zip(units) {
            frame /= if unit.is_normal() { unit } else { f32::NAN };
        }
        Ok(self)
    }

    /// The distance between two markers in each frame, or NaN where one is missing.
    pub(super) fn distances(&self, first: &str, second: &str) -> Result<Vec<f32>> {
        let (first, second) = (self.trajectory(first)?, self.trajectory(second)?);
        let frames = first.rows().into_iter().zip(second.rows());
        Ok(frames.map(|(a, b)| a.iter().zip(b).map(|(a, b)| (a - b) * (a - b)).sum::<f32>().sqrt()).collect())
    }

    /// One marker's positions, as frames by axes.
    fn trajectory(&self, name: &str) -> Result<ArrayView2<'_, f32>> {
        let mut matches = (0..self.names.len()).filter(|&marker| self.names[marker].trim().eq_ignore_ascii_case(name));
        match (matches.next(), matches.next()) {
            (Some(marker), None) => Ok(self.positions.index_axis(Axis(1), marker)),
            (Some(_), Some(_)) => Err(Error::Invalid(format!("two markers are called `{name}`"))),
            (None, _) => Err(Error::Invalid(format!("there is no marker `{name}` among {}", self.names.join(", ")))),
        }
    }
}
