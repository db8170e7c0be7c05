use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use affect_benches::npy;
use affect_core::InstructionSet;
use affect_core::ndarray::{Array1, Array2, Axis, concatenate};
use affect_encoders::{Precision, SpeechEncoder, TextEncoder};
use anyhow::{Context, Result};

use crate::report::timed;

/// Encodes texts or recordings with a pretrained model, and writes their features
#[derive(clap::Args)]
pub struct Arguments {
    /// A Hugging Face name or a folder
    model: PathBuf,
    /// The .npy file to write
    out: PathBuf,
    /// A file with one text to a line
    #[arg(long, required_unless_present = "recordings", conflicts_with = "recordings")]
    texts: Option<PathBuf>,
    /// Files in .npy format, each of float32 samples at 16 kHz
    #[arg(long, num_args = 1..)]
    recordings: Vec<PathBuf>,
    /// The precision of the linear layers [default: the fastest with the instruction set]
    #[arg(long)]
    bits: Option<Bits>,
    /// Encodes one input at a time, as a server would
    #[arg(long)]
    singly: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Bits {
    #[value(name = "8")]
    Eight,
    #[value(name = "16")]
    Sixteen,
}

impl Arguments {
    pub fn run(self, instruction_set: InstructionSet) -> Result<Duration> {
        let precision = match self.bits {
            Some(Bits::Eight) => Precision::EightBits,
            None if instruction_set == InstructionSet::Best => Precision::fastest(),
            _ => Precision::SixteenBits,
        };
        let context = affect_core::Context::new();
        if let Some(path) = &self.texts {
            let contents = fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
            let texts: Vec<_> = contents.lines().collect();
            let encoder = TextEncoder::open_at(&self.model, precision, &context)?.instruction_set(instruction_set);
            self.time(&texts, |texts| encoder.encode(texts))
        } else {
            let read = |path: &PathBuf| npy::read(path).map(|samples: Array1<f32>| samples.to_vec());
            let recordings = self.recordings.iter().map(read).collect::<Result<Vec<_>>>()?;
            let encoder = SpeechEncoder::open_at(&self.model, precision, &context)?.instruction_set(instruction_set);
            self.time(&recordings, |recordings| encoder.encode(recordings))
        }
    }

    fn time<T>(&self, inputs: &[T], encode: impl Fn(&[T]) -> affect_encoders::Result<Array2<f64>>) -> Result<Duration> {
        let calls = if self.singly && !inputs.is_empty() { inputs.chunks(1).collect() } else { vec![inputs] };
        let (parts, elapsed) = timed(|| calls.into_iter().map(encode).collect::<Result<Vec<_>, _>>());
        let parts = parts?;
        npy::write(&self.out, &concatenate(Axis(0), &Vec::from_iter(parts.iter().map(|part| part.view())))?)?;
        Ok(elapsed)
    }
}
