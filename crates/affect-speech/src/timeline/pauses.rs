//! Splits a stream at its pauses.
//!
//! What is quiet is judged against the audio since the last split, never against full scale, so gain and steady
//! background noise do not matter. Every decision falls at the end of a 10 ms block, wherever a chunk ends.

use affect_signal::SAMPLE_RATE;

/// The samples in a block. The other lengths here are in blocks.
const BLOCK: usize = SAMPLE_RATE as usize / 100;

const DEFAULT_PAUSE: usize = 40;
const LONGEST: usize = 1_000;

/// An utterance under this length waits longer for more.
const BRIEF: usize = 100;

/// The quiet kept at each end of an utterance, where soft consonants lie.
const MARGIN: usize = 10;

/// Power is averaged over this many blocks, which evens out the flutter of noise.
const SMOOTHING: usize = 4;

/// As shares of the peak power: anything under −30 dB is quiet, and nothing over −10 dB is.
const ALWAYS_QUIET: f32 = 1e-3;
const NEVER_QUIET: f32 = 0.1;

/// In between, quiet is up to 7 dB over the background, which is the least power of the last three seconds.
const BACKGROUND_FACTOR: f32 = 5.0;
const BACKGROUND_SPAN: usize = 300;

/// A stretch of sound between two pauses.
#[derive(Debug, PartialEq)]
pub struct Utterance {
    /// The position of its first sample in the stream.
    pub start: u64,
    pub samples: Vec<f32>,
}

pub struct Splitter {
    pause: usize,
    /// The position in the stream of the first pending sample.
    start: u64,
    pending: Vec<f32>,
    /// The smoothed power of each whole block of `pending`.
    powers: Vec<f32>,
    /// The variances of the latest blocks.
    recent: [f32; SMOOTHING],
}

impl Splitter {
    pub fn new() -> Self {
        Self { pause: DEFAULT_PAUSE, start: 0, pending: Vec::new(), powers: Vec::new(), recent: [0.0; SMOOTHING] }
    }

    pub fn set_pause(&mut self, seconds: f64) {
        self.pause = (seconds * f64::from(SAMPLE_RATE) / BLOCK as f64).round() as usize;
    }

    /// Takes the next `samples`, and returns the utterances that they complete.
    pub fn push(&mut self, samples: &[f32]) -> Vec<Utterance> {
        self.pending.extend(samples);
        let mut utterances = Vec::new();
        while let Some(block) = self.pending.get(self.powers.len() * BLOCK..).and_then(<[f32]>::first_chunk) {
            if self.start == 0 && self.powers.is_empty() {
                self.recent.fill(variance(block));
            }
            self.recent.rotate_left(1);
            self.recent[SMOOTHING - 1] = variance(block);
            self.powers.push(self.recent.iter().sum());
            utterances.extend(self.split());
        }
        utterances
    }

    /// The sound that the end of the stream cut off, if any.
    pub fn finish(mut self) -> Option<Utterance> {
        let [first, last] = self.sound()?;
        Some(self.take(first.saturating_sub(MARGIN), last + 1 + MARGIN))
    }

    /// Ends an utterance, if the latest block completes a pause or fills the buffer.
    fn split(&mut self) -> Option<Utterance> {
        let (blocks, sound) = (self.powers.len(), self.sound());
        let Some([first, last]) = sound else {
            self.discard(blocks.saturating_sub(MARGIN));
            return None;
        };
        let (start, pause) =
            (first.saturating_sub(MARGIN), if last - first < BRIEF { self.pause * 3 / 2 } else { self.pause });
        if blocks - 1 - last >= pause {
            return Some(self.take(start, last + 1 + MARGIN.min(pause / 2)));
        }
        if blocks < LONGEST {
            return None;
        }
        if start >= BRIEF {
            self.discard(start);
            return None;
        }
        let quietest = (LONGEST / 2..blocks).min_by(|&a, &b| self.powers[a].total_cmp(&self.powers[b]));
        Some(self.take(start, quietest.unwrap_or(blocks)))
    }

    /// The first and the last pending block that is not quiet.
    fn sound(&self) -> Option<[usize; 2]> {
        let peak = self.powers.iter().copied().fold(0.0, f32::max);
        let background = self.powers.iter().rev().take(BACKGROUND_SPAN).copied().fold(peak, f32::min);
        let quiet = (BACKGROUND_FACTOR * background).clamp(ALWAYS_QUIET * peak, NEVER_QUIET * peak);
        let sounds = |power: &f32| *power > quiet;
        Some([self.powers.iter().position(sounds)?, self.powers.iter().rposition(sounds)?])
    }

    /// Gives up the blocks from `start` to `end`, and drops those before them.
    fn take(&mut self, start: usize, end: usize) -> Utterance {
        let samples = self.pending[start * BLOCK..self.pending.len().min(end * BLOCK)].to_vec();
        let utterance = Utterance { start: self.start + (start * BLOCK) as u64, samples };
        self.discard(end.min(self.powers.len()));
        utterance
    }

    fn discard(&mut self, blocks: usize) {
        self.start += (blocks * BLOCK) as u64;
        self.pending.drain(..blocks * BLOCK);
        self.powers.drain(..blocks);
    }
}

/// Unlike the mean square, this ignores a microphone's constant offset.
fn variance(block: &[f32; BLOCK]) -> f32 {
    let mean = block.iter().sum::<f32>() / BLOCK as f32;
    block.iter().map(|sample| (sample - mean).powi(2)).sum::<f32>() / BLOCK as f32
}
