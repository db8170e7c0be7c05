//! Our results in the paper's tables, beside its figures.

use affect_core::Result;
use affect_corpora::semeval::EMOTIONS;
use affect_examples::{Table, percent};
use affect_metrics::{ConfusionMatrix, mcnemar};

use crate::experiment::{Experiment, Outcome, Results};
use crate::published;

pub type Score = fn(&ConfusionMatrix<String>) -> f64;

/// With one answer for every headline, micro-F1 is the accuracy.
pub const F1_SCORES: [(&str, Score); 2] =
    [("micro-F1", ConfusionMatrix::accuracy), ("macro-F1", ConfusionMatrix::macro_f1)];

pub fn all(experiment: &Experiment, results: &Results) -> Result<Vec<Table>> {
    let labels = &experiment.headlines.labels;
    Ok(vec![
        class_sizes(labels),
        sweep("Table 2. WC/P by α, at β = 0.45", "α", &results.by_alpha, published::BY_ALPHA),
        sweep("Table 3. WC/P by β, at α = 0.55", "β", &results.by_beta, published::BY_BETA),
        systems(&results.systems),
        per_emotion(&results.systems),
        variants(&results.variants),
        gains(labels, results)?,
        earlier_systems(),
    ])
}

fn header<'a>(corner: &'a str, outcomes: &'a [Outcome]) -> impl Iterator<Item = &'a str> {
    [corner].into_iter().chain(outcomes.iter().map(|outcome| outcome.name.as_str()))
}

fn class_sizes(labels: &[String]) -> Table {
    let mut table = Table::new("Table 1. Headlines of each emotion", [""].into_iter().chain(EMOTIONS));
    table.row("ours", EMOTIONS.map(|emotion| labels.iter().filter(|&label| label == emotion).count()));
    table.row("paper", published::CLASS_SIZES);
    table
}

fn sweep(title: &str, parameter: &str, outcomes: &[Outcome], published: [[f64; 6]; 2]) -> Table {
    let mut table = Table::new(title, header(parameter, outcomes));
    for ((name, score), published) in F1_SCORES.into_iter().zip(published) {
        table.row(name, outcomes.iter().map(|outcome| percent(outcome.mean(score))));
        table.row(format!("paper's {name}"), published.map(percent));
    }
    table.row("features", outcomes.iter().map(|outcome| outcome.features.round()));
    table
}

fn systems(outcomes: &[Outcome]) -> Table {
    let scores: [(&str, Score); 4] = [
        F1_SCORES[0],
        ("macro-P", |confusion| confusion.macro_average().precision),
        ("macro-R", |confusion| confusion.macro_average().recall),
        F1_SCORES[1],
    ];
    let mut table = Table::new("Table 4. Features and weighting schemes", header("", outcomes));
    for ((name, score), published) in scores.into_iter().zip(published::SYSTEMS) {
        table.row(name, outcomes.iter().map(|outcome| percent(outcome.mean(score))));
        table.row(format!("paper's {name}"), published.map(|figure| format!("{figure:.2}")));
    }
    table.row("features", outcomes.iter().map(|outcome| outcome.features.round()));
    table.row("headlines with none", outcomes.iter().map(|outcome| percent(outcome.empty)));
    table
}

fn per_emotion(outcomes: &[Outcome]) -> Table {
    let mut table = Table::new("F1 of each emotion", header("", outcomes));
    for (class, emotion) in EMOTIONS.into_iter().enumerate() {
        table.row(emotion, outcomes.iter().map(|outcome| percent(outcome.mean(|matrix| matrix.per_class()[class].f1))));
    }
    table
}

fn variants(outcomes: &[Outcome]) -> Table {
    let mut table = Table::new("Other readings and weightings", ["", "micro-F1", "macro-F1", "features"]);
    for outcome in outcomes {
        let scores = F1_SCORES.map(|(_, score)| percent(outcome.mean(score)));
        table.row(&outcome.name, scores.into_iter().chain([outcome.features.round().to_string()]));
    }
    table
}

/// The paper's claims: clusters beat unigrams, and its weighting beats presence.
fn gains(labels: &[String], results: &Results) -> Result<Table> {
    let (unigrams, presence, degrees) = (&results.systems[1], &results.systems[2], &results.systems[3]);
    let mut table = Table::new("Gains in micro-F1", ["", "points", "repeats with McNemar's p < 0.05"]);
    for (new, old) in [(presence, unigrams), (degrees, presence), (degrees, unigrams), (degrees, &results.variants[0])]
    {
        let mut significant = 0;
        for (first, second) in new.answers.iter().zip(&old.answers) {
            significant += usize::from(mcnemar(labels, first, second)?.p_value < 0.05);
        }
        let gain = 100.0 * (new.mean(ConfusionMatrix::accuracy) - old.mean(ConfusionMatrix::accuracy));
        let cells = [format!("{gain:+.2}"), format!("{significant} of {}", new.answers.len())];
        table.row(format!("{} over {}", new.name, old.name), cells);
    }
    Ok(table)
}

fn earlier_systems() -> Table {
    let title = "Table 5, as published. These systems answered yes or no for each emotion, which is another task";
    let mut table = Table::new(title, ["", "macro-P", "macro-R", "macro-F1"]);
    for (name, figures) in published::EARLIER {
        table.row(name, figures.map(|figure| format!("{figure:.2}")));
    }
    table
}
