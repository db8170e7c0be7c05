//! Emotion in your own recordings: apply the ready model or train one, test it, adapt it, or follow long audio.

mod adapt;
mod enrol;
mod evaluate;
mod features;
mod inputs;
mod options;
mod predict;
mod suggest;
mod timeline;
mod train;
mod trainer;

use std::process::ExitCode;

use clap::Parser;

/// Recognises emotion in speech.
///
/// A TABLE is CSV, TSV, JSON Lines or a workbook, or `-` for standard input. It has the columns `path`, `label` and, if
/// known, `speaker`. Paths are relative to the table. Audio is WAV, FLAC, MP3, Ogg, WebM, MP4, AIFF or CAF.
#[derive(Parser)]
#[command(name = "speech", version)]
enum Command {
    Train(train::Train),
    Predict(predict::Predict),
    Evaluate(evaluate::Evaluate),
    Suggest(suggest::Suggest),
    #[command(alias = "enroll")]
    Enrol(enrol::Enrol),
    Adapt(adapt::Adapt),
    Features(features::Export),
    Timeline(timeline::Timeline),
}

fn main() -> ExitCode {
    let command = Command::parse();
    affect_examples::run(|out| match command {
        Command::Train(train) => train.run(out),
        Command::Predict(predict) => predict.run(out),
        Command::Evaluate(evaluate) => evaluate.run(out),
        Command::Suggest(suggest) => suggest.run(out),
        Command::Enrol(enrol) => enrol.run(out),
        Command::Adapt(adapt) => adapt.run(out),
        Command::Features(features) => features.run(out),
        Command::Timeline(timeline) => timeline.run(out),
    })
}
