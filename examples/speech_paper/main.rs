//! Reruns Table 1 of Mower, Han, Lee and Narayanan (Interspeech 2010). See `docs/speech-paper.md`.

mod entries;
mod meter;
mod published;
mod report;
mod results;
mod scores;
mod utterances;
mod variant;
mod voice;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use affect_ahc_glr::Ward;
use affect_core::{Context, Groups, Pipeline, Scaler};
use affect_corpora::Columns;
use affect_examples::{Bars, check_results, run, warn};
use affect_pfa::Pca;
use affect_profiles::{Agglomerative, Outcome, Pfa, Protocol};
use anyhow::Result;
use clap::Parser;
use clap::builder::RangedU64ValueParser;

use crate::results::Results;
use crate::utterances::Utterances;
use crate::variant::Variant;

/// The emotions that the paper tests.
const EMOTIONS: [&str; 4] = ["angry", "happy", "neutral", "sad"];

/// With ten starts of k-means, the seed moves CP15's accuracy on EmoDB by 11 points; with these, by 4.
const PFA_RESTARTS: usize = 100;

/// Compares cluster profiles with emotion profiles, as in "A Cluster-Profile Representation of Emotion Using
/// Agglomerative Hierarchical Clustering" (Mower, Han, Lee and Narayanan, 2010).
#[derive(Debug, Parser)]
#[command(name = "speech_paper")]
struct Arguments {
    /// An EmoDB, RAVDESS, CREMA-D or IEMOCAP folder, a table of path, label and speaker, or a table of id, speaker,
    /// label and features
    corpus: PathBuf,
    /// Add the features of this table, whose id is the audio file's stem
    #[arg(long, value_name = "TABLE")]
    face: Option<PathBuf>,
    /// The emotions to test [default: angry,happy,neutral,sad, or all labels if the corpus lacks one of those]
    #[arg(long, value_name = "A,B,…", value_delimiter = ',')]
    classes: Vec<String>,
    /// Write each system's predictions as CSV
    #[arg(long, value_name = "FILE")]
    predictions: Option<PathBuf>,
    /// Write the results, with pictures, as one HTML page
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    /// The seed of feature selection
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Run this many times, with successive seeds
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..=100))]
    repeats: u64,
    /// Cluster by Ward's criterion instead of the likelihood ratio, as a control
    #[arg(long)]
    ward: bool,
    /// Hold the speakers out in this many groups, which is quicker on a large corpus [default: each alone]
    #[arg(long, value_parser = RangedU64ValueParser::<usize>::new().range(2..))]
    folds: Option<usize>,
    /// Leave out our variant, which takes most of the time
    #[arg(long)]
    paper_only: bool,
    /// Describe the audio with this Whisper model instead of the paper's features (needs `--features encoders`)
    #[arg(long, value_name = "NAME_OR_FOLDER", conflicts_with_all = ["seed", "repeats"])]
    encoder: Option<PathBuf>,

    /// Measure these pairs of markers: a region and two markers on each line
    #[arg(long, value_name = "FILE", help_heading = "IEMOCAP")]
    marker_pairs: Option<PathBuf>,
    /// Use the audio alone, and so both actors' turns
    #[arg(long, conflicts_with = "marker_pairs", help_heading = "IEMOCAP")]
    no_markers: bool,
    /// Keep "excited" apart from "happy"
    #[arg(long, help_heading = "IEMOCAP")]
    separate_excited: bool,

    /// The column of ids, in the corpus's table and in the face's
    #[arg(long, value_name = "NAME", default_value = "id", help_heading = "Tables")]
    id_column: String,
    /// The column of audio files, which makes the table one of recordings [default: path, if there are no features]
    #[arg(long, value_name = "NAME", help_heading = "Tables")]
    path_column: Option<String>,
    /// The column of speakers
    #[arg(long, value_name = "NAME", default_value = "speaker", help_heading = "Tables")]
    speaker_column: String,
    /// The column of labels
    #[arg(long, value_name = "NAME", default_value = "label", help_heading = "Tables")]
    label_column: String,
}

impl Arguments {
    fn columns(&self) -> Columns {
        Columns::new().id(&self.id_column).speaker(&self.speaker_column).label(&self.label_column)
    }

    /// What the paper's recipe and our variant share.
    fn protocol(&self) -> Protocol {
        let mut protocol = Protocol::new();
        if self.ward {
            protocol = protocol.clustering(Agglomerative::new().linkage(Ward));
        }
        if let Some(folds) = self.folds {
            protocol = protocol.folds(folds);
        }
        protocol
    }
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    run(|out| reproduce(&arguments, out))
}

fn reproduce(arguments: &Arguments, out: &mut dyn Write) -> Result<()> {
    check_results(arguments.report.as_deref(), arguments.predictions.as_deref())?;
    let bars = Bars::new();
    let utterances = Utterances::load(arguments, &bars.context())?;
    let seeds = (0..arguments.repeats).map(|repeat| arguments.seed.wrapping_add(repeat));
    let outcomes =
        seeds.map(|seed| experiment(arguments, &utterances, seed, &bars.context())).collect::<Result<_>>()?;
    let has_variant = !arguments.paper_only && !utterances.audio.is_empty();
    let variant = has_variant.then(|| Variant::run(arguments.protocol(), &utterances, &bars.context())).transpose();
    bars.clear();
    // The ready model refuses some audio that the paper's features take, and that must not cost the paper's results.
    let variant = variant.inspect_err(|error| warn(format_args!("our variant was not run: {error}"))).unwrap_or(None);

    // The files come first, so that a closed pipe cannot cost them.
    let results = Results::new(utterances, outcomes, arguments.folds)?;
    if let Some(path) = &arguments.predictions {
        results.predictions()?.save(path)?;
    }
    if let Some(path) = &arguments.report {
        report::page(&results, variant.as_ref())?.save(path)?;
    }
    writeln!(out, "{}\n", results.summary().join("\n"))?;
    writeln!(out, "{}\n{}", results.table(), published::table())?;
    writeln!(out, "{}", results.significance()?)?;
    if let Some(Variant { summary, table, significance }) = variant {
        writeln!(out, "\n{}\n{}\n\n{table}\n{significance}", variant::HEADING, summary.join("\n"))?;
    }
    Ok(())
}

fn experiment(arguments: &Arguments, data: &Utterances, seed: u64, context: &Context<'_>) -> Result<Outcome<String>> {
    let protocol = arguments.protocol();
    let (x, labels, speakers, emotions) = (&data.features, &data.labels, &Groups::new(&data.speakers), &data.emotions);
    let outcome = if arguments.encoder.is_some() {
        // An encoder spreads what it hears over thousands of columns, so any 20 of them hold little of it.
        let components = Pipeline::new(Pca::new().components(20), Scaler::new());
        protocol.selection(components).run_with(x, labels, speakers, emotions, context)
    } else {
        protocol
            .selection(Pfa::new().restarts(PFA_RESTARTS).seed(seed))
            .run_with(x, labels, speakers, emotions, context)
    };
    Ok(outcome?)
}
