use std::f64::consts::PI;
use std::fmt;

use fearless_simd::{dispatch, prelude::*};

use crate::kernels::LANES;
use crate::kernels::slices::dot;
use crate::kernels::window::{kaiser, rotations};
use crate::limits::{MAX_AMPLITUDE, MAX_SAMPLE_RATE, MIN_SAMPLE_RATE};
use crate::{Error, InstructionSet, Result, SAMPLE_RATE};

/// How far the filter reaches to each side, in samples of the lower rate.
const REACH: usize = 40;
/// The frequency at which half of the amplitude passes, as a share of the lower rate's Nyquist frequency.
const CUTOFF: f64 = 0.97;
/// The shape of the filter's Kaiser window, for a stop band 85 dB down.
const BETA: f64 = 8.6;
/// The most positions between two input samples that get a filter of their own. Every common rate needs no more,
/// and the others interpolate between two filters.
const MAX_PHASES: usize = 640;
/// The most input that is buffered at a time.
const BLOCK: usize = 1 << 14;

/// Converts a stream of one channel to 16 kHz, chunk by chunk.
///
/// The output is the same to the bit however the input is cut into chunks, and it is not delayed: sample `i` lies at
/// `i / 16,000` seconds. From a higher rate, frequencies up to 7.2 kHz pass unchanged, and those over 8.4 kHz lose at
/// least 80 dB. Samples at 16 kHz pass as they are.
///
/// ```
/// use affect_signal::Resampler;
///
/// let mut resampler = Resampler::new(48_000)?;
/// let mut samples = Vec::new();
/// for chunk in vec![0.0; 48_000].chunks(480) {
///     samples.extend(resampler.push(chunk)?);
/// }
/// samples.extend(resampler.finish());
/// assert_eq!(samples.len(), 16_000);
/// # Ok::<(), affect_signal::Error>(())
/// ```
#[derive(Clone)]
pub struct Resampler {
    /// `None` at 16 kHz.
    filter: Option<Polyphase>,
    received: u64,
    instruction_set: InstructionSet,
}

impl Resampler {
    /// A resampler from `sample_rate` Hz, which must be within the [limits](crate::limits).
    pub fn new(sample_rate: u32) -> Result<Self> {
        if !(MIN_SAMPLE_RATE..=MAX_SAMPLE_RATE).contains(&sample_rate) {
            return Err(Error::SampleRate { found: sample_rate });
        }
        let filter = (sample_rate != SAMPLE_RATE).then(|| Polyphase::new(sample_rate as usize));
        Ok(Self { filter, received: 0, instruction_set: InstructionSet::default() })
    }

    /// The widest vector instructions to use.
    #[must_use]
    pub fn instruction_set(self, instruction_set: InstructionSet) -> Self {
        Self { instruction_set, ..self }
    }

    /// Takes the next `samples`, and returns the output that they complete. A few milliseconds are held back.
    ///
    /// If a sample is not a usable number, this fails and takes none of them.
    pub fn push(&mut self, samples: &[f32]) -> Result<Vec<f32>> {
        let mut out = Vec::new();
        self.push_to(samples, &mut out)?;
        Ok(out)
    }

    pub(super) fn push_to(&mut self, samples: &[f32], out: &mut Vec<f32>) -> Result<()> {
        check_samples(samples, self.received)?;
        self.received += samples.len() as u64;
        match &mut self.filter {
            Some(filter) => samples.chunks(BLOCK).for_each(|block| filter.push(block, out, self.instruction_set)),
            None => out.extend_from_slice(samples),
        }
        Ok(())
    }

    /// Ends the stream, and returns the output that was held back.
    pub fn finish(self) -> Vec<f32> {
        let mut out = Vec::new();
        if let Some(mut filter) = self.filter {
            filter.push(&vec![0.0; filter.taps / 2], &mut out, self.instruction_set);
        }
        out
    }
}

impl fmt::Debug for Resampler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Resampler").field("received", &self.received).finish_non_exhaustive()
    }
}

