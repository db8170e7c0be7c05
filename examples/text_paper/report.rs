//! The page that `--report` writes.

use affect_core::Result;
use affect_core::prelude::*;
use affect_examples::Table;
use affect_examples::report::{LineChart, Page};

use crate::experiment::{Experiment, Outcome, Results};
use crate::published::{BY_ALPHA, BY_BETA, SWEPT};
use crate::tables::F1_SCORES;

const MARKED_HEADLINES: usize = 24;

pub fn page(experiment: &Experiment, results: &Results, tables: &[Table]) -> Result<Page> {
    let mut page = Page::new("Word clusters on SemEval-2007");
    page.paragraph(&experiment.description);
    page.paragraph(
        "E is emotion words, U is unigrams and WC is word clusters. P weights them by presence, and D&R by their \
         discrimination and representation degrees.",
    );

    page.heading("WC/D&R in the first repeat");
    let confusion = &results.systems[3].confusions[0];
    page.confusion("Confusion matrix", confusion);
    page.scores("Scores", confusion)?;

    page.heading("The sweep of α and β");
    let unigrams = &results.systems[1];
    page.line_chart(&sweep("WC/P by α, at β = 0.45", "α", &results.by_alpha, BY_ALPHA[0], unigrams));
    page.line_chart(&sweep("WC/P by β, at α = 0.55", "β", &results.by_beta, BY_BETA[0], unigrams));

    page.heading("Telling words");
    page.paragraph(
        "Test headlines of the first fold, under the answer of WC/D&R. Blue words speak for it, and orange against.",
    );
    mark_headlines(&mut page, experiment)?;

    page.heading("Tables");
    tables.iter().for_each(|table| page.table(table));
    Ok(page)
}

fn sweep(title: &str, parameter: &str, outcomes: &[Outcome], published: [f64; 6], unigrams: &Outcome) -> LineChart {
    let (name, score) = F1_SCORES[0];
    LineChart::new(title, parameter, &format!("{name} (%)"))
        .series("ours", SWEPT.into_iter().zip(outcomes.iter().map(|outcome| 100.0 * outcome.mean(score))))
        .series("paper", SWEPT.into_iter().zip(published.map(|figure| 100.0 * figure)))
        .level("our U/P", 100.0 * unigrams.mean(score))
}

fn mark_headlines(page: &mut Page, experiment: &Experiment) -> Result<()> {
    let Some(split) = experiment.folds.splits().next() else { return Ok(()) };
    let model = experiment.fit(&experiment.best_system(), &split)?;
    for &row in split.test.iter().step_by(split.test.len().div_ceil(MARKED_HEADLINES)) {
        let (text, label) = (&experiment.headlines.texts[row], &experiment.headlines.labels[row]);
        let class = model.classes().best(model.scores(&[text])?.row(0));
        // Most words lower every score, so a word tells by how far it favours the answer over the other classes.
        let marks = model
            .explain(text)?
            .into_iter()
            .map(|word| (word.place, word.scores[class] - word.scores.iter().sum::<f64>() / word.scores.len() as f64));
        page.marked_text(&format!("{}, labelled {label}", model.classes()[class]), text, marks);
    }
    Ok(())
}
