//! The scale on which the heads take their rows.

use std::ops::Range;

use affect_core::ndarray::{Array1, Array2, Axis, Zip, s};
use affect_core::{Error, Groups, Result, ScalerModel, Select};
use serde::{Deserialize, Serialize};

use super::waves::Waves;

/// How a row divides among the sources of features, and the size that each column is brought to.
#[derive(Clone, Serialize, Deserialize)]
pub struct Standard {
    /// Of the built-in features and of those that follow them: an encoder's layers, a user's and a face's.
    pub widths: Vec<usize>,
    /// How many of those sources, from the first on, are our own descriptions of the sound.
    pub of_sound: usize,
    /// One more block for the relative head. With the speaker taken out, emotions lie closer than a plane can part.
    pub waves: Option<Waves>,
    /// The columns of melody and rhythm, which are few beside the spectrum's thousands, and how much more each counts.
    pub prosody: Range<usize>,
    pub emphasis: f64,
    /// The most deviations that a value may lie from the mean, so that no one feature can decide an answer.
    pub clip: f64,
    /// How many utterances the population's variance is worth beside a speaker's own.
    pub prior_utterances: f64,
}

impl Standard {
    /// The constants were tuned on EmoDB and RAVDESS.
    pub fn new(widths: Vec<usize>, of_sound: usize, prosody: Range<usize>) -> Self {
        Self { widths, of_sound, waves: None, prosody, emphasis: 2.0, clip: 4.0, prior_utterances: 10.0 }
    }

    pub fn width(&self) -> usize {
        self.widths.iter().sum()
    }

    pub fn blocks(&self) -> impl Iterator<Item = Range<usize>> {
        ranges(&self.widths)
    }

    /// `rows` as `scaler` standardises them, with each column at its size. A missing value becomes the mean.
    pub fn apply(&self, scaler: &ScalerModel, rows: Array2<f64>) -> Result<Array2<f64>> {
        Ok(scaler.clipped(rows, self.clip)? * self.deviations())
    }

    /// What one unit of each standard column is in the features that `scaler` was fitted to.
    pub fn units(&self, scaler: &ScalerModel) -> Array1<f64> {
        &scaler.deviations() / self.deviations()
    }

    /// The scaler of one speaker's standard `rows`, with variances shrunk towards the population's.
    pub fn scaler_of_speaker(&self, rows: &Array2<f64>) -> Result<ScalerModel> {
        let count = rows.nrows() as f64;
        let means = rows.sum_axis(Axis(0)) / count;
        let mut squares = self.deviations().pow2() * self.prior_utterances;
        for row in rows.outer_iter() {
            Zip::from(&mut squares).and(row).and(&means).for_each(|sum, value, mean| *sum += (value - mean).powi(2));
        }
        ScalerModel::new(means, (squares / (count - 1.0 + self.prior_utterances)).sqrt())
    }

    /// The widths of the blocks of a relative row.
    pub fn relative_widths(&self) -> Vec<usize> {
        self.widths.iter().copied().chain(self.waves.as_ref().map(Waves::width)).collect()
    }

    /// Standard `rows` relative to the `speaker` whose scaler that is, and after them any waves.
    pub fn relative_to(&self, speaker: &ScalerModel, rows: Array2<f64>) -> Result<Array2<f64>> {
        let rows = self.apply(speaker, rows)?;
        let Some(waves) = &self.waves else { return Ok(rows) };
        let mut both = Array2::zeros((rows.nrows(), rows.ncols() + waves.width()));
        both.slice_mut(s![.., ..rows.ncols()]).assign(&rows);
        both.slice_mut(s![.., rows.ncols()..]).assign(&waves.of(rows.view()));
        Ok(both)
    }

    /// The standard `rows` of one speaker, relative to each other.
    pub fn relative(&self, rows: Array2<f64>) -> Result<Array2<f64>> {
        self.relative_to(&self.scaler_of_speaker(&rows)?, rows)
    }

    /// The standard `rows`, each relative to the others of its session.
    pub fn relative_within(&self, rows: &Array2<f64>, sessions: &Groups) -> Result<Array2<f64>> {
        let mut relative = Array2::zeros((rows.nrows(), self.relative_widths().iter().sum()));
        for members in sessions.members() {
            for (&row, values) in members.iter().zip(self.relative(rows.select_rows(&members))?.rows()) {
                relative.row_mut(row).assign(&values);
            }
        }
        Ok(relative)
    }

    /// The deviation that each column is scaled to. Every block then has unit length on average, so one C suits all.
    fn deviations(&self) -> Array1<f64> {
        let mut deviations = Array1::ones(self.width());
        deviations.slice_mut(s![self.prosody.clone()]).fill(self.emphasis);
        for range in self.blocks() {
            let mut block = deviations.slice_mut(s![range]);
            block /= block.dot(&block).sqrt();
        }
        deviations
    }

    pub fn validate(&self, widths: &[usize]) -> Result<()> {
        if self.widths != widths {
            return Err(Error::Invalid(format!("it takes {:?} features, not {widths:?}", self.widths)));
        }
        self.waves.iter().try_for_each(|waves| waves.validate(self.width()))?;
        Error::check_at_most("features of prosody", self.width(), self.prosody.end)?;
        Error::check_at_most("features before prosody's end", self.prosody.end, self.prosody.start)?;
        Error::check_within("constants", 1e-3..=1e3, [&self.emphasis, &self.clip, &self.prior_utterances])
    }
}

/// The columns of blocks with these `widths`, side by side.
pub fn ranges(widths: &[usize]) -> impl Iterator<Item = Range<usize>> {
    widths.iter().scan(0, |end, width| {
        *end += width;
        Some(*end - width..*end)
    })
}