/// Fails at the first of `samples` that is not a usable number. `offset` samples came before them.
pub(super) fn check_samples(samples: &[f32], offset: u64) -> Result<()> {
    let usable = |sample: &f32| sample.abs() <= MAX_AMPLITUDE;
    // A pass with no early exit vectorises.
    if samples.iter().fold(true, |all, sample| all & usable(sample)) {
        return Ok(());
    }
    let index = samples.iter().take_while(|sample| usable(sample)).count();
    Err(Error::BadSample { index: offset + index as u64, value: samples[index] })
}

/// A windowed sinc, tabulated for each position that an output can have between two inputs.
#[derive(Clone)]
struct Polyphase {
    /// There are `up` outputs for every `down` inputs, in lowest terms.
    up: usize,
    down: usize,
    phases: usize,
    taps: usize,
    /// `phases + 1` filters: the last is the first, one input later.
    table: Vec<f32>,
    /// The input from the next output's first tap on.
    pending: Vec<f32>,
    /// The next output lies `fraction / up` of an input past its tap `taps / 2 - 1`.
    fraction: usize,
}

impl Polyphase {
    fn new(sample_rate: usize) -> Self {
        let divisor = gcd(sample_rate, SAMPLE_RATE as usize);
        let (up, down) = (SAMPLE_RATE as usize / divisor, sample_rate / divisor);
        let (phases, stretch) = (up.min(MAX_PHASES), (down as f64 / up as f64).max(1.0));
        let taps = ((2.0 * REACH as f64 * stretch) as usize).next_multiple_of(LANES);
        let (reach, frequency) = ((taps / 2) as f64, PI * CUTOFF / stretch);

        // The filter is even, so one side serves for both. Its points are `1 / phases` of an input apart.
        let distances = (0..=taps / 2 * phases).map(|point| point as f64 / phases as f64);
        let window = kaiser(BETA, distances.clone().map(|distance| distance / reach));
        let sines = rotations(0.0, frequency / phases as f64).map(|(_, sin)| sin);
        let sinc = distances.zip(sines).map(|(distance, sin)| if distance == 0.0 { frequency } else { sin / distance });
        let side: Vec<_> = sinc.zip(&window).map(|(sinc, weight)| (sinc * weight / (PI * window[0])) as f32).collect();

        let mut table = Vec::with_capacity((phases + 1) * taps);
        for phase in 0..=phases {
            table.extend((0..taps).map(|tap| side[(tap * phases).abs_diff((taps / 2 - 1) * phases + phase)]));
        }
        Self { up, down, phases, taps, table, pending: vec![0.0; taps / 2 - 1], fraction: 0 }
    }

    fn push(&mut self, samples: &[f32], out: &mut Vec<f32>, instruction_set: InstructionSet) {
        self.pending.extend_from_slice(samples);
        out.reserve(self.pending.len() * self.up / self.down);
        let used = dispatch!(instruction_set.level(), simd => self.filter(simd, out));
        self.pending.drain(..used);
    }

    /// Computes every output whose taps have all arrived, and returns how many inputs are no longer needed.
    #[inline(always)]
    fn filter<S: Simd>(&mut self, simd: S, out: &mut Vec<f32>) -> usize {
        let Self { up, down, phases, taps, mut fraction, .. } = *self;
        let (whole_step, fraction_step) = (down / up, down % up);
        let mut first = 0;
        while let Some(input) = self.pending.get(first..first + taps) {
            out.push(if phases == up {
                dot(simd, input, &self.table[fraction * taps..])
            } else {
                let (phase, remainder) = (fraction * phases / up, fraction * phases % up);
                let before = dot(simd, input, &self.table[phase * taps..]);
                let after = dot(simd, input, &self.table[(phase + 1) * taps..]);
                before + (after - before) * remainder as f32 / up as f32
            });
            let carry = usize::from(fraction + fraction_step >= up);
            (first, fraction) = (first + whole_step + carry, fraction + fraction_step - carry * up);
        }
        self.fraction = fraction;
        first
    }
}

fn gcd(a: usize, b: usize) -> usize {
    if b == 0 { a } else { gcd(b, a % b) }
}
