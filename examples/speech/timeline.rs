use std::io::{self, Read, Write};
use std::path::PathBuf;

use affect_examples::{Bars, CsvOut, warn};
use affect_speech::{AudioReader, SAMPLE_RATE, Segment};
use anyhow::{Result, bail};

use crate::options::ModelOptions;
use crate::predict::{answer_columns, write_answer};

/// The bytes of standard input that are taken at a time: 64 ms at 16 kHz.
const LIVE_BYTES: u64 = 2_048;

/// Splits long or live audio at its pauses, and writes the time and emotion of each utterance as CSV
#[derive(clap::Args)]
pub struct Timeline {
    #[command(flatten)]
    model: ModelOptions,
    /// An audio file of any length, or `-` for one channel of 16-bit little-endian samples on standard input
    audio: PathBuf,
    /// The sample rate of standard input
    #[arg(long, value_name = "HZ", required_if_eq("audio", "-"))]
    rate: Option<u32>,
    /// The quiet time that ends an utterance [default: 0.4]
    #[arg(long, value_name = "SECONDS")]
    pause: Option<f64>,
}

impl Timeline {
    pub fn run(self, out: &mut dyn Write) -> Result<()> {
        let model = self.model.load(None, &Bars::new())?;
        let chunks: Box<dyn Iterator<Item = Result<Vec<f32>>>> = match self.rate {
            Some(_) if self.audio.as_os_str() == "-" => Box::new(std::iter::from_fn(|| live_chunk().transpose())),
            Some(_) => bail!("--rate is for standard input; a file states its own rate"),
            None => Box::new(AudioReader::open(&self.audio)?.map(|chunk| Ok(chunk?))),
        };
        let mut timeline = model.timeline(self.rate.unwrap_or(SAMPLE_RATE))?;
        if let Some(seconds) = self.pause {
            timeline = timeline.pause(seconds)?;
        }

        let mut csv = CsvOut::new(out, [vec!["start_s".into(), "end_s".into()], answer_columns(&model)].concat())?;
        let mut count = 0;
        for chunk in chunks {
            count += write(&mut csv, &timeline.push(&chunk?)?)?;
        }
        if count + write(&mut csv, &timeline.finish()?)? == 0 {
            warn(format_args!("{}: no speech", self.audio.display()));
        }
        Ok(())
    }
}

fn live_chunk() -> Result<Option<Vec<f32>>> {
    let mut bytes = Vec::new();
    io::stdin().take(LIVE_BYTES).read_to_end(&mut bytes)?;
    let samples = bytes.as_chunks().0.iter().map(|&pair| f32::from(i16::from_le_bytes(pair)) / 32_768.0);
    Ok((!bytes.is_empty()).then(|| samples.collect()))
}

/// Writes `segments` at once, for a reader who follows live audio, and returns their number.
fn write(csv: &mut CsvOut<impl Write>, segments: &[Segment]) -> io::Result<usize> {
    for segment in segments {
        [segment.start, segment.end].iter().try_for_each(|seconds| csv.number(format_args!("{seconds:.2}")))?;
        write_answer(csv, &segment.prediction)?;
        csv.end_row()?;
    }
    csv.flush()?;
    Ok(segments.len())
}
