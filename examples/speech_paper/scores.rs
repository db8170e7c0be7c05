//! How well each system of an experiment did.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use affect_examples::{Table, percent};
use affect_metrics::{ConfusionMatrix, McNemar, mcnemar};
use affect_profiles::{Outcome, System};
use anyhow::Result;

/// The paper's best system, which it compares with emotion profiles.
pub const CP15: System = System::ClusterProfile(15);

pub struct Scores {
    emotions: Vec<String>,
    /// For each system, the confusion matrix of each repeat.
    pub confusions: BTreeMap<System, Vec<ConfusionMatrix<String>>>,
}

impl Scores {
    pub fn new(emotions: &[String], repeats: &[Outcome<String>]) -> Result<Self> {
        let mut confusions = BTreeMap::<_, Vec<_>>::new();
        for outcome in repeats {
            for (&system, predicted) in &outcome.predictions {
                let confusion = ConfusionMatrix::with_labels(emotions, &outcome.truth, predicted)?;
                confusions.entry(system).or_default().push(confusion);
            }
        }
        Ok(Self { emotions: emotions.to_vec(), confusions })
    }

    /// A system's mean `score` over the repeats.
    pub fn mean(&self, system: System, score: impl Fn(&ConfusionMatrix<String>) -> f64) -> f64 {
        let repeats = &self.confusions[&system];
        repeats.iter().map(score).sum::<f64>() / repeats.len() as f64
    }

    /// In the form of the paper's Table 1.
    pub fn table(&self, title: String) -> Table {
        let systems = || self.confusions.keys().copied();
        let mut table = Table::new(title, [String::new()].into_iter().chain(systems().map(|it| it.to_string())));
        for (class, emotion) in self.emotions.iter().enumerate() {
            let f_measure = |system| percent(self.mean(system, |confusion| confusion.per_class()[class].f1));
            table.row(format!("F {emotion}"), systems().map(f_measure));
        }
        table.row("mean recall", systems().map(|system| percent(self.mean(system, ConfusionMatrix::mean_recall))));
        table.row("accuracy", systems().map(|system| percent(self.mean(system, ConfusionMatrix::accuracy))));
        if self.confusions[&CP15].len() > 1 {
            let extreme = |pick: fn(f64, f64) -> f64| {
                let accuracies = self.confusions.values().map(|runs| runs.iter().map(ConfusionMatrix::accuracy));
                accuracies.filter_map(move |runs| runs.reduce(pick)).map(percent)
            };
            table.row("  lowest", extreme(f64::min));
            table.row("  highest", extreme(f64::max));
        }
        table
    }
}

/// McNemar's test of CP15 against EP.
pub struct Comparison(pub McNemar);

impl Comparison {
    pub fn new(Outcome { truth, predictions, .. }: &Outcome<String>) -> Result<Self> {
        Ok(Self(mcnemar(truth, &predictions[&CP15], &predictions[&System::EmotionProfile])?))
    }
}

impl Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let McNemar { only_first, only_second, p_value, .. } = self.0;
        let p = if p_value < 0.001 { format!("{p_value:.1e}") } else { format!("{p_value:.3}") };
        write!(f, "{only_first} utterances are right only with CP15 and {only_second} only with EP; p = {p}")
    }
}
