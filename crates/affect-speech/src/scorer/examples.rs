use affect_core::ndarray::Array1;
use affect_core::{Groups, Result, Select};
use affect_metrics::{Folds, KFold};

use super::trust::imbalance;

/// A speaker teaches the relative head if they have this many utterances, with a mix of classes this near the whole.
const MIN_UTTERANCES: usize = 4;
const MAX_IMBALANCE: f64 = 0.1;

/// What is known of the training rows besides their features.
pub struct Examples {
    pub class_of: Vec<usize>,
    pub class_count: usize,
    /// All above 0.
    pub weights: Vec<f64>,
    /// The rows that are heard relative to each other: a speaker's recordings, their first copies, and so on.
    pub sessions: Groups,
    /// The recording that each row is, or is a copy of. The recordings are the first rows.
    pub recording_of: Vec<usize>,
    /// The recordings that the inner folds keep together.
    pub groups: Groups,
}

impl Examples {
    /// Each class's share of the recordings' weight, had each class this much more.
    pub fn priors(&self, more: f64) -> Array1<f64> {
        let totals = self.class_totals(&self.weights[..self.groups.ids().len()]) + more;
        &totals / totals.sum()
    }

    pub(super) fn is_copy(&self, row: usize) -> bool {
        self.recording_of[row] != row
    }

    /// Folds that keep each group together if they can, and always each recording with its copies.
    pub(super) fn folds(&self, k_fold: KFold) -> Result<Folds> {
        let class_of = &self.class_of[..self.groups.ids().len()];
        let in_groups = (2..class_of.len()).contains(&self.groups.count());
        let folds = if in_groups { k_fold.grouped(class_of, &self.groups)? } else { k_fold.stratified(class_of)? };
        let mut fold_of = vec![0; class_of.len()];
        for split in folds.splits() {
            for row in split.test {
                fold_of[row] = split.fold;
            }
        }
        Folds::given(&[fold_of.select_rows(&self.recording_of)])
    }

    /// The weights under which all classes count the same.
    pub(super) fn balanced_weights(&self) -> Vec<f64> {
        let totals = self.class_totals(&self.weights);
        let even = totals.sum() / self.class_count as f64;
        self.weights.iter().zip(&self.class_of).map(|(weight, &class)| weight * even / totals[class]).collect()
    }

    /// `weights` with 0 for speakers whose mean is not their usual voice, unless that leaves under half of a class.
    pub(super) fn of_varied_speakers(&self, weights: &[f64]) -> Option<Vec<f64>> {
        let mut kept = weights.to_vec();
        let usual = self.mix(&Vec::from_iter(0..self.class_of.len()));
        for rows in self.sessions.members() {
            if rows.len() < MIN_UTTERANCES || imbalance(self.mix(&rows).view(), usual.view()) > MAX_IMBALANCE {
                for row in rows {
                    kept[row] = 0.0;
                }
            }
        }
        let all = self.class_totals(weights);
        self.class_totals(&kept).iter().zip(all).all(|(kept, all)| 2.0 * kept >= all && all > 0.0).then_some(kept)
    }

    fn class_totals(&self, weights: &[f64]) -> Array1<f64> {
        let mut totals = Array1::zeros(self.class_count);
        for (&class, weight) in self.class_of.iter().zip(weights) {
            totals[class] += weight;
        }
        totals
    }

    /// Each class's share of `rows`.
    fn mix(&self, rows: &[usize]) -> Array1<f64> {
        let mut mix = Array1::zeros(self.class_count);
        for &row in rows {
            mix[self.class_of[row]] += 1.0 / rows.len() as f64;
        }
        mix
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_is_held_out_with_its_recording() {
        let recording_of = Vec::from_iter((0..12).chain(0..12).chain([3, 7]));
        for groups in [Vec::from_iter(0..12), vec![0; 12], Vec::from_iter((0..12).map(|row| row % 5))] {
            let examples = Examples {
                class_of: recording_of.iter().map(|row| row / 6).collect(),
                class_count: 2,
                weights: vec![1.0; 26],
                sessions: Groups::new(&[0; 26]),
                recording_of: recording_of.clone(),
                groups: Groups::new(&groups),
            };
            let splits = Vec::from_iter(examples.folds(KFold::new(4)).unwrap().splits());
            assert_eq!(splits.len(), 4);
            for split in splits {
                let tested = recording_of.select_rows(&split.test);
                assert!(split.train.iter().all(|&row| !tested.contains(&recording_of[row])));
            }
        }
    }
}
