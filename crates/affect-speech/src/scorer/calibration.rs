//! What is fitted to rows that the heads have not seen.

use affect_core::ndarray::{Array1, Array2, Axis, concatenate};
use affect_core::{Context, Error, Result, Select};
use affect_signal::statistics::quantiles;
use affect_svm::{Fusion, SoftmaxCalibrator};
use serde::{Deserialize, Serialize};

use super::examples::Examples;
use super::head::Heads;
use super::rehearsal::{Table, draw_tables, learn_trust};
use super::standard::Standard;
use super::trust::Trust;

/// Past the novelty of this share of the held-out recordings, logits shrink by this power of it. Both were chosen by
/// training on each of CREMA-D, EmoDB and RAVDESS, and listening to other corpora.
const USUAL_SHARE: f32 = 0.75;
const CAUTION: f64 = 2.0;

/// The recordings that are enough to learn trust from.
const REHEARSED: usize = 2_000;

#[derive(Clone, Serialize, Deserialize)]
pub struct Calibration {
    pub alone: Fusion,
    pub pooled: Fusion,
    /// `None` if pooling never helped, or no speaker showed whether it does.
    pub trust: Option<Trust>,
    pub usual_novelty: f64,
    pub caution: f64,
}

/// Some rows, and heads that have not seen them.
pub struct Unseen<'a> {
    pub heads: &'a Heads,
    pub rows: &'a [usize],
    pub fairness: &'a [f64],
}

/// All the rows that [`Unseen`] ones are among.
pub struct Rows<'a> {
    pub standard: &'a Standard,
    pub examples: &'a Examples,
    pub alone: &'a Array2<f64>,
    /// Each row relative to its session, if the heads have one for that.
    pub relative: Option<Array2<f64>>,
}

impl Calibration {
    pub fn fit(parts: &[Unseen<'_>], rows: &Rows<'_>, calibrator: SoftmaxCalibrator, seed: u64) -> Result<Self> {
        let Rows { standard, examples, .. } = *rows;
        let mut alone = Vec::new();
        let mut pooled = Vec::new();
        let mut novelty = Vec::new();
        for part in parts {
            let own = rows.alone.select_rows(part.rows);
            let scores = part.heads.alone.scores(&own)?;
            if let Some(relative) = &rows.relative {
                pooled.push(part.heads.pooled_scores(&scores, &relative.select_rows(part.rows))?);
            }
            alone.push(scores);
            let of_rows = part.rows.iter().zip(part.heads.familiar.novelty(&own, standard));
            novelty.extend(of_rows.filter(|&(&row, _)| !examples.is_copy(row)).map(|(_, novelty)| novelty as f32));
        }

        let fuse = |scores: &[Array2<f64>], weights: &[f64]| {
            let views = Vec::from_iter(scores.iter().map(|scores| scores.view()));
            let scores = concatenate(Axis(0), &views).map_err(Error::stage)?;
            let scored = parts.iter().flat_map(|part| part.rows.iter().zip(part.fairness));
            let truth = Vec::from_iter(scored.clone().map(|(&row, _)| examples.class_of[row]));
            let weights = Vec::from_iter(scored.map(|(&row, fairness)| weights[row] * fairness));
            let sources = scores.ncols() / examples.class_count;
            calibrator.fuse(&scores, sources, &truth, &Context::new().with_weights(&weights))
        };
        let weights = examples.balanced_weights();
        let alone = fuse(&alone, &weights)?;
        let pooled = match rows.relative {
            Some(_) => fuse(&pooled, examples.of_varied_speakers(&weights).as_ref().unwrap_or(&weights))?,
            None => alone.clone(),
        };
        let [usual] = quantiles(Array1::from(novelty).view(), [USUAL_SHARE]);
        let mut calibration = Self { alone, pooled, trust: None, usual_novelty: usual.into(), caution: CAUTION };
        calibration.trust = learn_trust(&calibration.rehearse(parts, rows, &weights, seed)?);
        Ok(calibration)
    }

    /// Tables of the held-out speakers' recordings, each heard both ways.
    fn rehearse(&self, parts: &[Unseen<'_>], rows: &Rows<'_>, weights: &[f64], seed: u64) -> Result<Vec<Table>> {
        let Rows { standard, examples, .. } = *rows;
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut tables = Vec::new();
        for part in parts {
            let fair = part.rows.iter().zip(part.fairness).filter(|&(_, &fairness)| fairness == 1.0);
            let recordings = Vec::from_iter(fair.map(|(&row, _)| row).filter(|&row| !examples.is_copy(row)));
            for (kind, members) in draw_tables(&recordings, examples, REHEARSED / parts.len(), &mut rng) {
                let own = rows.alone.select_rows(&members);
                let alone = part.heads.alone.scores(&own)?;
                let pooled = part.heads.pooled_scores(&alone, &standard.relative(own)?)?;
                tables.push(Table {
                    kind,
                    alone: self.alone.logits(alone.view())?,
                    pooled: self.pooled.logits(pooled.view())?,
                    class_of: examples.class_of.select_rows(&members),
                    weights: weights.select_rows(&members),
                });
            }
        }
        Ok(tables)
    }

    /// What multiplies the logits of a recording, from 0 to 1.
    pub fn familiarity(&self, novelty: f64) -> f64 {
        (self.usual_novelty / novelty).min(1.0).powf(self.caution)
    }

    pub fn validate(&self, heads: &Heads, classes: usize) -> Result<()> {
        self.alone.validate(heads.alone.sources(), classes)?;
        self.pooled.validate(heads.pooled_sources(), classes)?;
        Error::check_within("constants of novelty", 0.0..=1e6, [&self.usual_novelty, &self.caution])?;
        self.trust.iter().try_for_each(|trust| trust.validate(classes))
    }
}
