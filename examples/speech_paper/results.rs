//! The outcome of the experiment as sentences, a table and CSV.

use std::collections::BTreeSet;
use std::io;

use affect_examples::{CsvOut, Table};
use affect_profiles::{Outcome, System};
use anyhow::Result;

use crate::scores::{Comparison, Scores};
use crate::utterances::Utterances;

pub struct Results {
    pub utterances: Utterances,
    /// One for each repeat, of which there is at least one. All test the same rows.
    pub outcomes: Vec<Outcome<String>>,
    pub scores: Scores,
    /// The number of groups in which speakers were held out, unless each was alone.
    folds: Option<usize>,
}

impl Results {
    pub fn new(mut utterances: Utterances, outcomes: Vec<Outcome<String>>, folds: Option<usize>) -> Result<Self> {
        let scores = Scores::new(&utterances.emotions, &outcomes)?;
        for (row, (id, label)) in utterances.ids.iter().zip(&utterances.labels).enumerate() {
            if utterances.emotions.contains(label) && outcomes[0].rows.binary_search(&row).is_err() {
                let reason = "from the test, whose speaker has no other utterance to learn from";
                utterances.left_out.entry(reason).or_default().push(id.clone());
            }
        }
        Ok(Self { utterances, outcomes, scores, folds })
    }

    /// What was run on what.
    pub fn summary(&self) -> Vec<String> {
        let Utterances { corpus, features, speakers, emotions, .. } = &self.utterances;
        let ((rows, columns), speakers) = (features.dim(), BTreeSet::from_iter(speakers).len());
        let mut lines = vec![format!("{corpus}: {rows} utterances of {speakers} speakers, with {columns} features")];
        lines.extend(self.utterances.omissions());
        lines.push(format!("Tested {} utterances: {}", self.outcomes[0].rows.len(), emotions.join(", ")));
        if let Some(folds) = self.folds.filter(|&folds| folds < speakers) {
            lines.push(format!("Held the speakers out in {folds} groups, where the paper holds out each alone"));
        }
        lines.push(
            "EP: emotion profiles. CPn: profiles over n clusters. features: a control, with no profile.".to_owned(),
        );
        lines
    }

    /// Our Table 1.
    pub fn table(&self) -> Table {
        let repeats = self.outcomes.len();
        let title = if repeats == 1 { "Table 1 (%)".into() } else { format!("Table 1 (%; mean of {repeats} seeds)") };
        self.scores.table(title)
    }

    /// The test of the paper's central claim. Repeats share their rows, so pooling them would overstate the evidence.
    pub fn significance(&self) -> Result<String> {
        let comparison = Comparison::new(&self.outcomes[0])?;
        let Comparison(test) = comparison;
        let verdict = match (test.p_value < 0.05, test.only_first > test.only_second) {
            (false, _) => "As in the paper, they do not differ",
            (true, false) => "Unlike in the paper, CP15 is worse",
            (true, true) => "Unlike in the paper, CP15 is better",
        };
        let seed = if self.outcomes.len() > 1 { ", on the first seed" } else { "" };
        Ok(format!("McNemar's test of CP15 against EP{seed}: {comparison}. {verdict} at the 0.05 level."))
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
