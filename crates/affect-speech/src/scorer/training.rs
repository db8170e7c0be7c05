//! Fits a [`Scorer`]: each head on all rows, and its fusion on the scores of inner folds.

use std::sync::atomic::{AtomicUsize, Ordering};

use affect_core::ndarray::{Array1, Array2, Axis};
use affect_core::{Context, Groups, Result, Select};
use affect_metrics::{KFold, Split};
use affect_svm::LinearSvm;
use rayon::prelude::*;

use super::trust::{UsualSpeaker, imbalance};
use super::{Blocks, Fusion, Head, Relative, Scaling, Scorer};

const FOLDS: usize = 4;

/// The SVMs' relative duality gap. A smaller one changes no figure.
const TOLERANCE: f64 = 1e-2;

/// A speaker teaches the relative head if they have this many utterances, with a mix of classes this near the whole.
const MIN_UTTERANCES: usize = 4;
const MAX_IMBALANCE: f64 = 0.1;

/// What is known of the training rows besides their features.
pub struct Examples<'a> {
    pub class_of: Vec<usize>,
    pub class_count: usize,
    pub weights: Vec<f64>,
    pub speakers: &'a Groups,
    /// What the inner folds keep together.
    pub groups: &'a Groups,
}

impl Examples<'_> {
    /// Moves the classes' total weights together: not at all with a `balance` of 0, and all the way with 1.
    pub fn balanced(self, balance: f64) -> Self {
        let totals = self.class_totals(&self.weights);
        let even = totals.sum() / totals.iter().filter(|&&total| total > 0.0).count() as f64;
        let weight = |(&weight, &class): (&f64, &usize)| {
            if weight > 0.0 { weight * (even / totals[class]).powf(balance) } else { 0.0 }
        };
        Self { weights: self.weights.iter().zip(&self.class_of).map(weight).collect(), ..self }
    }

    fn class_totals(&self, weights: &[f64]) -> Array1<f64> {
        let mut totals = Array1::zeros(self.class_count);
        self.class_of.iter().zip(weights).for_each(|(&class, weight)| totals[class] += weight);
        totals
    }

    /// Each class's share of `rows`.
    fn mix(&self, rows: &[usize]) -> Array1<f64> {
        let mut mix = Array1::zeros(self.class_count);
        rows.iter().for_each(|&row| mix[self.class_of[row]] += 1.0 / rows.len() as f64);
        mix
    }

    /// The weights with 0 for speakers whose mean is not their usual voice, unless that leaves under half of a class.
    fn weights_of_varied_speakers(&self) -> Option<Vec<f64>> {
        let (mut weights, usual) = (self.weights.clone(), self.mix(&Vec::from_iter(0..self.class_of.len())));
        for rows in self.speakers.members() {
            if rows.len() < MIN_UTTERANCES || imbalance(self.mix(&rows).view(), usual.view()) > MAX_IMBALANCE {
                rows.into_iter().for_each(|row| weights[row] = 0.0);
            }
        }
        let (kept, all) = (self.class_totals(&weights), self.class_totals(&self.weights));
        kept.iter().zip(all).all(|(kept, all)| 2.0 * kept >= all).then_some(weights)
    }
}

