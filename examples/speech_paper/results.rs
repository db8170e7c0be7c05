//! The outcome of the experiment as sentences, a table and CSV.

use std::collections::{BTreeMap, BTreeSet};
use std::io;

use affect_examples::{CsvOut, Table, percent};
use affect_metrics::{ConfusionMatrix, mcnemar};
use affect_profiles::{Outcome, System};
use anyhow::Result;

use crate::utterances::Utterances;

/// The paper's best system, which it compares with emotion profiles.
pub const CP15: System = System::ClusterProfile(15);

pub struct Results {
    pub utterances: Utterances,
    /// One for each repeat, of which there is at least one. All test the same rows.
    pub outcomes: Vec<Outcome<String>>,
    /// For each system, the confusion matrix of each repeat.
    pub confusions: BTreeMap<System, Vec<ConfusionMatrix<String>>>,
}

impl Results {
    pub fn new(mut utterances: Utterances, outcomes: Vec<Outcome<String>>) -> Result<Self> {
        let mut confusions = BTreeMap::<_, Vec<_>>::new();
        for outcome in &outcomes {
            for (&system, predicted) in &outcome.predictions {
                let confusion = ConfusionMatrix::with_labels(&utterances.emotions, &outcome.truth, predicted)?;
                confusions.entry(system).or_default().push(confusion);
            }
        }
        for (row, (id, label)) in utterances.ids.iter().zip(&utterances.labels).enumerate() {
            if utterances.emotions.contains(label) && outcomes[0].rows.binary_search(&row).is_err() {
                let reason = "from the test, whose speaker has no other utterance to learn from";
                utterances.left_out.entry(reason).or_default().push(id.clone());
            }
        }
        Ok(Self { utterances, outcomes, confusions })
    }

    /// What was run on what.
    pub fn summary(&self) -> Vec<String> {
        let Utterances { corpus, features, speakers, emotions, .. } = &self.utterances;
        let ((rows, columns), speakers) = (features.dim(), BTreeSet::from_iter(speakers).len());
        let mut lines = vec![format!("{corpus}: {rows} utterances of {speakers} speakers, with {columns} features")];
        lines.extend(self.utterances.omissions());
        lines.push(format!("Tested {} utterances: {}", self.outcomes[0].rows.len(), emotions.join(", ")));
        lines.push(
            "EP: emotion profiles. CPn: profiles over n clusters. features: a control, with no profile.".to_owned(),
        );
        lines
    }

    /// A system's mean `score` over the repeats.
    pub fn mean(&self, system: System, score: impl Fn(&ConfusionMatrix<String>) -> f64) -> f64 {
        self.confusions[&system].iter().map(score).sum::<f64>() / self.outcomes.len() as f64
    }

    /// Our Table 1.
    pub fn table(&self) -> Table {
        let repeats = self.outcomes.len();
        let title = if repeats == 1 { "Table 1 (%)".into() } else { format!("Table 1 (%; mean of {repeats} seeds)") };
        let systems = || self.confusions.keys().copied();
        let mut table = Table::new(title, [String::new()].into_iter().chain(systems().map(|it| it.to_string())));
        for (class, emotion) in self.utterances.emotions.iter().enumerate() {
            let f_measure = |system| percent(self.mean(system, |confusion| confusion.per_class()[class].f1));
            table.row(format!("F {emotion}"), systems().map(f_measure));
        }
        table.row("mean recall", systems().map(|system| percent(self.mean(system, ConfusionMatrix::mean_recall))));
        table.row("accuracy", systems().map(|system| percent(self.mean(system, ConfusionMatrix::accuracy))));
        if repeats > 1 {
            let extreme = |pick: fn(f64, f64) -> f64| {
                let accuracies = self.confusions.values().map(|runs| runs.iter().map(ConfusionMatrix::accuracy));
                accuracies.filter_map(move |runs| runs.reduce(pick)).map(percent)
            };
            table.row("  lowest", extreme(f64::min));
            table.row("  highest", extreme(f64::max));
        }
        table
    }

    /// The test of the paper's central claim. Repeats share their rows, so pooling them would overstate the evidence.
    pub fn significance(&self) -> Result<String> {
        let Outcome { truth, predictions, .. } = &self.outcomes[0];
        let test = mcnemar(truth, &predictions[&CP15], &predictions[&System::EmotionProfile])?;
        let verdict = match (test.p_value < 0.05, test.only_first > test.only_second) {
            (false, _) => "As in the paper, they do not differ",
            (true, false) => "Unlike in the paper, CP15 is worse",
            (true, true) => "Unlike in the paper, CP15 is better",
        };
        let p = if test.p_value < 0.001 { format!("{:.1e}", test.p_value) } else { format!("{:.3}", test.p_value) };
        Ok(format!(
            "McNemar's test of CP15 against EP{}: {} utterances are right only with CP15 and {} only with EP; \
             p = {p}. {verdict} at the 0.05 level.",
            if self.outcomes.len() > 1 { ", on the first seed" } else { "" },
            test.only_first,
            test.only_second,
        ))
    }

    /// The predictions of the paper's systems, which the control is not one of.
    pub fn predictions(&self) -> io::Result<CsvOut<Vec<u8>>> {
        let mut csv = CsvOut::predictions()?;
        for (repeat, outcome) in self.outcomes.iter().enumerate() {
            for (system, predicted) in outcome.predictions.iter().filter(|(system, _)| **system != System::Features) {
                for ((&row, label), predicted) in outcome.rows.iter().zip(&outcome.truth).zip(predicted) {
                    csv.row([&system.to_string(), &repeat.to_string(), &self.utterances.ids[row], label, predicted])?;
                }
            }
        }
        Ok(csv)
    }
}
