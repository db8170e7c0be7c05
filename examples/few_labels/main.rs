//! Measures the score against the number of labels, with and without each aid.

mod corpus;
mod trial;

use std::path::PathBuf;
use std::process::ExitCode;

use affect_examples::report::{LineChart, Page};
use affect_examples::{Bars, Table, check_results};
use anyhow::{Result, ensure};
use clap::{Parser, ValueEnum};
use rayon::prelude::*;

use corpus::{Medium, Speech, Text};
use trial::{Trial, Way};

/// Prints macro-F1 (text) or mean recall (speech) against the number of labels
///
/// Each draw tests on a third of the texts, or on the recordings of a third of the speakers, each heard alone. The
/// labelled and the unlabelled rows come from the rest.
#[derive(Parser)]
struct Arguments {
    kind: Kind,
    /// Has the columns `text` and `label`, or `path`, `label` and `speaker`
    table: PathBuf,
    /// The numbers of labelled rows. Random ones hold each class at least once
    #[arg(long, value_delimiter = ',', default_value = "40,80,120,200,300")]
    labels: Vec<usize>,
    /// Takes those numbers of rows from each class instead
    #[arg(long)]
    per_class: bool,
    /// What to compare
    #[arg(long, value_delimiter = ',', default_value = "ready,random,unlabelled,suggested")]
    ways: Vec<Way>,
    /// The unlabelled rows of the way `other-source`
    #[arg(long, value_name = "TABLE", required_if_eq("ways", "other-source"))]
    other: Option<PathBuf>,
    /// The draws to take the mean of
    #[arg(long, default_value_t = 8)]
    draws: u64,
    /// Draws the curves on an HTML page
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Kind {
    Text,
    Speech,
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    affect_examples::run(|out| {
        check_results(arguments.report.as_deref(), None)?;
        let table = match arguments.kind {
            Kind::Text => arguments.measure::<Text>()?,
            Kind::Speech => arguments.measure::<Speech>()?,
        };
        Ok(write!(out, "{table}")?)
    })
}

impl Arguments {
    fn measure<M: Medium>(&self) -> Result<Table> {
        ensure!(self.draws > 0, "--draws must be at least 1");
        ensure!(self.labels.is_sorted(), "--labels must be in rising order");
        let bars = Bars::new();
        let corpus = M::read(&self.table, &bars.context())?;
        let other = self.other.as_ref().map(|table| M::read_unlabelled(table, &bars.context())).transpose()?;

        let axis = if self.per_class { "labels a class" } else { "labels" };
        let title = format!("{}: {} in %, mean of {} draws", self.table.display(), M::SCORE, self.draws);
        let mut table =
            Table::new(&title, [axis.to_owned()].into_iter().chain(self.labels.iter().map(usize::to_string)));
        let mut chart = LineChart::new(&title, axis, M::SCORE);
        let counter = bars.context().counter("draws", self.ways.len() * self.draws as usize);
        for &way in &self.ways {
            let draw = |seed| {
                let scores = Trial::new(&corpus, other.as_deref(), self.per_class, seed)?.scores(way, &self.labels)?;
                counter.add(1)?;
                Ok(scores)
            };
            let draws: Vec<Vec<f64>> = (0..self.draws).into_par_iter().map(draw).collect::<Result<_>>()?;
            let mean = |at: usize| 100.0 * draws.iter().map(|scores| scores[at]).sum::<f64>() / draws.len() as f64;
            let means = Vec::from_iter((0..self.labels.len()).map(mean));
            table.row(way, means.iter().map(|mean| format!("{mean:.1}")));
            chart = chart.series(&way.to_string(), self.labels.iter().map(|&count| count as f64).zip(means));
        }
        bars.clear();

        if let Some(path) = &self.report {
            let mut page = Page::new("Score against labels");
            page.line_chart(&chart);
            page.table(&table);
            page.save(path)?;
        }
        Ok(table)
    }
}