impl Scorer {
    pub fn fit(
        rows: Array2<f64>,
        blocks: Blocks,
        examples: &Examples<'_>,
        svm: LinearSvm,
        seed: u64,
        context: &Context<'_>,
    ) -> Result<Self> {
        let Examples { class_of, speakers, groups, .. } = examples;
        let scaling = Scaling::of_population(&rows, &examples.weights);
        let mut rows = scaling.apply(rows, &blocks);

        let k_fold = KFold::new(FOLDS).seed(seed);
        let in_groups = (2..class_of.len()).contains(&groups.count());
        let folds = if in_groups { k_fold.grouped(class_of, groups) } else { k_fold.stratified(class_of) };
        let (splits, varied): (Vec<_>, _) = (folds?.splits().collect(), examples.weights_of_varied_speakers());
        let total = (splits.len() + 1) * if varied.is_some() { 2 } else { 1 };
        let svm = svm.tolerance(TOLERANCE).seed(seed);
        let trainer = Trainer { svm, blocks: &blocks, examples, splits, context, done: AtomicUsize::new(0), total };

        let (alone, mut held_out) = trainer.fit(&rows, &examples.weights)?;
        let alone_fusion = Fusion::fit(&held_out.scores, class_of, &held_out.weights);
        let tested: Vec<usize> = (0..class_of.len()).filter(|&row| held_out.weights[row] > 0.0).collect();
        let logits = alone_fusion.apply(&held_out.scores).select_rows(&tested);
        let usual = UsualSpeaker::fit(&logits, &class_of.select_rows(&tested), &speakers.select_rows(&tested));

        let mut relative = None;
        if let Some(weights) = varied {
            for members in speakers.members() {
                let own = rows.select(Axis(0), &members);
                let scaled = Scaling::of_speaker(&own, &blocks).apply(own, &blocks);
                members.iter().zip(scaled.rows()).for_each(|(&row, values)| rows.row_mut(row).assign(&values));
            }
            let (head, HeldOut { scores, weights }) = trainer.fit(&rows, &weights)?;
            held_out.scores.extend(scores);
            relative = Some(Relative { head, fusion: Fusion::fit(&held_out.scores, class_of, &weights) });
        }
        Ok(Self { blocks, scaling, alone, alone_fusion, relative, usual })
    }
}

struct Trainer<'a> {
    svm: LinearSvm,
    blocks: &'a Blocks,
    examples: &'a Examples<'a>,
    splits: Vec<Split>,
    context: &'a Context<'a>,
    /// The fits of a head, so far and in all.
    done: AtomicUsize,
    total: usize,
}

/// Each training row's scores by a head that did not see it.
struct HeldOut {
    scores: Vec<Array2<f64>>,
    /// 0 for a row that had no fair test, because the rest of its fold lacks its class or any other.
    weights: Vec<f64>,
}

impl Trainer<'_> {
    fn fit(&self, rows: &Array2<f64>, weights: &[f64]) -> Result<(Head, HeldOut)> {
        let test_folds =
            || self.splits.par_iter().map(|split| self.test(rows, weights, split)).collect::<Result<Vec<_>>>();
        let (head, folds) = rayon::join(|| self.fit_head(rows, weights), test_folds);

        let scores = vec![Array2::zeros((rows.nrows(), self.examples.class_count)); self.blocks.widths().len()];
        let mut held_out = HeldOut { scores, weights: vec![0.0; rows.nrows()] };
        for (tested, scores) in folds? {
            for (at, row) in tested.into_iter().enumerate() {
                held_out.scores.iter_mut().zip(&scores).for_each(|(all, fold)| all.row_mut(row).assign(&fold.row(at)));
                held_out.weights[row] = weights[row];
            }
        }
        Ok((head?, held_out))
    }

    /// The rows of `split` that can be tested fairly, and their scores.
    fn test(&self, rows: &Array2<f64>, weights: &[f64], split: &Split) -> Result<(Vec<usize>, Vec<Array2<f64>>)> {
        let mut weights = weights.to_vec();
        split.test.iter().for_each(|&row| weights[row] = 0.0);
        let seen = self.examples.class_totals(&weights).mapv(|total| total > 0.0);
        if seen.iter().filter(|&&seen| seen).count() < 2 {
            return Ok(Default::default());
        }
        let tested: Vec<usize> = split.test.iter().copied().filter(|&row| seen[self.examples.class_of[row]]).collect();
        let scores = self.fit_head(rows, &weights)?.scores(&rows.select_rows(&tested), self.blocks)?;
        Ok((tested, scores))
    }

    fn fit_head(&self, rows: &Array2<f64>, weights: &[f64]) -> Result<Head> {
        let head = Head::fit(&self.svm, rows, self.blocks, &self.examples.class_of, weights)?;
        self.context.report("training", self.done.fetch_add(1, Ordering::Relaxed) + 1, self.total)?;
        Ok(head)
    }
}
