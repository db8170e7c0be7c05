//! Runs one kernel through the public API, so that a peer can be timed on the same file.

#![expect(clippy::print_stdout, clippy::print_stderr, reason = "this is a program")]

mod cross_validate;
mod dense;
#[cfg(feature = "encoders")]
mod encode;
mod glr;
mod linear;
mod rbf;
mod report;
mod tracks;
mod word_clusters;
mod wordnet;

use std::process::ExitCode;
use std::time::Duration;

use affect_core::InstructionSet;
use anyhow::Result;
use clap::{Parser, Subcommand, ValueEnum};

/// Runs one kernel on a file. The last line of output is the seconds of computation, without reading and writing.
#[derive(Parser)]
#[command(name = "kernel")]
struct Arguments {
    /// The widest vector instructions to use
    #[arg(long, global = true, default_value = "best")]
    instruction_set: Instructions,
    #[command(subcommand)]
    kernel: Kernel,
}

#[derive(Subcommand)]
enum Kernel {
    CrossValidate(cross_validate::Arguments),
    Dense(dense::Arguments),
    #[cfg(feature = "encoders")]
    Encode(encode::Arguments),
    Glr(glr::Arguments),
    Tracks(tracks::Arguments),
    WordClusters(word_clusters::Arguments),
    #[command(subcommand)]
    Wordnet(wordnet::Arguments),
    Linear(linear::Arguments),
    Rbf(rbf::Arguments),
}

impl Kernel {
    fn run(self, instruction_set: InstructionSet) -> Result<Duration> {
        match self {
            Self::CrossValidate(arguments) => arguments.run(instruction_set),
            Self::Dense(arguments) => arguments.run(),
            #[cfg(feature = "encoders")]
            Self::Encode(arguments) => arguments.run(instruction_set),
            Self::Glr(arguments) => arguments.run(instruction_set),
            Self::Tracks(arguments) => arguments.run(instruction_set),
            Self::WordClusters(arguments) => arguments.run(),
            Self::Wordnet(arguments) => arguments.run(),
            Self::Linear(arguments) => arguments.run(instruction_set),
            Self::Rbf(arguments) => arguments.run(instruction_set),
        }
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum Instructions {
    Best,
    Avx2,
    Portable,
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let instruction_set = match arguments.instruction_set {
        Instructions::Best => InstructionSet::Best,
        Instructions::Avx2 => InstructionSet::Avx2,
        Instructions::Portable => InstructionSet::Portable,
    };
    match arguments.kernel.run(instruction_set) {
        Ok(elapsed) => {
            println!("{:.9}", elapsed.as_secs_f64());
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
