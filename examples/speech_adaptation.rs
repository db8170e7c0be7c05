//! How much a few labelled utterances of a new speaker help, with the default method and with the speech paper's.
//!
//! Speakers are held out in six folds. Each draw tests one utterance of each of a speaker's emotions, and takes the
//! examples from the rest, so every column has the same test rows. An emotion with too few gives all that it has.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use affect_core::ndarray::Array2;
use affect_core::{Context, Groups, Pipeline, Result, Scaler, Select, prelude::*};
use affect_corpora::{Columns, LabelledRecordings};
use affect_examples::{Bars, Table, percent};
use affect_metrics::{KFold, Split};
use affect_pfa::Pca;
use affect_profiles::{ClusterProfiles, EmotionProfiles, NaiveBayes};
use affect_speech::{Extractor, Recording, SpeechClassifier, SpeechClassifierModel};
use anyhow::Context as _;
use clap::Parser;

const EXAMPLES: [usize; 4] = [0, 1, 3, 10];
const DRAWS: u64 = 20;
const METHODS: [&str; 5] = [
    "Enrolment (the default)",
    "Enrolment with the labels withheld",
    "Naive Bayes on emotion profiles",
    "Naive Bayes on 15 cluster profiles",
    "Naive Bayes on the raw features",
];

/// The right answers of each method with each number of examples.
type Hits = Array2<usize>;

/// Prints accuracy against the number of labelled utterances for each emotion.
#[derive(Parser)]
struct Arguments {
    /// Has the columns `path`, `label` and `speaker`
    table: PathBuf,
}

struct Corpus {
    recordings: Vec<Recording>,
    features: Array2<f64>,
    labels: Vec<String>,
    speakers: Vec<String>,
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    affect_examples::run(|out| {
        let bars = Bars::new();
        let corpus = Corpus::read(&arguments.table, &bars.context())?;
        let folds = KFold::new(6).grouped(&corpus.labels, &Groups::new(&corpus.speakers))?;
        let scored = folds.map(&bars.context(), |split, _| corpus.score(split))?;
        bars.clear();

        let tested: usize = scored.iter().map(|(_, tested)| tested).sum();
        let header = ["Labelled utterances for each emotion".to_owned()]
            .into_iter()
            .chain(EXAMPLES.map(|count| count.to_string()));
        let mut table = Table::new("Accuracy in % on held-out speakers", header);
        for (method, name) in METHODS.iter().enumerate() {
            let hits = |column| scored.iter().map(|(hits, _)| hits[[method, column]]).sum::<usize>();
            table.row(name, (0..EXAMPLES.len()).map(|column| percent(hits(column) as f64 / tested as f64)));
        }
        Ok(write!(out, "{table}")?)
    })
}

impl Corpus {
    fn read(table: &Path, context: &Context<'_>) -> anyhow::Result<Self> {
        let LabelledRecordings { paths, labels, speakers, .. } = LabelledRecordings::read(table, &Columns::new())?;
        let speakers = speakers.context("the table names no speakers")?;
        let files: Vec<_> =
            paths.iter().zip(&speakers).map(|(path, name)| Recording::file(path).speaker(name)).collect();
        let recordings: Vec<_> = Extractor::new().measure_all(&files, context)?.into_iter().collect::<Result<_>>()?;
        let mut values = Vec::new();
        for (recording, path) in recordings.iter().zip(&paths) {
            let features = recording.features().with_context(|| format!("{}: no speech", path.display()))?;
            values.extend(features.iter().map(|&value| f64::from(value)));
        }
        let features = Array2::from_shape_vec((paths.len(), values.len() / paths.len()), values)?;
        Ok(Self { recordings, features, labels, speakers })
    }

    /// The hits on the held-out speakers of `split`, and the number of tests.
    fn score(&self, split: &Split) -> Result<(Hits, usize)> {
        let labels = self.labels.select_rows(&split.train);
        let model = SpeechClassifier::new().fit(&self.recordings.select_rows(&split.train), &labels)?;
        let spaces = self.spaces(&split.train)?;
        let unadapted =
            |space: &Array2<f64>| NaiveBayes::new().fit(&space.select_rows(&split.train), &labels)?.predict(space);
        let unadapted: Vec<_> = spaces.iter().map(unadapted).collect::<Result<_>>()?;

        let (mut hits, mut tested) = (Hits::zeros((METHODS.len(), EXAMPLES.len())), 0);
        for members in Groups::new(&self.speakers.select_rows(&split.test)).members() {
            for seed in 0..DRAWS {
                let mut rows = split.test.select_rows(&members);
                fastrand::Rng::with_seed(seed).shuffle(&mut rows);
                let emotions = Groups::new(&self.labels.select_rows(&rows)).members();
                let test: Vec<usize> = emotions.iter().map(|own| rows[own[0]]).collect();
                tested += test.len();
                for (column, count) in EXAMPLES.into_iter().enumerate() {
                    let known: Vec<usize> =
                        emotions.iter().flat_map(|own| own[1..].iter().take(count)).map(|&at| rows[at]).collect();
                    let mut answers =
                        vec![self.enrolled(&model, &known, &test, true)?, self.enrolled(&model, &known, &test, false)?];
                    for (space, unadapted) in spaces.iter().zip(&unadapted) {
                        answers.push(if count == 0 {
                            unadapted.select_rows(&test)
                        } else {
                            self.personal(space, &known, &test)?
                        });
                    }
                    for (method, answers) in answers.iter().enumerate() {
                        hits[[method, column]] +=
                            test.iter().zip(answers).filter(|&(&row, answer)| self.labels[row] == *answer).count();
                    }
                }
            }
        }
        Ok((hits, tested))
    }

    /// Every row as its emotion profile, its cluster profile and its scaled features, all fitted to the `train` rows.
    fn spaces(&self, train: &[usize]) -> Result<[Array2<f64>; 3]> {
        let all = Scaler::new().fit(&self.features.select_rows(train))?.transform(&self.features)?;
        let known = all.select_rows(train);
        let emotions = EmotionProfiles::new().fit(&known, &self.labels.select_rows(train))?;
        let reduction = Pipeline::new(Pca::new().components(20), Scaler::new());
        let clusters = Pipeline::new(reduction, ClusterProfiles::new().clusters(15)).fit(&known, &())?;
        Ok([emotions.transform(&all)?, clusters.transform(&all)?, all])
    }

    /// The answers to each `test` row by itself, after enrolment with the `known` rows.
    fn enrolled(
        &self,
        model: &SpeechClassifierModel,
        known: &[usize],
        test: &[usize],
        labelled: bool,
    ) -> Result<Vec<String>> {
        let labels: Vec<_> = known.iter().map(|&row| labelled.then(|| self.labels[row].clone())).collect();
        let model = match known {
            [] => model.clone(),
            _ => model.enrol_labelled(&self.recordings.select_rows(known), &labels)?,
        };
        test.iter()
            .map(|&row| Ok(model.classify(&self.recordings[row])?.label().cloned().unwrap_or_default()))
            .collect()
    }

    /// The answers of naive Bayes that knows only this speaker's examples, as in the paper.
    fn personal(&self, space: &Array2<f64>, known: &[usize], test: &[usize]) -> Result<Vec<String>> {
        let bayes = NaiveBayes::new().shrinkage(4.0).fit(&space.select_rows(known), &self.labels.select_rows(known))?;
        bayes.predict(&space.select_rows(test))
    }
}
