//! Prints what a native build says of each argument, a `.wav` file or a text, as a line of JSON.

use std::error::Error;
use std::io::{Write, stdout};

use affect_speech::Recording;

fn main() -> Result<(), Box<dyn Error>> {
    for argument in std::env::args().skip(1) {
        let prediction = if argument.ends_with(".wav") {
            affect_speech::ready().classify(&Recording::file(argument))?
        } else {
            affect_text::english().classify(&argument)?
        };
        writeln!(stdout(), "{}", serde_json::to_string(&prediction)?)?;
    }
    Ok(())
}
