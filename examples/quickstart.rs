//! Prints the emotion of each text on the command line, or of a few built-in ones.

use std::process::ExitCode;

use clap::Parser;

const SAMPLES: [&str; 7] = [
    "Thank you, this made my day!",
    "Third delay this week. This is ridiculous.",
    "I miss her so much 😢",
    "Something is moving in the basement and I'm terrified",
    "Wow, I did not see that coming",
    "The fridge smells disgusting",
    "The meeting starts at ten.",
];

/// Prints the emotion of each text, by the bundled English model. It needs no files and no network.
#[derive(Parser)]
struct Arguments {
    /// The texts, each in quotes
    #[arg(value_name = "TEXT", default_values = SAMPLES, hide_default_value = true, allow_hyphen_values = true)]
    texts: Vec<String>,
}

fn main() -> ExitCode {
    let Arguments { texts } = Arguments::parse();
    affect_examples::run(|out| {
        let model = affect_text::english();
        for text in texts {
            writeln!(out, "{:<16}{text}", model.classify(&text)?)?;
        }
        Ok(())
    })
}
