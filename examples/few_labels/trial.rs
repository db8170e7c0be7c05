//! One draw: which rows are tested, which get labels, and how each way of learning scores.

use std::fmt::{self, Display};

use affect_core::{Context, Emotion, Groups, Prediction, Select, prelude::*};
use affect_metrics::ConfusionMatrix;
use anyhow::{Context as _, Result, ensure};
use clap::ValueEnum;

use crate::corpus::{Corpus, Medium};

/// The rows that are suggested at a time.
const ROUND: usize = 40;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Way {
    /// No labels: the likeliest of the ready model's emotions that the table has
    Ready,
    /// Random labels
    Random,
    /// Those labels, under names that are no emotion's
    Renamed,
    /// Those labels as corrections of the ready model
    Corrected,
    /// Those labels, and the other rows unlabelled
    Unlabelled,
    /// The same without cluster profiles
    NoClusters,
    /// The same with no speakers named
    NoSpeakers,
    /// Unlabelled rows of which nine tenths are of one class
    Lopsided,
    /// The unlabelled rows of `--other`
    OtherSource,
    /// The labels that `suggest` asks for, 40 at a time and starting from none
    Suggested,
}

impl Display for Way {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.to_possible_value().ok_or(fmt::Error)?.get_name())
    }
}

pub struct Trial<'a, M: Medium> {
    corpus: &'a Corpus<M>,
    other: Option<&'a [M::Row]>,
    per_class: bool,
    seed: u64,
    tested: Vec<usize>,
    /// The other rows, in random order.
    pool: Vec<usize>,
}

impl<'a, M: Medium> Trial<'a, M> {
    pub fn new(corpus: &'a Corpus<M>, other: Option<&'a [M::Row]>, per_class: bool, seed: u64) -> Result<Self> {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut groups = corpus.groups.members();
        ensure!(groups.len() >= 3, "it takes three texts or speakers to test on a third of them");
        rng.shuffle(&mut groups);
        let (tested, rest) = groups.split_at(groups.len() / 3);
        let mut pool = rest.concat();
        rng.shuffle(&mut pool);
        Ok(Self { corpus, other, per_class, seed, tested: tested.concat(), pool })
    }

    /// The score with each of these `counts` of labels, which rise.
    pub fn scores(&self, way: Way, counts: &[usize]) -> Result<Vec<f64>> {
        match way {
            Way::Ready => Ok(vec![self.forced(&M::ready(&self.corpus.rows.select_rows(&self.tested))?)?; counts.len()]),
            Way::Suggested => self.suggested(counts),
            _ => counts.iter().map(|&count| self.random(way, count)).collect(),
        }
    }

    fn random(&self, way: Way, count: usize) -> Result<f64> {
        let classes = self.by_class(&self.pool);
        let least = if self.per_class { count } else { 1 };
        let mut labelled = Vec::from_iter(classes.iter().flat_map(|rows| rows.iter().take(least)).copied());
        labelled.extend(self.without(&labelled).into_iter().take(count.saturating_sub(labelled.len())));
        let rest = self.without(&labelled);

        let mut rows = self.grouped(&labelled);
        let mut labels = self.corpus.labels.select_rows(&labelled);
        let mut unlabelled = Vec::new();
        match way {
            Way::Corrected => {
                let emotions: Vec<Emotion> = labels.iter().map(|label| label.parse()).collect::<Result<_, _>>()?;
                let answers = self.answers(&M::correct(&rows, &emotions)?)?;
                // The model has its own names for the emotions.
                let spelt =
                    |name: &String| labels.iter().find(|label| label.parse().ok() == Emotion::of_label(name)).cloned();
                return self.score_labels(answers.iter().map(|answer| spelt(answer.label()?)).collect());
            }
            Way::Renamed => labels = labels.iter().map(|label| format!("#{label}")).collect(),
            Way::Unlabelled | Way::NoClusters => unlabelled = self.grouped(&rest),
            Way::NoSpeakers => {
                rows = self.corpus.rows.select_rows(&labelled);
                unlabelled = self.corpus.rows.select_rows(&rest);
            }
            Way::Lopsided => unlabelled = self.grouped(&self.lopsided(&rest)),
            Way::OtherSource => unlabelled = self.other.context("--other is missing")?.to_vec(),
            _ => {}
        }
        self.score(&M::fit(&rows, &labels, &unlabelled, way != Way::NoClusters)?)
    }

