//! Prints the emotion of each text on the command line, or of a few built-in ones.

use std::env;
use std::error::Error;
use std::io::{self, Write};

const SAMPLES: [&str; 7] = [
    "Thank you, this made my day!",
    "Third delay this week. This is ridiculous.",
    "I miss her so much 😢",
    "Something is moving in the basement and I'm terrified",
    "Wow, I did not see that coming",
    "The fridge smells disgusting",
    "The meeting starts at ten.",
];

fn main() -> Result<(), Box<dyn Error>> {
    let given = Vec::from_iter(env::args_os().skip(1).map(|text| text.to_string_lossy().into_owned()));
    let texts = match Vec::from_iter(given.iter().map(String::as_str))[..] {
        ["-h" | "--help"] => return Ok(writeln!(io::stdout(), "Usage: quickstart [TEXT]...")?),
        [] => SAMPLES.to_vec(),
        ref texts => texts.to_vec(),
    };
    let model = affect_text::english();
    for text in texts {
        match writeln!(io::stdout(), "{:<16}{text}", model.classify(text)?) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => break,
            written => written?,
        }
    }
    Ok(())
}
