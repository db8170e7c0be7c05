//! Trains, applies and evaluates text models on a user's own tables.

mod data;
mod evaluate;
mod judged;
mod model;
mod predict;
mod suggest;
mod summary;
mod train;

use std::process::ExitCode;

use clap::Parser;

/// Recognises emotion, or any labels of your own, in a table of texts (CSV, TSV, JSON Lines or a workbook).
#[derive(Parser)]
#[command(name = "text")]
enum Command {
    Train(train::Train),
    Predict(predict::Predict),
    Evaluate(evaluate::Evaluate),
    Suggest(suggest::Suggest),
}

fn main() -> ExitCode {
    let command = Command::parse();
    affect_examples::run(|out| match command {
        Command::Train(train) => train.run(out),
        Command::Predict(predict) => predict.run(out),
        Command::Evaluate(evaluate) => evaluate.run(out),
        Command::Suggest(suggest) => suggest.run(out),
    })
}