    fn suggested(&self, counts: &[usize]) -> Result<Vec<f64>> {
        let classes = if self.per_class { self.by_class(&self.pool).len() } else { 1 };
        let mut labelled = Vec::new();
        let mut model = None;
        let mut scores = Vec::new();
        for count in counts.iter().map(|count| count * classes) {
            while labelled.len() < count {
                let rest = self.without(&labelled);
                let chosen = M::suggest(model.as_ref(), &self.grouped(&rest), ROUND.min(count - labelled.len()))?;
                ensure!(!chosen.is_empty(), "the table has fewer than {count} rows to label");
                labelled.extend(rest.select_rows(&chosen));
                model = Some(M::fit(&self.grouped(&labelled), &self.corpus.labels.select_rows(&labelled), &[], true)?);
            }
            scores.push(self.score(model.as_ref().context("there is no model without labels")?)?);
        }
        Ok(scores)
    }

    /// All `rows` of one class, another in each draw, and a ninth as many of the others.
    fn lopsided(&self, rows: &[usize]) -> Vec<usize> {
        let classes = self.by_class(rows);
        let Some(most) = classes.get(self.seed as usize % classes.len().max(1)) else { return Vec::new() };
        let others = rows.iter().filter(|&&row| self.corpus.labels[row] != self.corpus.labels[most[0]]);
        most.iter().chain(others.take(most.len() / 9)).copied().collect()
    }

    fn by_class(&self, rows: &[usize]) -> Vec<Vec<usize>> {
        let classes = Groups::new(&self.corpus.labels.select_rows(rows)).members();
        classes.iter().map(|members| rows.select_rows(members)).collect()
    }

    fn without(&self, labelled: &[usize]) -> Vec<usize> {
        self.pool.iter().copied().filter(|row| !labelled.contains(row)).collect()
    }

    fn grouped(&self, rows: &[usize]) -> Vec<M::Row> {
        rows.iter().map(|&row| M::in_group(&self.corpus.rows[row], self.corpus.groups.ids()[row])).collect()
    }

    fn answers(&self, model: &M::Model) -> Result<Vec<Prediction>> {
        Ok(model.recognise(&self.corpus.rows.select_rows(&self.tested), &Context::new())?)
    }

    fn score(&self, model: &M::Model) -> Result<f64> {
        let label = |prediction: &Prediction| Some(prediction.label()?.trim_start_matches('#').to_owned());
        self.score_labels(self.answers(model)?.iter().map(label).collect())
    }

    /// The score of the likeliest emotions that the table has a class for.
    fn forced<L: fmt::Debug>(&self, predictions: &[Prediction<L>]) -> Result<f64> {
        let classes = Vec::from_iter(self.by_class(&self.pool).iter().map(|rows| &self.corpus.labels[rows[0]]));
        let class_of = |emotion| classes.iter().find(|&class| Emotion::of_label(class) == Emotion::of_label(emotion));
        let likeliest = |prediction| {
            let shared = Prediction::probabilities(prediction).filter_map(|(emotion, p)| Some((class_of(emotion)?, p)));
            shared.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(&class, _)| class.clone())
        };
        self.score_labels(predictions.iter().map(likeliest).collect())
    }

    fn score_labels(&self, labels: Vec<Option<String>>) -> Result<f64> {
        Ok(M::score(&ConfusionMatrix::new(&self.corpus.labels.select_rows(&self.tested), &labels)?))
    }
}
